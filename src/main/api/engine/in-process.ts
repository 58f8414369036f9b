import { EngineClient } from '@shared/client'
import type { Connector } from '../rpc/connection'

/** A client in this process. It uses the same contract as every other. */
export function connectInProcess(engine: Connector): EngineClient {
  const client = new EngineClient((message) => connection.receive(message))
  const connection = engine.connect({
    send: (message) => queueMicrotask(() => client.receive(message)),
    backlog: () => 0,
    close: () => queueMicrotask(() => client.close()),
  })
  client.closed.on(() => connection.close())
  return client
}
