import { chmodSync, mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import type { Socket } from 'node:net'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { replaceFile } from '../../store/files'
import type { Connector } from './connection'
import { chooseAddress, endpointFile } from '../engine/endpoint'
import { keepHeartbeat } from './heartbeat'
import { serveLines } from './line-transport'

const MOST_CLIENTS = 256
const FLUSH_MS = 1000

export interface SocketOptions {
  home: string
  heartbeatSeconds: () => number
  log: (line: string) => void
}

export interface SocketServer {
  /** Resolves to the address. */
  listening: Promise<string>
  close(): void
}

function serveSocket(engine: Connector, socket: Socket, { heartbeatSeconds, log }: SocketOptions): void {
  const { connection, inputEnded } = serveLines(engine, socket, socket, log, () => {
    socket.destroySoon()
    setTimeout(() => socket.destroy(), FLUSH_MS).unref()
  })
  socket.on('data', keepHeartbeat(connection, heartbeatSeconds()))
  socket.on('close', () => connection.close())
  // A client may close its half right after its last call, and still wants the answers.
  void inputEnded.then(() =>
    connection.openCalls > 0 ? connection.idle.on(() => connection.close()) : connection.close(),
  )
}

/** Offers the engine on a socket that only this user can reach. The caller holds the data folder's lock. */
export function listenLocally(engine: Connector, options: SocketOptions): SocketServer {
  const { home } = options
  const server = createServer({ allowHalfOpen: true }, (socket) => serveSocket(engine, socket, options))
  server.maxConnections = MOST_CLIENTS
  let temporary: string | undefined

  async function listen(): Promise<string> {
    const address = chooseAddress(
      home,
      process.platform,
      () => (temporary = mkdtempSync(join(tmpdir(), 'muster-'))),
    )
    const isFile = process.platform !== 'win32'
    if (isFile) {
      chmodSync(dirname(address), 0o700)
      rmSync(address, { force: true })
    }
    await new Promise<void>((resolve, reject) => server.on('error', reject).listen(address, resolve))
    if (isFile) chmodSync(address, 0o600)
    replaceFile(endpointFile(home), JSON.stringify({ address }))
    return address
  }

  return {
    listening: listen(),
    close() {
      server.close()
      rmSync(endpointFile(home), { force: true })
      if (temporary) rmSync(temporary, { recursive: true, force: true })
    },
  }
}
