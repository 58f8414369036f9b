import type { WebSocket } from 'ws'
import { MusterError } from '@shared/errors'
import type { Connection, Connector } from '../../rpc/connection'
import { keepHeartbeat } from '../../rpc/heartbeat'
import { fittedLine } from '../../rpc/line-transport'
import { PARSE_ERROR, errorResponse } from '../../rpc/rpc'

const FLUSH_MS = 1000

/** Serves one browser: a message a frame, with bytes as base64. */
export function serveWebSocket(engine: Connector, socket: WebSocket, heartbeatSeconds: number): Connection {
  const connection = engine.connect({
    backlog: () => socket.bufferedAmount,
    send: (message) => socket.send(fittedLine(message), { binary: false }),
    close() {
      socket.close()
      setTimeout(() => socket.terminate(), FLUSH_MS).unref()
    },
  })
  connection.isWeb = true
  const heard = keepHeartbeat(connection, heartbeatSeconds)
  socket.on('message', (data: Buffer) => {
    heard()
    let message: unknown
    try {
      message = JSON.parse(data.toString())
    } catch {
      return connection.send(
        errorResponse(null, new MusterError('invalid', 'That message is not JSON.'), PARSE_ERROR),
      )
    }
    connection.receive(message)
  })
  for (const ending of ['error', 'close']) socket.on(ending, () => connection.close())
  return connection
}
