import { setTimeout as delay } from 'node:timers/promises'
import { isatty } from 'node:tty'
import { messageOf } from '@shared/errors'
import { Engine } from '../api/engine/engine'
import { connectInProcess } from '../api/engine/in-process'
import { serveLines } from '../api/rpc/line-transport'
import { createLog } from '../api/engine/log'
import { noteSuccessor } from '../api/engine/successor'
import { dataFolder } from '../store/home'
import { pruneCopies } from './lasting-copy'
import { invitation } from './pairing'
import { STOP_SIGNALS } from './runtime'
import { flagsOf } from './serve-options'
import type { ServeOptions } from './serve-options'

/** A script may close its output right after its last call, and still wants the answers. */
const LAST_ANSWERS_MS = 2000
const FLUSH_MS = 500

export async function serve(scripts: string, options: ServeOptions): Promise<void> {
  const { stdio, background, web, port, heartbeat, shutdownTimeout } = options
  // These stand in for the app, so `resumeOnStart` holds for them. A script's engine starts nothing unasked.
  const resume = options.resume ?? Boolean(background ?? web)
  const home = dataFolder(process.env, process.platform)
  const shutdownTimeoutMs = shutdownTimeout * 1000
  const log = createLog(process.stderr)
  const engine = new Engine({
    home,
    owner: `muster serve${stdio ? ' --stdio' : background ? ' --detach' : ''}`,
    mode: background ?? 'foreground',
    web: web ? { port } : undefined,
    onStop(why) {
      if (background && why === 'idle')
        noteSuccessor(home, ['--background', background, '--resume', ...flagsOf(options)])
      void stop()
    },
    heartbeatSeconds: heartbeat,
    startedFromTerminal: isatty(2),
    scripts,
    // Its output is a file that nothing rotates.
    log: background ? () => undefined : log,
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
  process.on('uncaughtException', (error) => engine.log(`Unexpected error: ${error.stack}`))

  pruneCopies(home).catch(() => undefined)

  const client = connectInProcess(engine)
  // It fails only during a shutdown.
  const restored = resume ? client.call('sessions.restore', {}).catch(() => undefined) : undefined
  // A background engine's output is a file, which is no place for a pairing link.
  if (web && !background)
    await invitation(client, process.stderr.isTTY).then(
      (text) => log(`Pair a browser:\n${text}`),
      (error: unknown) => log(messageOf(error)),
    )
  void Promise.resolve(restored).then(() => client.close())
  if (!stdio) log(`Listening on ${await engine.socket.listening}`)
}
