import { spawn } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

export const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const

/** The engine needs the `node:sqlite` of Node 24. */
export function canHostEngine(): boolean {
  if (parseInt(process.versions.node) < 24) return false
  // SQLite announces itself as experimental on every start.
  process.removeAllListeners('warning')
  return true
}

/** Reads the path itself, because loading the package would start a download that prints to stdout. */
function electronExecutable(): string {
  const folder = dirname(createRequire(import.meta.url).resolve('electron/package.json'))
  const pathFile = join(folder, 'path.txt')
  const name = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron'
  const executable = join(process.env.ELECTRON_OVERRIDE_DIST_PATH ?? join(folder, 'dist'), name)
  if (existsSync(executable)) return executable
  throw new Error(
    'The engine needs Node 24 or Electron, and neither is here. Run "npm run build" to fetch Electron.',
  )
}

/** Runs this same command on Electron's Node, and stands in for it: signals go in, its exit status comes out. */
export function handOverToElectron(): void {
  const engine = spawn(electronExecutable(), process.argv.slice(1), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    // The channel carries nothing. Its end tells the engine that this launcher has died.
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
  })
  for (const signal of STOP_SIGNALS) {
    // On Windows any signal is a kill, so the engine is told by closing the channel.
    process.on(signal, () =>
      process.platform === 'win32' ? engine.connected && engine.disconnect() : engine.kill(signal),
    )
  }
  engine.on('error', (error) => {
    console.error(`muster: Could not start Electron: ${error.message}`)
    process.exit(1)
  })
  engine.on('exit', (code, signal) => {
    if (!signal) process.exit(code)
    process.removeAllListeners(signal)
    process.kill(process.pid, signal)
  })
}
