import { Duplex, PassThrough } from 'node:stream'
import { expect, test } from 'vitest'
import { EngineClient } from '@shared/client'
import { LIMITS } from '@shared/limits'
import { relay } from '../remote/relay'
import { Connection } from './connection'
import { clientOverLines } from './line-client'

function relayedClient(input: PassThrough, output: PassThrough): EngineClient {
  const client: EngineClient = new EngineClient((message) => connection.receive(message))
  const transport = {
    backlog: () => 0,
    close: () => undefined,
    send: (message: object) => client.receive(message),
  }
  const connection = new Connection(transport, () => undefined)
  relay(connection, Duplex.from({ readable: input, writable: output }))
  return client
}

test.for([clientOverLines, relayedClient])(
  'a call that is too large is refused, and not sent (%#)',
  async (connect) => {
    const output = new PassThrough()
    const client = connect(new PassThrough(), output)
    const text = 'é'.repeat(LIMITS.messageBytes / 2)
    await expect(client.call('tasks.prompt', { id: 'any', text })).rejects.toMatchObject({
      kind: 'too_large',
      message: 'A message may be 16 MB at most.',
    })
    expect(output.read()).toBeNull()
  },
)
