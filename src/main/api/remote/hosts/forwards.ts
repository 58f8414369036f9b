import { once } from 'node:events'
import { createServer } from 'node:net'
import type { AddressInfo, Server, Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { MusterError } from '@shared/errors'
import type { HostStatus } from '@shared/remote-contract'
import { splice } from './multiplex'

const MOST_FORWARDS = 100
const MOST_SOCKETS = 256

interface Forward {
  server: Server
  sockets: Set<Socket>
  listening: Promise<number>
}

/** A host's ports on this machine's loopback. They keep their numbers across a lost link. */
export class Forwards {
  private readonly all = new Map<number, Forward>()

  constructor(
    private readonly open: (port: number) => Duplex | undefined,
    private readonly onChange: () => void,
  ) {}

  list(): HostStatus['forwards'] {
    return [...this.all].flatMap(([port, { server }]) =>
      server.listening ? { port, localPort: (server.address() as AddressInfo).port } : [],
    )
  }

  async add(port: number): Promise<number> {
    const known = this.all.get(port)
    if (known) return known.listening
    if (this.all.size >= MOST_FORWARDS)
      throw new MusterError('too_large', `A host may have ${MOST_FORWARDS} forwarded ports at most.`)
    const sockets = new Set<Socket>()
    const server = createServer({ allowHalfOpen: true }, (socket) => {
      const channel = this.open(port)
      if (!channel) return void socket.destroy()
      sockets.add(socket.on('close', () => sockets.delete(socket)))
      splice(socket, channel)
    })
    server.maxConnections = MOST_SOCKETS
    const listen = (wanted: number): Promise<unknown> => once(server.listen(wanted, '127.0.0.1'), 'listening')
    const listening = listen(port)
      .catch(() => listen(0))
      .then(() => (server.address() as AddressInfo).port)
    this.all.set(port, { server, sockets, listening })
    return listening.finally(this.onChange)
  }

  remove(port: number): void {
    const forward = this.all.get(port)
    this.all.delete(port)
    forward?.server.close()
    forward?.sockets.forEach((socket) => socket.destroy())
    this.onChange()
  }

  close(): void {
    for (const port of this.all.keys()) this.remove(port)
  }
}
