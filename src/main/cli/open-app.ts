import { spawn } from 'node:child_process'
import { closeSync, fstatSync, mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import { hasEngine } from '../api/rpc/line-client'
import { scrub } from '../processes/environment'
import { dataFolder } from '../store/home'
import { openLog } from './output-file'
import { explainEarlyExit, planLaunch } from './open-app-plan'
import { ownCopy } from './own-copy'
import { electronExecutable } from './runtime'

/** An app that still runs after this long is slow, or is showing an error of its own. */
const PATIENCE_MS = 20_000
const HAND_OVER_MS = 3000
const POLL_MS = 50

/**
 * Starts the desktop app, detached, and returns once other commands can reach it.
 * If it is already running, the new process hands it the link and ends.
 */
export async function openApp(link?: string): Promise<void> {
  const { env, platform } = process
  const isRoot = process.getuid?.() === 0
  const { executable, args } = planLaunch(
    { platform, env, isRoot, copy: ownCopy(), electron: electronExecutable },
    link,
  )
  const home = dataFolder(env, platform)
  mkdirSync(home, { recursive: true, mode: 0o700 })
  const hadEngine = await hasEngine(home)
  const logPath = join(home, 'app.log')
  const log = openLog(logPath)
  const logStart = fstatSync(log).size

  const app = spawn(executable, args, {
    // The caller's folder may be a worktree that the app will have to remove.
    cwd: home,
    env: { ...scrub(env, [], platform), ...(env.MUSTER_HOME && { MUSTER_HOME: home }) },
    stdio: ['ignore', log, log],
    detached: true,
  })
  closeSync(log)

  app.unref()
  let failure: string | undefined
  app.on('error', (error) => (failure = `Could not start the app: ${error.message}`))
  app.on('exit', (code, signal) => {
    if (code === 0) return
    const printed = readFileSync(logPath).subarray(logStart).toString()
    failure = explainEarlyExit(executable, signal ?? `exit code ${code}`, printed)
  })

  // An app that attaches to a running engine stays, and one that only hands over a link is soon gone.
  const handedOver = performance.now() + HAND_OVER_MS
  for (const deadline = performance.now() + PATIENCE_MS; performance.now() < deadline; await delay(POLL_MS)) {
    if (failure) throw new Error(failure)
    if (hadEngine ? app.exitCode === 0 || performance.now() > handedOver : await hasEngine(home)) return
  }
}
