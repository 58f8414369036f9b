import { execFile } from 'node:child_process'
import { setImmediate } from 'node:timers/promises'
import { MiB } from '@shared/limits'
import type { ProcessInfo, ProcessSystem, RunTool } from './system'
import { linuxSystem } from './system-linux'
import { macosSystem } from './system-macos'
import { windowsSystem } from './windows/system'

export const runSystemTool: RunTool = (command, args) =>
  new Promise((resolve, reject) => {
    const env = { ...process.env, LC_ALL: 'C', TZ: 'UTC' }
    execFile(
      command,
      args,
      { env, maxBuffer: 64 * MiB, timeout: 10_000, windowsHide: true },
      (error, stdout) => {
        // These tools exit with 1 when a process has gone.
        if (error && typeof error.code !== 'number') reject(error)
        else resolve(stdout)
      },
    )
  })

/** This machine's processes. Callers that ask together share one listing, taken after they asked. */
export function hostSystem(): ProcessSystem {
  const system =
    process.platform === 'win32'
      ? windowsSystem()
      : process.platform === 'darwin'
        ? macosSystem()
        : linuxSystem()
  let running: Promise<unknown> = Promise.resolve()
  let next: Promise<ProcessInfo[]> | undefined

  async function listNext(): Promise<ProcessInfo[]> {
    await running
    await setImmediate()
    next = undefined
    const listing = system.list()
    running = listing.catch(() => undefined)
    return listing
  }

  return { ...system, list: () => (next ??= listNext()) }
}
