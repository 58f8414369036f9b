import type { Readable, Writable } from 'node:stream'
import { MusterError } from '@shared/errors'
import { LIMITS, MiB } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { LineSplitter } from '../../processes/lines'
import { CONGESTED_BYTES } from './connection'
import type { Connection, Connector } from './connection'
import { INVALID_REQUEST, PARSE_ERROR, errorResponse } from './rpc'

/** With this much unread output, calls wait. It is above what terminals alone can cause. */
const HOLD_CALLS_ABOVE_BYTES = CONGESTED_BYTES + LIMITS.messageBytes
/** Input is still read this far ahead, so that its end is seen while calls wait. */
const READ_AHEAD_BYTES = 4 * MiB
/** Signals and timers get a turn between slices of this size. */
const SLICE_BYTES = 16_384

/** JSON with bytes as base64. `this[key]` is the value before a Buffer's own `toJSON`. */
export function encodeLine(message: object): string {
  return `${JSON.stringify(message, function (this: Record<string, unknown>, key, value: unknown) {
    const raw = this[key]
    return raw instanceof Uint8Array
      ? Buffer.from(raw.buffer, raw.byteOffset, raw.length).toString('base64')
      : value
  })}\n`
}

const tooLarge = (what: string): MusterError =>
  new MusterError('too_large', `${what} may be ${formatBytes(LIMITS.messageBytes)} at most.`)

/** An answer that is too large becomes an error. */
export function fittedLine(message: object): Buffer {
  const line = Buffer.from(encodeLine(message))
  const id = 'id' in message ? (message.id as string) : null
  return line.length > LIMITS.messageBytes
    ? Buffer.from(encodeLine(errorResponse(id, tooLarge('An answer'))))
    : line
}

/** A call that is too large is refused here, since the engine skips it unread and cannot say which one it was. */
export function writeCall(output: Writable, message: object, refuse: (answer: object) => void): void {
  const line = Buffer.from(encodeLine(message))
  if (line.length <= LIMITS.messageBytes) output.write(line)
  else if ('id' in message)
    refuse(errorResponse(message.id as string, tooLarge('A message'), INVALID_REQUEST))
}

export interface LineLink {
  connection: Connection
  /** Settles when the input has ended, after the calls in it that could be started. */
  inputEnded: Promise<void>
}

/** Serves one client that writes and reads a message a line. Without `hangUp`, a client that stops reading is waited for. */
export function serveLines(
  engine: Connector,
  input: Readable,
  output: Writable,
  log: (line: string) => void,
  hangUp?: () => void,
): LineLink {
  const connection = engine.connect({
    mustStayOpen: !hangUp,
    backlog: () => output.writableLength,
    close: hangUp ?? (() => input.pause()),
    send: (message) => void output.write(fittedLine(message)),
  })

  function refuse(error: MusterError, code: number): void {
    log(error.message)
    connection.send(errorResponse(null, error, code))
  }

  function receive(line: string): void {
    let message: unknown
    try {
      message = JSON.parse(line)
    } catch {
      return refuse(new MusterError('invalid', 'That line is not JSON.'), PARSE_ERROR)
    }
    connection.receive(message)
  }

  const splitter = new LineSplitter(
    LIMITS.messageBytes,
    (line) => lines.push(line),
    () => refuse(tooLarge('A message'), INVALID_REQUEST),
  )
  const chunks: Buffer[] = []
  const lines: string[] = []
  let unsplitBytes = 0
  let hasEnded = false
  let isScheduled = false
  let onEnd = (): void => undefined
  const isHeld = (): boolean => !hangUp && output.writableLength > HOLD_CALLS_ABOVE_BYTES

  function work(): void {
    isScheduled = false
    const chunk = lines.length === 0 ? chunks.shift() : undefined
    if (chunk) {
      if (chunk.length > SLICE_BYTES) chunks.unshift(chunk.subarray(SLICE_BYTES))
      unsplitBytes -= Math.min(chunk.length, SLICE_BYTES)
      splitter.push(chunk.subarray(0, SLICE_BYTES))
    }
    if (hasEnded && chunks.length === 0) splitter.endLine()
    let handled = 0
    for (const line of lines) {
      if (isHeld()) break
      receive(line)
      handled++
    }
    lines.splice(0, handled)

    if (unsplitBytes > READ_AHEAD_BYTES) input.pause()
    else input.resume()
    const hasMore = !isHeld() && chunks.length > 0
    if (hasMore) workSoon()
    else if (hasEnded) onEnd()
  }

  function workSoon(): void {
    if (!isScheduled) setImmediate(work)
    isScheduled = true
  }

  function end(): void {
    hasEnded = true
    workSoon()
  }

  input.on('data', (chunk: Buffer) => {
    chunks.push(chunk)
    unsplitBytes += chunk.length
    workSoon()
  })
  input.on('end', end).on('error', end)
  output.on('drain', workSoon).on('error', () => onEnd())
  return { connection, inputEnded: new Promise((resolve) => (onEnd = resolve)) }
}
