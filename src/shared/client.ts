import { JSONRPCClient, JSONRPCErrorException } from 'json-rpc-2.0'
import type { JSONRPCResponse } from 'json-rpc-2.0'
import type { Method, Notifications, Params, Result } from './contract'
import { Emitter } from './emitter'
import type { Unsubscribe } from './emitter'
import { MusterError } from './errors'
import type { ErrorDetails, ErrorKind } from './errors'

type Incoming = JSONRPCResponse | { id?: string; method: string; params: unknown }

/** The typed client of the contract. Its owner moves the messages, so it works over any transport. */
export class EngineClient {
  readonly closed = new Emitter()
  private readonly rpc: JSONRPCClient
  private readonly notifications = new Map<string, Emitter<unknown>>()
  protected isClosed = false

  constructor(private readonly send: (message: object) => void) {
    this.rpc = new JSONRPCClient((message: object) => {
      if (this.isClosed) throw new Error('The connection to the engine is closed.')
      send(message)
    })
  }

  async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    try {
      return (await this.rpc.request(method, params)) as Result<Name>
    } catch (error) {
      if (!(error instanceof JSONRPCErrorException)) throw error
      const { kind = 'failed', ...details } = (error.data ?? {}) as ErrorDetails & { kind?: ErrorKind }
      throw new MusterError(kind, error.message, details)
    }
  }

  /** Sends a call whose answer nobody waits for. */
  notify<Name extends Method>(method: Name, params: Params<Name>): void {
    this.rpc.notify(method, params)
  }

  on<Name extends keyof Notifications>(
    name: Name,
    listener: (params: Notifications[Name]) => void,
  ): Unsubscribe {
    const emitter = this.notifications.get(name) ?? new Emitter<unknown>()
    this.notifications.set(name, emitter)
    return emitter.on(listener as (params: unknown) => void)
  }

  receive(message: unknown): void {
    const incoming = message as Incoming
    if (!('method' in incoming)) return this.rpc.receive(incoming)
    // The only call that an engine makes is its heartbeat.
    if (incoming.id !== undefined) return this.send({ jsonrpc: '2.0', id: incoming.id, result: {} })
    this.notifications.get(incoming.method)?.emit(incoming.params)
  }

  close(): void {
    if (this.isClosed) return
    this.isClosed = true
    this.rpc.rejectAllPendingRequests('The connection to the engine was lost.')
    this.closed.emit()
  }
}

/** Gathers every page of a list. */
export async function allPages<Page extends { nextCursor?: string }>(
  fetchPage: (cursor: string | undefined) => Promise<Page>,
): Promise<Page[]> {
  const pages = [await fetchPage(undefined)]
  for (let cursor = pages[0]?.nextCursor; cursor !== undefined; cursor = pages.at(-1)?.nextCursor) {
    pages.push(await fetchPage(cursor))
  }
  return pages
}
