import { closeSync, constants, fstatSync, openSync, readFileSync } from 'node:fs'
import { MiB } from '@shared/limits'
import { formatBytes } from '@shared/text'

const LARGEST_BYTES = 512 * MiB

/** Reads what a sandbox has written. A link could lead to what it may not see, and a pipe would never end. */
export function readUntrusted(path: string, mostBytes = LARGEST_BYTES): Buffer {
  const file = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK)
  try {
    const stats = fstatSync(file)
    if (!stats.isFile() || stats.size > mostBytes)
      throw new Error(`What it handed over is no plain file of at most ${formatBytes(mostBytes)}.`)
    return readFileSync(file)
  } finally {
    closeSync(file)
  }
}
