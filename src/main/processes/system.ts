/** Names the tree that a process belongs to. Children inherit it. */
export const MARKER_VARIABLE = 'MUSTER_TREE'

/** A pid alone can be reused; with its start time it names one process. */
export interface ProcessId {
  pid: number
  start: number
  /** Its place among all processes since boot, where the system counts them (macOS). */
  serial?: number
}

export interface ProcessInfo extends ProcessId {
  ppid: number
  name: string
  /** Its process group, and the group that holds its terminal. Absent on Windows. */
  group?: number
  foregroundGroup?: number
  /** The pid of the ancestor that began its session. It stays when the parent ends. */
  session?: number
  /** The `serial` of the process that started it, which may have ended. */
  parentSerial?: number
  /** No less than its share of memory when it was last read, where a listing tells that for free. */
  mostBytes?: number
  argv(): string[]
  marker(): string | undefined
  /** The markers of the enclosures that hold it. They can nest, and so differ from `marker()`. */
  enclosedBy?(): string[]
}

export type StopSignal = 'SIGHUP' | 'SIGTERM' | 'SIGKILL'

/**
 * The system's own grouping of a tree, such as a Job Object. No descendant leaves it by detaching, and
 * `marker()` names the tree for every process in it. None of these throws: a tree is also found without.
 */
export interface Enclosures {
  /** Puts a new child of this process in its tree's enclosure. */
  add(marker: string, pid: number): void
  /** For the supervisor, which must see into an enclosure that the engine has made. */
  share(marker: string): void
  /** The tree's supervision is over. What it left running carries on, and is still named by `marker()`. */
  release(marker: string): void
  /** Removes empty enclosures that would outlast Muster. It may block, so only the supervisor calls it. */
  tidy?(): void
}

/** What Muster needs from an operating system. Zombies count as ended and are never listed. */
export interface ProcessSystem {
  platform: NodeJS.Platform
  /** Differs after a reboot wherever start times count from boot. */
  bootId: string
  /** How often a listing is affordable in the background. */
  glanceIntervalMs: number
  list(): Promise<ProcessInfo[]>
  /** A cheaper listing, in which only new processes and `watched` ones are sure to be current. */
  glance(watched: number[]): Promise<ProcessInfo[]>
  /** Changes whenever a process starts or ends, where that can be told without a listing. */
  generation?(): string | undefined
  find(pid: number): Promise<ProcessInfo | undefined>
  signal(pid: number, signal: StopSignal): Promise<void>
  enclosures?: Enclosures
  /**
   * Blocks until one of `pids` may have started a process, `input` can be read, or `ms` have passed, and returns
   * false in the last case. For a system with no enclosures, where a short-lived parent has to be seen.
   */
  waitForFork?(pids: number[], input: number | undefined, ms: number): boolean
}

/** Runs a system tool and returns what it printed. */
export type RunTool = (command: string, args: string[]) => Promise<string>

export const keyOf = ({ pid, start }: ProcessId): string => `${pid}@${start}`
export const idOf = ({ pid, start, serial }: ProcessId): ProcessId =>
  serial === undefined ? { pid, start } : { pid, start, serial }

export async function sendPosixSignal(pid: number, signal: StopSignal): Promise<void> {
  try {
    process.kill(pid, signal)
    // A stopped process would never handle it.
    if (signal !== 'SIGKILL') process.kill(pid, 'SIGCONT')
  } catch {
    // Gone already, or not ours to signal. The next listing tells which.
  }
}
