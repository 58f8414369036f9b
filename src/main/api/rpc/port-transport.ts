import { KiB } from '@shared/limits'
import type { Connection, Connector } from './connection'

/** A port has no back-pressure, so after this many bytes the engine posts its count and the client echoes it. */
const RECEIPT_EVERY_BYTES = 128 * KiB

export interface Port {
  postMessage(message: unknown): void
  on(event: 'message', listener: (event: { data: unknown }) => void): unknown
  on(event: 'close', listener: () => void): unknown
  start(): void
  close(): void
}

function roughSize(value: unknown): number {
  if (typeof value === 'string' || value instanceof Uint8Array) return value.length + 8
  if (typeof value !== 'object' || value === null) return 8
  return Object.values(value).reduce((sum: number, item) => sum + roughSize(item), 16)
}

/** Serves one client over a MessagePort. */
export function servePort(engine: Connector, port: Port): Connection {
  let sent = 0
  let asked = 0
  let taken = 0
  const connection = engine.connect({
    backlog: () => sent - taken,
    close: () => port.close(),
    send(message) {
      port.postMessage(message)
      sent += roughSize(message)
      if (sent - asked >= RECEIPT_EVERY_BYTES) port.postMessage((asked = sent))
    },
  })
  port.on('message', ({ data }) => {
    if (typeof data === 'number') taken = data
    else connection.receive(data)
  })
  port.on('close', () => connection.close())
  port.start()
  return connection
}
