import { hash } from 'node:crypto'
import type { Enclosures } from '../system'
import { ACCESS, windows, withProcess } from './api'
import type { Handle } from './api'

const PROCESS_ID_LIST = 3
const EXTENDED_LIMITS = 9
const LIMITS_BYTES = 144
const FLAGS_AT = 16
const BREAKAWAY_OK = 0x800
/** The flags of Node's own job, less the next one: no crash dialogs, and both ways to break away. */
const NODES_OTHER_FLAGS = 0x400 | BREAKAWAY_OK | 0x1000
const KILL_ON_CLOSE = 0x2000
const THIS_PROCESS = -1
const HANDLE_STEP = 4

function setFlags(job: Handle, flags: number): void {
  const limits = Buffer.alloc(LIMITS_BYTES)
  limits.writeUInt32LE(flags, FLAGS_AT)
  windows().SetInformationJobObject(job, EXTENDED_LIMITS, limits, limits.length)
}

function membersOf(job: Handle): number[] {
  for (let room = 256; ; room *= 4) {
    const list = Buffer.alloc(8 + room * 8)
    const isRead = windows().QueryInformationJobObject(job, PROCESS_ID_LIST, list, list.length, null)
    const [assigned, listed] = [list.readUInt32LE(0), list.readUInt32LE(4)]
    if (assigned > room) continue
    if (!isRead) throw new Error('Windows did not list the processes of a job.')
    return Array.from({ length: listed }, (_, index) => list.readUInt32LE(8 + index * 8))
  }
}

/**
 * Node puts its children in a job that ends with it, and that their own children leave. They cannot leave it
 * through one of Muster's, so the user's editor or browser would end with the engine. Node does not give out
 * that job, so it is looked for among this process's handles, as the one that holds a new child. Says whether
 * it was found.
 */
function disarmNodesJob(child: Handle): boolean {
  const [count, isInside] = [Buffer.alloc(4), Buffer.alloc(4)]
  windows().GetProcessHandleCount(THIS_PROCESS, count)
  const last = (count.readUInt32LE() * 2 + 1024) * HANDLE_STEP
  for (let handle = HANDLE_STEP; handle <= last; handle += HANDLE_STEP) {
    if (!windows().IsProcessInJob(child, handle, isInside) || !isInside.readUInt32LE()) continue
    setFlags(handle, NODES_OTHER_FLAGS)
    return true
  }
  return false
}

/**
 * A Job Object for each tree, held by both the engine and its supervisor. Either of them stops the tree in good
 * order, and if both die at once Windows ends it.
 */
export class Jobs implements Enclosures {
  private readonly jobs = new Map<string, { handle: Handle; isReleased?: boolean }>()
  private isNodesJobDisarmed = false

  add(marker: string, pid: number): void {
    const job = this.open(marker)
    // It allows no breaking away, which Git Bash would do for every command.
    setFlags(job, KILL_ON_CLOSE)
    withProcess(pid, ACCESS.query | ACCESS.setQuota | ACCESS.terminate, (child) => {
      if (!this.isNodesJobDisarmed) this.isNodesJobDisarmed = disarmNodesJob(child)
      windows().AssignProcessToJobObject(job, child)
    })
  }

  share(marker: string): void {
    this.open(marker)
  }

  release(marker: string): void {
    const job = this.jobs.get(marker)
    if (!job) return
    // What is left is the user's, such as an editor, in which a program that demands to leave must still start.
    setFlags(job.handle, BREAKAWAY_OK)
    job.isReleased = true
    try {
      this.read(marker)
    } catch {
      // The next listing closes it.
    }
  }

  /** The marker of each process in a job. */
  markers(): Map<number, string> {
    return new Map([...this.jobs.keys()].flatMap((marker) => this.read(marker).map((pid) => [pid, marker])))
  }

  /** Also closes a released job once it is empty. */
  private read(marker: string): number[] {
    const job = this.jobs.get(marker)
    const members = job ? membersOf(job.handle) : []
    if (job?.isReleased && members.length === 0) {
      windows().CloseHandle(job.handle)
      this.jobs.delete(marker)
    }
    return members
  }

  /** Whoever asks second gets the job that has this name already. */
  private open(marker: string): Handle {
    const known = this.jobs.get(marker)?.handle
    const handle = known ?? windows().CreateJobObjectW(null, `Local\\muster-${hash('sha256', marker)}`)
    if (handle && !known) this.jobs.set(marker, { handle })
    return handle
  }
}
