import type { Terminal } from '@xterm/xterm'
import type { EngineClient } from '@shared/client'
import type { Screen, TerminalSize } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import { KiB, LIMITS } from '@shared/limits'
import { formatBytes } from '@shared/text'
import { isFrontWindow } from '@/ui/frame'
import { toast } from '@/ui/overlays'

const ACKNOWLEDGE_EVERY_BYTES = 32 * KiB
/** Cancels any half-received sequence, then resets. Sent with the snapshot, it never shows as a blank frame. */
const RESET = Uint8Array.of(0x18, 0x1b, 0x63)

const encoder = new TextEncoder()

/** Joins an xterm to a session's terminal: its screen, then its stream, and the user's input. Returns the detach. */
export function attach(
  terminal: Terminal,
  client: EngineClient,
  id: string,
  size: TerminalSize | undefined,
): () => void {
  let isOpen = false
  let isAttached = true
  let unacknowledged = 0

  function show({ cols, rows, snapshot }: Screen): void {
    isOpen = true
    terminal.resize(cols, rows)
    const bytes = new Uint8Array(RESET.length + snapshot.length)
    bytes.set(RESET)
    bytes.set(snapshot, RESET.length)
    terminal.write(bytes)
  }

  function acknowledge(bytes: number): void {
    unacknowledged += bytes
    if (unacknowledged < ACKNOWLEDGE_EVERY_BYTES || !isAttached) return
    client.notify('terminal.ack', { id, bytes: unacknowledged })
    unacknowledged = 0
  }

  function report(error: unknown): void {
    // An exited or closed session says so in its own way.
    if (error instanceof MusterError && error.kind === 'too_large') toast(messageOf(error), 'error')
  }

  function send(data: Uint8Array): void {
    if (data.length <= LIMITS.pendingInputBytes) client.call('terminal.write', { id, data }).catch(report)
    else
      toast(
        `That is too much to paste: a terminal takes ${formatBytes(LIMITS.pendingInputBytes)} at once.`,
        'error',
      )
  }

  const subscriptions = [
    client.on('terminal.opened', (screen) => screen.id === id && show(screen)),
    client.on('terminal.resync', (screen) => screen.id === id && isOpen && show(screen)),
    client.on(
      'terminal.data',
      ({ id: from, data }) => from === id && isOpen && terminal.write(data, () => acknowledge(data.length)),
    ),
  ]
  const inputs = [
    terminal.onData((text) => send(encoder.encode(text))),
    terminal.onBinary((text) => send(Uint8Array.from(text, (byte) => byte.charCodeAt(0)))),
  ]
  client.call('terminal.open', { id, ...size, screenFirst: true, yields: !isFrontWindow() }).catch(report)

  return () => {
    isAttached = false
    for (const unsubscribe of subscriptions) unsubscribe()
    for (const input of inputs) input.dispose()
    client.notify('terminal.close', { id })
  }
}
