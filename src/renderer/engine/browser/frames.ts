import { LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'

/** More arguments than this could overflow the stack. */
const SLICE_BYTES = 8192

function toBase64(bytes: Uint8Array): string {
  let text = ''
  for (let at = 0; at < bytes.length; at += SLICE_BYTES)
    text += String.fromCharCode(...bytes.subarray(at, at + SLICE_BYTES))
  return btoa(text)
}

function fromBase64(encoded: string): Uint8Array {
  const text = atob(encoded)
  const bytes = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
  return bytes
}

/** One that is too large is refused here: the engine would drop the link, and the next link would send it again. */
export function encodeFrame(message: object): string {
  const frame = JSON.stringify(message, (_, value: unknown) =>
    value instanceof Uint8Array ? toBase64(value) : value,
  )
  if (new TextEncoder().encode(frame).length > LIMITS.messageBytes)
    throw new Error(`A message may be ${formatBytes(LIMITS.messageBytes)} at most.`)
  return frame
}

/** Of all that the page is sent, only a terminal's notifications hold bytes. */
export function decodeFrame(frame: string): unknown {
  const message = JSON.parse(frame) as { method?: string; params?: Record<string, unknown> }
  const { method, params } = message
  if (params && method?.startsWith('terminal.'))
    for (const key of ['data', 'snapshot'])
      if (typeof params[key] === 'string') params[key] = fromBase64(params[key])
  return message
}
