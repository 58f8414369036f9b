import { setTimeout as delay } from 'node:timers/promises'
import { isatty } from 'node:tty'
import { Engine } from '../api/engine'
import { connectInProcess } from '../api/in-process'
import { serveLines } from '../api/line-transport'
import { createLog } from '../api/log'
import { dataFolder } from '../store/home'
import { STOP_SIGNALS } from './runtime'

/** A script may close its output right after its last call, and still wants the answers. */
const LAST_ANSWERS_MS = 2000
const FLUSH_MS = 500

export interface ServeOptions {
  stdio?: boolean
  resume?: boolean
  heartbeat?: number
  shutdownTimeout: number
}

export async function serve(
  scripts: string,
  { stdio, resume, heartbeat, shutdownTimeout }: ServeOptions,
): Promise<void> {
  const shutdownTimeoutMs = shutdownTimeout * 1000
  const log = createLog(process.stderr)
  const engine = new Engine({
    home: dataFolder(process.env, process.platform),
    owner: stdio ? 'muster serve --stdio' : 'muster serve',
    heartbeatSeconds: heartbeat,
    startedFromTerminal: isatty(2),
    scripts,
    log,
  })
  const { connection, inputEnded } = stdio ? serveLines(engine, process.stdin, process.stdout, log) : {}
  let deadline: number | undefined

  async function stop(patienceMs = 0): Promise<void> {
    deadline ??= performance.now() + shutdownTimeoutMs
    if (patienceMs > 0 && connection && connection.openCalls > 0) {
      await Promise.race([
        new Promise((resolve) => connection.idle.on(() => resolve(true))),
        delay(patienceMs),
      ])
    }
    const isComplete = await engine.shutDown(deadline - performance.now())
    if (!isComplete) log(`The shutdown did not finish within ${shutdownTimeoutMs / 1000} s.`)
    await Promise.race([new Promise((resolve) => process.stdout.write('', resolve)), delay(FLUSH_MS)])
    process.exit(isComplete ? 0 : 1)
  }

  void inputEnded?.then(() => stop(Math.min(LAST_ANSWERS_MS, shutdownTimeoutMs / 4)))
  for (const event of [...STOP_SIGNALS, 'disconnect']) process.on(event, () => void stop())
  if (process.send && !process.connected) void stop()
  // Running agents are worth more than a tidy crash.
  process.on('uncaughtException', (error) => log(`Unexpected error: ${error.stack}`))

  // It fails only during a shutdown.
  if (resume)
    connectInProcess(engine)
      .call('sessions.restore', {})
      .catch(() => undefined)
  if (!stdio) log(`Listening on ${await engine.socket.listening}`)
}
