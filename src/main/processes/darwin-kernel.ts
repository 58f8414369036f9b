import { createRequire } from 'node:module'
import { constants } from 'node:os'
import type Koffi from 'koffi'
import { MiB } from '@shared/limits'
import {
  EVENT_BYTES,
  SERIALS_BYTES,
  parseInvocation,
  parseRows,
  parseSerials,
  subscription,
} from './darwin-records'
import type { Invocation, Row, Serials } from './darwin-records'

const { EINTR, EINVAL, EIO, ENOMEM, EPERM, ESRCH } = constants.errno

const CTL_KERN = 1
const KERN_PROC = 14
const KERN_PROC_ALL = 0
const KERN_PROC_PID = 1
const KERN_PROCARGS2 = 49
const PROC_PIDUNIQIDENTIFIERINFO = 17
const EVFILT_READ = -1
const EVFILT_PROC = -5
const NOTE_EXIT = 0x8000_0000
const NOTE_FORK = 0x4000_0000
/** The kernel refuses a larger buffer for a process's arguments, and none has more. */
const ARG_MAX = MiB
const MOST_TABLE_BYTES = 256 * MiB
const EVENTS_AT_ONCE = 256

/** The calls into macOS. Each throws if it fails for any reason but the one named. */
export interface DarwinKernel {
  bootId(): string
  /** Every user's processes, or the one with this pid. */
  rows(pid?: number): Row[]
  /** Nothing if it is ending, or hidden by a security policy. */
  serials(pid: number): Serials | undefined
  /** Nothing if it is ending. */
  session(pid: number): number | undefined
  /** Nothing if it is ending, is starting a program, or is another user's. */
  invocation(pid: number): Invocation | undefined
  /** From now on, `wait` ends when this process starts another or ends. Does nothing if it has ended. */
  watchProcess(pid: number): void
  /** From now on, `wait` ends when this descriptor can be read. */
  watchInput(fd: number): void
  /** Blocks the thread. Returns false if the time ran out. */
  wait(ms: number): boolean
}

type Call = (...args: unknown[]) => number

export function darwinKernel(libraryPath = '/usr/lib/libSystem.B.dylib'): DarwinKernel {
  // Not imported, since it has no binary for some systems on which this file is loaded but never used.
  const koffi = createRequire(import.meta.url)('koffi') as typeof Koffi
  const library = koffi.load(libraryPath)
  const bind = (prototype: string): Call => library.func(prototype) as Call
  const sysctl = bind('int sysctl(void *, unsigned int, void *, void *, void *, size_t)')
  const sysctlByName = bind('int sysctlbyname(const char *, void *, void *, void *, size_t)')
  const pidInfo = bind('int proc_pidinfo(int, int, uint64_t, void *, int)')
  const getSession = bind('int getsid(int)')
  const kqueue = bind('int kqueue()')
  const kevent = bind('int kevent(int, void *, int, void *, int, void *)')

  let scratch = Buffer.alloc(ARG_MAX)
  let queue: number | undefined

  /** For a call that has just failed. */
  function excuse(call: string, ...expected: number[]): undefined {
    const errno = koffi.errno()
    if (expected.includes(errno)) return undefined
    throw new Error(`${call} failed with error ${errno}.`)
  }

  /** The answer lies in `scratch`, and so lasts until the next call. */
  function ask(name: number[], room: number, ...expected: number[]): Buffer | undefined {
    const size = BigUint64Array.of(BigInt(room))
    if (sysctl(Int32Array.from(name), name.length, scratch, size, null, 0) !== 0)
      return excuse('sysctl', ...expected)
    return scratch.subarray(0, Number(size[0]))
  }

  function openQueue(): number {
    const opened = queue ?? kqueue()
    if (opened < 0) excuse('kqueue')
    return (queue = opened)
  }

  function subscribe(record: Buffer): void {
    if (kevent(openQueue(), record, 1, null, 0, null) < 0) excuse('kevent', ESRCH)
  }

  return {
    bootId() {
      const size = BigUint64Array.of(BigInt(scratch.length))
      if (sysctlByName('kern.bootsessionuuid', scratch, size, null, 0) !== 0) excuse('sysctlbyname')
      return scratch.toString('latin1', 0, Number(size[0])).replaceAll('\0', '')
    },
    rows(pid) {
      const which = pid === undefined ? [KERN_PROC_ALL] : [KERN_PROC_PID, pid]
      for (; scratch.length <= MOST_TABLE_BYTES; scratch = Buffer.alloc(scratch.length * 4)) {
        const table = ask([CTL_KERN, KERN_PROC, ...which], scratch.length, ENOMEM)
        if (table) return parseRows(table)
      }
      scratch = Buffer.alloc(ARG_MAX)
      throw new Error('There is no memory to list the processes.')
    },
    serials: (pid) =>
      pidInfo(pid, PROC_PIDUNIQIDENTIFIERINFO, 0, scratch, SERIALS_BYTES) === SERIALS_BYTES
        ? parseSerials(scratch)
        : excuse('proc_pidinfo', ESRCH, EPERM),
    session(pid) {
      const session = getSession(pid)
      return session < 0 ? excuse('getsid', ESRCH) : session
    },
    invocation(pid) {
      const record = ask([CTL_KERN, KERN_PROCARGS2, pid], ARG_MAX, EINVAL, EIO)
      return record && parseInvocation(record)
    },
    // The exit is asked for because that is what takes the subscription out of the queue again.
    watchProcess: (pid) => subscribe(subscription(pid, EVFILT_PROC, NOTE_FORK + NOTE_EXIT)),
    watchInput: (fd) => subscribe(subscription(fd, EVFILT_READ, 0)),
    wait(ms) {
      const timeout = BigInt64Array.of(BigInt(Math.floor(ms / 1000)), BigInt(Math.floor(ms % 1000) * 1e6))
      const events = Buffer.alloc(EVENTS_AT_ONCE * EVENT_BYTES)
      const count = kevent(openQueue(), null, 0, events, EVENTS_AT_ONCE, timeout)
      if (count < 0) excuse('kevent', EINTR)
      return count !== 0
    },
  }
}
