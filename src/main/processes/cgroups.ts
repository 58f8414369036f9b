import { readFileSync, readdirSync, rmdirSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { cgroupName, folderOf, isDelegated, isTreeCgroup, parseCgroup } from './cgroup-paths'
import type { Enclosures, ProcessInfo } from './system'

/** Each round takes in what was forked during the one before. */
const MOST_ROUNDS = 8
/** Git runs by the dozen and is mostly gone within this time. Moving each one made creating a task a fifth slower. */
const GIT_DELAY_MS = 50

export interface CgroupHost {
  find(pid: number): ProcessInfo | undefined
  /** What was read of this process's cgroup no longer holds. */
  moved(pid: number): void
}

const pidsIn = async (folder: string): Promise<number[]> =>
  (await readFile(join(folder, 'cgroup.procs'), 'utf8').catch(() => ''))
    .split('\n')
    .map(Number)
    .filter(Boolean)

const subgroupsOf = (folder: string): string[] =>
  readdirSync(folder, { withFileTypes: true }).flatMap((entry) => (entry.isDirectory() ? entry.name : []))

/** Removes a tree's cgroup, with any that its programs made inside it, unless something runs there. */
function removeIfEmpty(folder: string): void {
  try {
    if (readFileSync(join(folder, 'cgroup.events'), 'utf8').includes('populated 0'))
      for (const name of subgroupsOf(folder)) removeIfEmpty(join(folder, name))
    rmdirSync(folder)
  } catch {
    // In use, or gone already.
  }
}

/** A cgroup for each tree, below this process's own, if that one is delegated to the user. */
export function cgroupEnclosures(host: CgroupHost): Enclosures {
  let home: { membership: string; folder: string | undefined } | undefined
  // A move can wait 20 ms for the kernel. One at a time, they hold only one of the threads that file calls share.
  let moves: Promise<void> = Promise.resolve()

  /** Asked each time, since a desktop may move a program to a scope of its own after it has started. */
  function homeFolder(membership: string): string | undefined {
    if (home?.membership !== membership) {
      const cgroup = parseCgroup(membership)
      const folder = cgroup && folderOf(cgroup, readFileSync('/proc/self/mountinfo', 'utf8'))
      home = { membership, folder: folder && isDelegated(folder, process.geteuid?.()) ? folder : undefined }
    }
    return home.folder
  }

  /** A child is born in the engine's cgroup and runs at once, so what it has started by now is moved with it. */
  async function gather(marker: string, first: ProcessInfo | undefined): Promise<void> {
    const from = homeFolder(await readFile('/proc/self/cgroup', 'utf8'))
    if (!from) return
    const to = join(from, cgroupName(marker))
    const moved = new Set<number>()
    const belongs = (pid: number): boolean => {
      const info = host.find(pid)
      if (!info) return false
      const isFirst = pid === first?.pid && info.start === first.start
      return isFirst || moved.has(info.ppid) || info.marker() === marker
    }
    for (let round = 0; round < MOST_ROUNDS; round++) {
      let isDone = true
      for (const pid of await pidsIn(from)) {
        if (!belongs(pid)) continue
        isDone = false
        await mkdir(to, { recursive: true })
        try {
          await writeFile(join(to, 'cgroup.procs'), String(pid), { flag: 'r+' })
          moved.add(pid)
          host.moved(pid)
        } catch {
          // It has ended, or the cgroup was tidied away while still empty. The next round tells which.
        }
      }
      if (isDone) return
    }
  }

  return {
    add(marker, pid) {
      if (process.geteuid?.() === 0) return
      const first = host.find(pid)
      const move = (): void => void (moves = moves.then(() => gather(marker, first)).catch(() => undefined))
      if (first?.name !== 'git') return move()
      setTimeout(() => host.find(pid)?.start === first.start && move(), GIT_DELAY_MS).unref()
    },
    // A cgroup is open to every process of the user, and lasts without being held.
    share: () => undefined,
    release: () => undefined,
    tidy() {
      try {
        const folder = homeFolder(readFileSync('/proc/self/cgroup', 'utf8'))
        if (!folder) return
        for (const name of subgroupsOf(folder).filter(isTreeCgroup)) removeIfEmpty(join(folder, name))
      } catch {
        // This system has no cgroups.
      }
    },
  }
}
