import type { Writable } from 'node:stream'
import { KiB } from '@shared/limits'

const BACKLOG_BYTES = 64 * KiB

/** A log that never waits and never grows: while nobody reads, lines are dropped and counted. */
export function createLog(stream: Writable): (line: string) => void {
  let dropped = 0
  function reportDropped(): void {
    if (dropped > 0)
      stream.write(`muster: ${dropped} log lines were dropped because nothing was reading them.\n`)
    dropped = 0
  }
  stream.on('error', () => undefined).on('drain', reportDropped)
  return (line) => {
    if (stream.writableLength > BACKLOG_BYTES) {
      dropped++
      return
    }
    reportDropped()
    stream.write(`muster: ${line}\n`)
  }
}
