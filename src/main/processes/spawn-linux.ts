// On Linux, Node starts a program by copying this whole process, which holds the main thread for 10 ms and more.
// posix_spawn copies nothing.
import { EventEmitter } from 'node:events'
import { closeSync, readdirSync } from 'node:fs'
import { createRequire } from 'node:module'
import { Socket } from 'node:net'
import { constants } from 'node:os'
import type Koffi from 'koffi'
import which from 'which'
import type { Environment } from './environment'

const AF_UNIX = 1
const STREAM_CLOSED_ON_EXEC = 0o2000001
const WNOHANG = 1
/** Default signal handlers, no blocked signals, and a session of its own. */
const SPAWN_FLAGS = 0x04 | 0x08 | 0x80
/** More than any C library's types for these take. */
const STRUCT_BYTES = 1024
const SIGNAL_SET_BYTES = 128

const CALLS = {
  socketpair: 'int socketpair(int, int, int, void *)',
  waitpid: 'int waitpid(int, void *, int)',
  spawn: 'int posix_spawn(void *, const char *, void *, void *, const char **, const char **)',
  begin: 'int posix_spawn_file_actions_init(void *)',
  end: 'int posix_spawn_file_actions_destroy(void *)',
  copy: 'int posix_spawn_file_actions_adddup2(void *, int, int)',
  close: 'int posix_spawn_file_actions_addclose(void *, int)',
  changeFolder: 'int posix_spawn_file_actions_addchdir_np(void *, const char *)',
  beginAttributes: 'int posix_spawnattr_init(void *)',
  setFlags: 'int posix_spawnattr_setflags(void *, short)',
  setDefaultSignals: 'int posix_spawnattr_setsigdefault(void *, void *)',
}
type Library = Record<keyof typeof CALLS, (...args: unknown[]) => number> & { attributes: Buffer }

/** As much of Node's `ChildProcess` as Muster uses. It emits `spawn`, `exit` and `close`. */
export class LinuxChild extends EventEmitter {
  readonly stdin: Socket
  readonly stdout: Socket
  readonly stderr: Socket
  exitCode: number | null = null
  signalCode: string | null = null
  /** Its exit, and each of its two outputs. */
  private unclosed = 3

  constructor(
    readonly pid: number,
    [input, output, errors]: number[],
  ) {
    super()
    this.stdin = new Socket({ fd: input, readable: false, writable: true })
    this.stdout = new Socket({ fd: output, readable: true, writable: false })
    this.stderr = new Socket({ fd: errors, readable: true, writable: false })
    for (const pipe of [this.stdout, this.stderr]) pipe.once('close', () => this.countClosed())
    process.nextTick(() => this.emit('spawn'))
  }

  noteExit(status: number): void {
    const signal = status & 0x7f
    this.exitCode = signal ? null : (status >> 8) & 0xff
    this.signalCode = signal
      ? (Object.entries(constants.signals).find(([, number]) => number === signal)?.[0] ?? String(signal))
      : null
    this.stdin.destroy()
    this.emit('exit', this.exitCode, this.signalCode)
    // An output that nobody reads would never close.
    setImmediate(() => [this.stdout, this.stderr].forEach((pipe) => pipe.readableFlowing ?? pipe.resume()))
    this.countClosed()
  }

  private countClosed(): void {
    if (--this.unclosed === 0) this.emit('close')
  }
}

const children = new Set<LinuxChild>()
let library: Library | false | undefined

function load(): Library {
  const libc = (createRequire(import.meta.url)('koffi') as typeof Koffi).load(null)
  const calls = Object.entries(CALLS).map(([name, declaration]) => [name, libc.func(declaration)])
  const loaded = { ...Object.fromEntries(calls), attributes: Buffer.alloc(STRUCT_BYTES) } as Library
  loaded.beginAttributes(loaded.attributes)
  loaded.setFlags(loaded.attributes, SPAWN_FLAGS)
  loaded.setDefaultSignals(loaded.attributes, Buffer.alloc(SIGNAL_SET_BYTES, 0xff))
  const status = new Int32Array(1)
  process.on('SIGCHLD', () => {
    for (const child of children)
      if (loaded.waitpid(child.pid, status, WNOHANG) === child.pid && children.delete(child))
        child.noteExit(status[0] ?? 0)
  })
  return loaded
}

/** Before glibc 2.29 a spawn cannot change its folder, and a host may lack the native module. */
function loadIfPossible(): Library | false {
  try {
    return load()
  } catch {
    return false
  }
}

/** Nothing, if it did not start. */
export function spawnWithoutFork(
  command: readonly string[],
  cwd: string,
  env: Environment,
): LinuxChild | undefined {
  const libc = (library ??= loadIfPossible())
  if (!libc) return undefined
  const [name = ''] = command
  const file = name.includes('/') ? name : which.sync(name, { path: env.PATH ?? '/usr/bin', nothrow: true })
  const variables = Object.entries(env).map(([key, value]) => `${key}=${value}`)
  // C would cut such a text short.
  if (!file || [cwd, ...command, ...variables].some((text) => text.includes('\0'))) return undefined

  const pairs = [0, 1, 2].flatMap(() => {
    const pair = new Int32Array(2)
    return libc.socketpair(AF_UNIX, STREAM_CLOSED_ON_EXEC, 0, pair) === 0
      ? { own: pair[0] ?? -1, its: pair[1] ?? -1 }
      : []
  })
  const [actions, pid] = [Buffer.alloc(STRUCT_BYTES), new Int32Array(1)]
  let hasStarted = false
  libc.begin(actions)
  try {
    if (pairs.length < 3) return undefined
    pairs.forEach(({ its }, target) => libc.copy(actions, its, target))
    // PTY masters and Chromium's sockets would be inherited.
    for (const fd of readdirSync('/proc/self/fd').map(Number)) if (fd > 2) libc.close(actions, fd)
    libc.changeFolder(actions, cwd)
    hasStarted =
      libc.spawn(pid, file, actions, libc.attributes, [...command, null], [...variables, null]) === 0
    if (!hasStarted) return undefined
    const child = new LinuxChild(
      pid[0] ?? 0,
      pairs.map(({ own }) => own),
    )
    children.add(child)
    return child
  } finally {
    libc.end(actions)
    for (const fd of pairs.flatMap(({ own, its }) => (hasStarted ? its : [own, its]))) closeSync(fd)
  }
}
