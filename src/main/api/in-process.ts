import { EngineClient } from '@shared/client'
import type { Engine } from './engine'

/** A client in the engine's own process. It uses the same contract as every other. */
export function connectInProcess(engine: Engine): EngineClient {
  const client = new EngineClient((message) => connection.receive(message))
  const connection = engine.connect({
    send: (message) => queueMicrotask(() => client.receive(message)),
    backlog: () => 0,
    close: () => client.close(),
  })
  return client
}
