import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import type { World } from './world'

/** Runs an installed `muster` in the world, on this run's display, and returns what it printed. */
export function installedMuster(world: World, executable: string) {
  const { DISPLAY, XAUTHORITY } = process.env
  return async (...args: string[]): Promise<string> => {
    const options = { env: { DISPLAY, XAUTHORITY, ...world.env }, cwd: world.root }
    return (await promisify(execFile)(executable, args, options)).stdout.trimEnd()
  }
}
