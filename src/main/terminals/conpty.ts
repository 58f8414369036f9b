import { once } from 'node:events'
import type { Socket } from 'node:net'
import { spawn } from 'node-pty'
import type { IPty } from 'node-pty'
import type { TerminalSize } from '@shared/contract'
import { windowsLaunch } from '../processes/windows/launch'
import { checkRoomFor } from './program-terminal'
import type { ProgramTerminal, PtySpec } from './program-terminal'

/** After its program, a console stays open for whatever else uses it. Its last output is awaited this long. */
const QUIET_MS = 250
const LONGEST_DRAIN_MS = 3000

/** Private parts of node-pty on Windows. Its version is pinned for these, and `test:windows` covers each use. */
interface Agent {
  innerPid: number
  pty: number
  inSocket: Socket
  outSocket: Socket
  onError(listener: (error: Error) => void): void
  resize(cols: number, rows: number): void
  _$onProcessExit(exitCode: number): void
  _conoutSocketWorker: { onReady(listener: () => void): void; dispose(): void }
  _ptyNative: { kill(pty: number, isBundled: boolean): void }
}

/** The system's own console reorders an agent's reports, and on Windows 10 drops long ones and paste brackets. */
let usesBundled = true

function openConsole({ command, cwd, env, cols, rows }: PtySpec): Agent {
  const launch = windowsLaunch(command, env, cwd)
  // As a list, node-pty would leave an argument that starts and ends with a quote to split at its spaces.
  const open = (useConptyDll: boolean): Agent =>
    (
      spawn(launch.file, launch.line || [], { cwd, env: launch.env, cols, rows, useConptyDll }) as IPty & {
        _agent: Agent
      }
    )._agent
  try {
    return open(usesBundled)
  } catch (error) {
    if (!usesBundled) throw error
    // A policy may forbid the bundled host.
    const agent = open(false)
    usesBundled = false
    return agent
  }
}

/**
 * node-pty's console, with a start and an end of Muster's own. Its `kill` ends programs that are to be spared, and
 * after five seconds a pid that may have been reused; and it keeps a thread for each program that ends by itself.
 */
export class ConPty implements ProgramTerminal {
  readonly pid: Promise<number | undefined>
  readonly isPaced = false
  private readonly agent: Agent
  private readonly isBundled: boolean
  private isRunning = true
  private lastWrite = Promise.resolve()

  constructor(private readonly spec: PtySpec) {
    const agent = (this.agent = openConsole(spec))
    this.isBundled = usesBundled
    for (const socket of [agent.inSocket, agent.outSocket]) socket.on('error', () => undefined)
    agent.outSocket.on('data', (text: string) => spec.onData(Buffer.from(text)))
    agent._$onProcessExit = (code) => void this.finish(code)
    this.pid = new Promise((resolve) => {
      agent.onError((error) => {
        resolve(undefined)
        this.isRunning = false
        spec.onData(Buffer.from(`Could not start ${spec.command[0]}: ${error.message}`))
        spec.onExit({ code: 1, signal: null })
      })
      // node-pty's own listener, which starts the program, has just run.
      agent._conoutSocketWorker.onReady(() => resolve(agent.innerPid))
    })
  }

  write(data: Uint8Array): void {
    const { inSocket } = this.agent
    if (!inSocket.writable) return
    checkRoomFor(inSocket.writableLength + data.length)
    this.lastWrite = new Promise((resolve) => inSocket.write(data, () => resolve()))
  }

  drained(): Promise<void> {
    return this.lastWrite
  }

  resize({ cols, rows }: TerminalSize): void {
    try {
      if (this.isRunning) this.agent.resize(cols, rows)
    } catch {
      // The program can be gone before its exit is reported.
    }
  }

  setPaused(isPaused: boolean): void {
    if (isPaused && this.isRunning) this.agent.outSocket.pause()
    else this.agent.outSocket.resume()
  }

  /** A console whose input has closed tells its programs to end. Closing the bundled one would also kill. */
  hangUp(): void {
    this.agent.inSocket.destroy()
    if (this.isRunning && !this.isBundled) this.agent._ptyNative.kill(this.agent.pty, false)
  }

  private async finish(code: number): Promise<void> {
    const { inSocket, outSocket, _conoutSocketWorker: reader } = this.agent
    this.isRunning = false
    const end = (): unknown => setImmediate(() => outSocket.destroy())
    const [quiet, latest] = [setTimeout(end, QUIET_MS), setTimeout(end, LONGEST_DRAIN_MS)]
    outSocket.on('data', () => quiet.refresh()).resume()
    if (!outSocket.closed) await once(outSocket, 'close').catch(() => undefined)
    clearTimeout(quiet)
    clearTimeout(latest)
    inSocket.destroy()
    reader.dispose()
    this.spec.onExit({ code, signal: null })
  }
}
