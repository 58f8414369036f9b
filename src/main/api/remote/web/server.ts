import { once } from 'node:events'
import type { IncomingMessage } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { WebSocketServer } from 'ws'
import { LIMITS } from '@shared/limits'
import { SOCKET_PATH, SOCKET_PROTOCOL } from '@shared/web'
import { STATUS_CODES, createServer } from '../../../processes/http'
import type { Connection, Connector } from '../../rpc/connection'
import type { Devices } from './devices'
import { Attempts, isOwnRequest } from './gate'
import { Pages, answer } from './pages'
import { serveWebSocket } from './socket-transport'

const MOST_SOCKETS = 256
const REQUEST_MS = 10_000

export interface WebServices {
  engine: Connector
  devices: Devices
  /** The built renderer. */
  folder: string
  cookie: string
  origins: () => string[]
  heartbeatSeconds: () => number
}

export interface WebServer {
  port: number
  close(): void
}

/** Serves the renderer and the contract, on loopback alone. */
export async function listenForBrowsers(port: number, services: WebServices): Promise<WebServer> {
  const { engine, devices, folder, cookie, origins, heartbeatSeconds } = services
  const attempts = new Attempts()
  const pages = new Pages(folder, cookie, devices, attempts)
  const connections = new Map<Connection, string>()
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: LIMITS.messageBytes,
    handleProtocols: () => SOCKET_PROTOCOL,
  })

  const server = createServer(
    { requestTimeout: REQUEST_MS, headersTimeout: REQUEST_MS },
    (request, response) => {
      if (isOwnRequest(request.headers, origins()))
        pages.serve(request, response).catch(() => response.destroy())
      else
        answer(
          response,
          403,
          'Muster does not serve that origin. The setting "webOrigins" lists those that it does.',
        )
    },
  )
  server.maxConnections = MOST_SOCKETS
  server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    const { headers, url } = request
    const refuse = (status: number): void =>
      void socket.end(`HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\n\r\n`, () =>
        socket.destroy(),
      )
    socket.on('error', () => undefined)
    if (!isOwnRequest(headers, origins())) return refuse(403)
    const token = (headers['sec-websocket-protocol'] ?? headers.authorization)?.split(/[ ,]+/).at(-1)
    const device = token && devices.identify('token', token)
    if (!device) return refuse(attempts.refuse())
    if (url !== SOCKET_PATH) return refuse(404)
    sockets.handleUpgrade(request, socket, head, (upgraded) => {
      const connection = serveWebSocket(engine, upgraded, heartbeatSeconds())
      connections.set(connection, device)
      connection.closed.on(() => connections.delete(connection))
      devices.noteSeen(device)
    })
  })
  await once(server.listen(port, '127.0.0.1'), 'listening')

  const unsubscribe = devices.revoked.on((id) =>
    connections.forEach((device, one) => device === id && one.close()),
  )
  return {
    port: (server.address() as AddressInfo).port,
    close() {
      unsubscribe()
      server.close()
      server.closeAllConnections()
      for (const connection of connections.keys()) connection.close()
    },
  }
}
