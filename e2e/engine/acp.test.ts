// What no installable agent does on demand. The real ones are in e2e/full/acp.test.ts.
import { join } from 'node:path'
import { expect } from 'vitest'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

async function start(engine: TestEngine, fault: string, prompt?: string): Promise<string> {
  const acp = [join(import.meta.dirname, '../support/faulty-acp.cjs'), fault]
  await engine.call('settings.update', { values: { agents: [{ id: 'own', command: 'node', acp }] } })
  return engine.session({ provider: 'own', mode: 'chat', prompt })
}

test('an agent that speaks another version of ACP is refused', async ({ engine }) => {
  const id = await start(engine, 'version-2')
  expect((await engine.reaches(id, { state: 'exited' })).detail).toContain('version 2 of ACP')
})

test('a signed-out agent is signed in by the method that the user picks, and then gets the message', async ({
  engine,
  world,
}) => {
  const id = await start(engine, 'signed-out', 'Hello')
  await engine.request(id)
  await engine.call('sessions.interrupt', { id })
  await engine.reaches(id, { state: 'idle' })
  const [message] = await engine.said(id)
  expect([message.status, world.read('home/mended')]).toEqual(['not-sent', ''])

  const retried = engine.call('chat.retry', { id, itemId: message.id })
  const { id: requestId, options } = await engine.request(id)
  expect(options.map(({ label }) => label)).toEqual(['Browser', 'Not now'])
  await engine.call('requests.answer', { id: requestId, option: options[0]?.id ?? '' })
  await retried
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  expect([world.read('home/mended'), world.read('home/prompts')]).toEqual(['browser', '"Hello"\n'])
})

test('a conversation that is listed but fails to load is not replaced', async ({ engine, world }) => {
  const id = await start(engine, 'cannot-load', 'Hello')
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  await engine.call('sessions.stop', { id })
  await engine.call('sessions.resume', { id })
  expect(
    await engine.reaches(id, { state: 'exited', outcome: 'failed', detail: /The disk is busy/ }),
  ).toMatchObject({ conversationId: 'one' })
  world.write('home/mended', '')
  await engine.call('sessions.resume', { id })
  expect(await engine.turn(id, 'Again')).toMatchObject({ outcome: 'done' })
})

test('messages are kept apart by their ids, and notices and compactions are shown', async ({ engine }) => {
  const id = await start(engine, '', 'announce')
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  expect((await engine.items(id)).slice(2).map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    'assistant One whole',
    'assistant Two',
    'notice Low on credit: 3 left',
    'notice The conversation was compacted.',
  ])
})
