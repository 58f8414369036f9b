import { spawn, spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { ownCopy } from './own-copy'

export const STOP_SIGNALS = ['SIGTERM', 'SIGINT', 'SIGHUP'] as const

/** The engine needs the `node:sqlite` of Node 24. */
export function canHostEngine(): boolean {
  if (parseInt(process.versions.node) < 24) return false
  // SQLite announces itself as experimental on every start.
  process.removeAllListeners('warning')
  return true
}

/** Reads the path itself, because loading the package would start a download that prints to stdout. */
function electronOfCheckout(root: string): string | undefined {
  const folder = join(root, 'node_modules', 'electron')
  const pathFile = join(folder, 'path.txt')
  if (!existsSync(pathFile)) return undefined
  const executable = join(folder, 'dist', readFileSync(pathFile, 'utf8'))
  return existsSync(executable) ? executable : undefined
}

/** A copy installed with npm comes without Electron, and its first use fetches one into the user's cache. */
export function electronExecutable(): string {
  if (process.versions.electron) return process.execPath
  const { root } = ownCopy()
  const installed = process.env.ELECTRON_OVERRIDE_DIST_PATH ? undefined : electronOfCheckout(root)
  if (installed) return installed

  // Stdin and stdout may belong to a protocol, so the script gets neither.
  const { status, stdout } = spawnSync(process.execPath, [join(root, 'scripts', 'fetch-electron.mjs')], {
    stdio: ['ignore', 'pipe', 'inherit'],
    encoding: 'utf8',
  })
  if (status !== 0) throw new Error('Muster runs on Electron, which could not be fetched.')
  return stdout.trimEnd()
}

/** Runs this same command on Electron's Node, and stands in for it: signals go in, its exit status comes out. */
export function handOverToElectron(): void {
  const engine = spawn(electronExecutable(), process.argv.slice(1), {
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    // The channel carries nothing. Its end tells the engine that this launcher has died.
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    // Or Windows would end it with this launcher, and with it the user's editor and what a stop spares.
    detached: process.platform === 'win32',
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
