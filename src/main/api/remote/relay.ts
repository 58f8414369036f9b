import { connect } from 'node:net'
import type { Duplex } from 'node:stream'
import { Connection, OVERFLOW_BYTES } from '../rpc/connection'
import type { Connector } from '../rpc/connection'
import { readMessages } from '../rpc/line-client'
import { writeCall } from '../rpc/line-transport'

const RETRY_MS = 20

/** Relays a connection to the engine at the other end of a stream. When either closes, so does the other. */
export function relay(connection: Connection, stream: Duplex): void {
  const resume = (): unknown =>
    connection.isCongested && !stream.destroyed ? setTimeout(resume, RETRY_MS) : stream.resume()
  readMessages(stream, (message) => {
    connection.send(message)
    if (!connection.isCongested || stream.isPaused()) return
    // Pausing passes the back-pressure on, so the far engine holds back what it can send later.
    stream.pause()
    setTimeout(resume, RETRY_MS)
  })
  connection.leadTo((message) => {
    if (stream.writableLength > OVERFLOW_BYTES) connection.close()
    else if (typeof message === 'object' && message !== null)
      writeCall(stream, message, (answer) => connection.send(answer))
  })
  for (const ending of ['end', 'error', 'close']) stream.on(ending, () => connection.close())
  connection.hold('relay', () => stream.destroy())
}

/** The engine that listens at an address, as if it were in this process. */
export const engineAt = (address: string): Connector => ({
  connect(transport) {
    const connection = new Connection(transport, () => undefined)
    relay(connection, connect(address))
    return connection
  },
})
