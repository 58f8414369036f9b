import { spawn } from 'node:child_process'
import { closeSync, fstatSync, mkdirSync, openSync, readFileSync, statSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { scrub } from '../processes/environment'
import { dataFolder } from '../store/home'
import { explainEarlyExit, planLaunch } from './open-app-plan'
import { ownCopy } from './own-copy'
import { electronExecutable } from './runtime'

/** An app that lives this long has got past its libraries, its sandbox and the display. */
const EARLY_EXIT_MS = 2000
const LARGEST_LOG_BYTES = 1024 * 1024

/** A file, because a pipe would break when this command ends. A running app may be writing to it too. */
function openLog(path: string): number {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > LARGEST_LOG_BYTES) truncateSync(path)
  return openSync(path, 'a', 0o600)
}

/** Starts the desktop app, detached. If it is already running, the new process hands it the link and ends. */
export async function openApp(link?: string): Promise<void> {
  const { env, platform } = process
  const isRoot = process.getuid?.() === 0
  const { executable, args } = planLaunch(
    { platform, env, isRoot, copy: ownCopy(), electron: electronExecutable },
    link,
  )
  const home = dataFolder(env, platform)
  mkdirSync(home, { recursive: true, mode: 0o700 })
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

  let timer: NodeJS.Timeout | undefined
  await new Promise<void>((resolve, reject) => {
    timer = setTimeout(resolve, EARLY_EXIT_MS)
    app.on('error', (error) => reject(new Error(`Could not start the app: ${error.message}`)))
    app.on('exit', (code, signal) => {
      if (code === 0) return resolve()
      const printed = readFileSync(logPath).subarray(logStart).toString()
      reject(new Error(explainEarlyExit(executable, signal ?? `exit code ${code}`, printed)))
    })
  }).finally(() => {
    clearTimeout(timer)
    app.removeAllListeners('exit').unref()
  })
}
