import type { ProcessId, ProcessInfo } from './system'

/**
 * macOS hands out its 99,999 pids in turn, passing over those in use. So one cannot come round again within
 * this many new processes, even on a crowded machine.
 */
const SERIALS_BEFORE_REUSE = 20_000

function indexBy(
  processes: ProcessInfo[],
  key: 'ppid' | 'session' | 'parentSerial',
): (value: number | undefined) => ProcessInfo[] {
  const index = new Map<number | undefined, ProcessInfo[]>()
  for (const info of processes) {
    if (info[key] === undefined) continue
    const others = index.get(info[key])
    if (others) others.push(info)
    else index.set(info[key], [info])
  }
  return (value) => index.get(value) ?? []
}

/** Who descends from whom in one listing. It goes by proof alone, since what it finds may be killed. */
export class Lineage {
  private readonly childrenOf
  private readonly inSessionOf
  private readonly startedBy

  constructor(processes: ProcessInfo[]) {
    this.childrenOf = indexBy(processes, 'ppid')
    this.inSessionOf = indexBy(processes, 'session')
    this.startedBy = indexBy(processes, 'parentSerial')
  }

  withDescendants(seeds: ProcessInfo[]): Set<ProcessInfo> {
    const found = new Set(seeds)
    for (const { pid, start, serial } of found) {
      // A session is entered only by birth, so all in it descend from its leader, whoever their parent is now.
      for (const info of [...this.childrenOf(pid), ...this.inSessionOf(pid), ...this.startedBy(serial)])
        // Windows keeps a dead parent's pid, which can be reused. A process older than its "parent" is therefore unrelated.
        if (info.start >= start) found.add(info)
    }
    return found
  }

  /** What descends from a process that may have ended, so that its pid may be another's by now. */
  leftBy({ pid, serial }: ProcessId): ProcessInfo[] {
    if (serial === undefined) return []
    const isSoonAfter = (info: ProcessInfo): boolean =>
      info.serial !== undefined && info.serial > serial && info.serial - serial < SERIALS_BEFORE_REUSE
    const session = this.inSessionOf(pid)
    // A pid is not reused while its session lasts, so one member vouches for all.
    return [...this.startedBy(serial), ...(session.some(isSoonAfter) ? session : [])]
  }
}
