import { PassThrough } from 'node:stream'
import { expect, test } from 'vitest'
import { LIMITS } from '@shared/limits'
import { ignoreRefusal } from './agent-calls'
import { controlClient } from './claude/control'
import { codexClient } from './codex/client'
import { lineClient } from './line-rpc/client'
import { probeChannel } from './probe-output'

function fakeAgent() {
  const [sent, stdout] = [[] as any[], new PassThrough()]
  const stdin = { write: (line: string) => sent.push(JSON.parse(line)) }
  const child: any = { stdin, stdout, exited: Promise.resolve({ code: 3, signal: null }) }
  const say = (message: object) => stdout.write(`${JSON.stringify(message)}\n`)
  return { channel: probeChannel(child), sent, stdout, say }
}

const PROTOCOLS = [
  {
    name: 'Claude Code',
    connect: (channel: any) => controlClient(channel).bind(null, { subtype: 'ask' }),
    answer: ({ request_id }: any, response?: unknown, error?: string) => ({
      type: 'control_response',
      response: { request_id, response, error },
    }),
  },
  {
    name: 'Codex',
    connect: (channel: any) => codexClient(channel).bind(null, 'ask', {}),
    answer: ({ id }: any, result?: unknown, message?: string) => ({
      id,
      result,
      error: message && { message },
    }),
  },
  {
    name: 'pi',
    connect: (channel: any) => lineClient(channel).bind(null, 'ask'),
    answer: ({ id }: any, data?: unknown, error?: string) => ({
      type: 'response',
      id,
      data,
      error,
      success: !error,
    }),
  },
]

test.for(PROTOCOLS)('$name: answers find their calls in any order, among noise', async (protocol) => {
  const { channel, sent, stdout, say } = fakeAgent()
  const call = protocol.connect(channel)
  const outcomes = Promise.allSettled([call(), call(), call(), call().catch(ignoreRefusal)])
  stdout.write('A banner\n{torn\nnull\n')
  say(protocol.answer({ id: 'stray', request_id: 'stray' }, 'wrong'))
  say(protocol.answer(sent[3], undefined, 'No'))
  say(protocol.answer(sent[2], undefined, 'No'))
  say(protocol.answer(sent[1]))
  say(protocol.answer(sent[0], 'first'))
  expect((await outcomes).map((one) => ('value' in one ? one.value : one.reason.message))).toEqual([
    'first',
    undefined,
    'No',
    undefined,
  ])
})

test.for(PROTOCOLS)('$name: open and later calls fail when the agent ends', async ({ connect }) => {
  const { channel, stdout } = fakeAgent()
  const call = connect(channel)
  const open = call().catch(ignoreRefusal)
  stdout.end()
  await expect(open).rejects.toThrow('it ended (code 3) without an answer')
  await expect(call()).rejects.toThrow('it ended')
})

test('a probe gives up on an agent that prints too much', async () => {
  const { channel, stdout } = fakeAgent()
  const open = lineClient(channel)('get_state')
  stdout.write(Buffer.alloc(LIMITS.messageBytes + 1, 'x'))
  await expect(open).rejects.toThrow('it printed too much')
})
