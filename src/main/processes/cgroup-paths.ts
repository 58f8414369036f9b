import { accessSync, constants, statSync } from 'node:fs'
import { posix } from 'node:path'
import { escape, unescape } from 'node:querystring'

const PREFIX = 'muster-tree-'

/** The name holds the whole marker, so that any later process can read it from /proc. */
export const cgroupName = (marker: string): string => PREFIX + escape(marker)

export const isTreeCgroup = (name: string): boolean => name.startsWith(PREFIX)

/** The version 2 path in the text of /proc/PID/cgroup. */
export const parseCgroup = (text: string): string | undefined => /(?:^|\n)0::(\/[^\n]*)/.exec(text)?.[1]

/** The trees that a cgroup lies in. There are several when one Muster runs inside another. */
export const markersIn = (cgroup = ''): string[] =>
  cgroup
    .split('/')
    .filter(isTreeCgroup)
    .map((name) => unescape(name.slice(PREFIX.length)))

/** Where a cgroup is in the file system, by the text of /proc/PID/mountinfo. */
export function folderOf(cgroup: string, mountinfo: string): string | undefined {
  // A cgroup outside this process's namespace is shown relative to it.
  if (cgroup.split('/').includes('..')) return undefined
  for (const line of mountinfo.split('\n')) {
    if (!line.includes(' - cgroup2 ')) continue
    const [root = '', mountPoint = ''] = line
      .split(' ')
      .slice(3, 5)
      .map((path) =>
        path.replace(/\\([0-7]{3})/g, (_, code: string) => String.fromCharCode(parseInt(code, 8))),
      )
    if (`${cgroup}/`.startsWith(posix.join(root, '/')))
      return posix.join(mountPoint, cgroup.slice(root.length))
  }
  return undefined
}

/** A cgroup is delegated by being given to a user. Root owns them all, so that says nothing about root. */
export function isDelegated(folder: string, uid: number | undefined): boolean {
  if (!uid) return false
  try {
    return [folder, posix.join(folder, 'cgroup.procs')].every((path) => {
      accessSync(path, constants.W_OK)
      return statSync(path).uid === uid
    })
  } catch {
    return false
  }
}
