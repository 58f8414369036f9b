// Where a repository's remotes really lead.
import type { Git } from '../../git/git'
import type { Processes } from '../../processes/processes'

const SSH_TIMEOUT_MS = 5000
const ADDRESS =
  /^(?:(?<scheme>[a-z+]+):\/\/(?:[^/]*@)?(?<host>\w[\w.-]*)(?::\d+)?\/|(?:[^@/:]+@)?(?<alias>\w[\w.-]+):\/?)(?<owner>[\w.-]+)\/(?<name>[\w.-]+?)(?:\.git)?\/?$/

export interface Address {
  host: string
  owner: string
  name: string
}

export interface Remote extends Address {
  remote: string
  url: string
  isForPush: boolean
}

/** From an https, ssh or scp-like address. A path is none, not even `C:/code/api`. */
export function parseAddress(url: string): (Address & { isSsh: boolean }) | undefined {
  const { scheme = 'ssh', alias, host = alias, owner, name } = ADDRESS.exec(url)?.groups ?? {}
  return host && owner && name ? { host, owner, name, isSsh: scheme.includes('ssh') } : undefined
}

/** It only reads ssh's configuration, and connects to nothing. */
async function hostBehind(processes: Processes, cwd: string, alias: string): Promise<string> {
  const ssh = await processes.find('ssh')
  const result =
    ssh &&
    (await processes.run({ label: 'ssh', command: [ssh, '-G', alias], cwd, timeoutMs: SSH_TIMEOUT_MS }))
  return (result && /^hostname (\S+)/m.exec(result.stdout.toString())?.[1]) || alias
}

/** Each remote's address for fetching and for pushing, after git's `insteadOf` and ssh's aliases. */
export async function listRemotes(git: Git, processes: Processes, cwd: string): Promise<Remote[]> {
  const { text } = await git(cwd, ['remote', '--verbose'])
  const hosts = new Map<string, string>()
  const remotes: Remote[] = []
  for (const [, remote = '', url = '', use] of text.matchAll(/^(.+)\t(.+) \((fetch|push)\)/gm)) {
    const address = parseAddress(url)
    if (!address) continue
    const { host, owner, name, isSsh } = address
    if (isSsh && !hosts.has(host)) hosts.set(host, await hostBehind(processes, cwd, host))
    const real = ((isSsh && hosts.get(host)) || host)
      .toLowerCase()
      .replace(/^(www\.|ssh\.(?=github\.com$))/, '')
    remotes.push({ remote, url, host: real, owner, name, isForPush: use === 'push' })
  }
  return remotes
}
