import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { MiB } from '@shared/limits'
import { formatBytes } from '@shared/text'

const LARGEST_BYTES = 512 * MiB

/** A link could lead to what a sandbox may not see, and a pipe would never end. */
export const WARILY = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK

/** Reads what a sandbox has written. */
export function readUntrusted(path: string, mostBytes = LARGEST_BYTES): Buffer {
  const file = openSync(path, WARILY)
  try {
    const stats = fstatSync(file)
    if (!stats.isFile() || stats.size > mostBytes)
      throw new Error(`What it handed over is no plain file of at most ${formatBytes(mostBytes)}.`)
    return readFileSync(file)
  } finally {
    closeSync(file)
  }
}
