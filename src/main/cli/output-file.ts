import { openSync, statSync, truncateSync } from 'node:fs'
import { MiB } from '@shared/limits'

/** A file for a detached process's output, because a pipe would break when this command ends. */
export function openLog(path: string): number {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > 1 * MiB) truncateSync(path)
  return openSync(path, 'a', 0o600)
}
