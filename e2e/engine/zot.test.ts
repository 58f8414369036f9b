import { expect } from 'vitest'
import { ZOT, startChat } from '../support/conformance'
import { test } from '../support/fixtures'
import { until } from '../support/until'

test('zot’s retried reply is shown once, with its model’s context window and every level of reasoning', async ({
  world,
  model,
}) => {
  const { engine, id, send, lastRequest } = await startChat(ZOT, world, model)
  await send('Ponder [[hold]]')
  await engine.sees(id, 'Thinking it over')
  model.breakConnections()
  await until(() => model.turns.length === 2 && model.holding === 1)
  model.release()
  expect(await engine.reaches(id, { state: 'idle', outcome: 'done' })).toMatchObject({
    usage: { contextWindow: 100_000 },
  })
  expect((await engine.said(id)).map(({ text }) => text.trim())).toEqual([
    'Ponder [[hold]]',
    'Thinking it over.',
  ])

  expect((await engine.call('chat.options', { id })).models[0]?.reasoning).toContain('xhigh')
  await engine.call('sessions.setModel', { id, model: 'second' })
  await engine.call('sessions.setReasoning', { id, reasoning: 'xhigh' })
  expect(await engine.turn(id, 'Again')).toMatchObject({ usage: { contextWindow: 200_000 } })
  expect(lastRequest()).toContain('effort":"xhigh"')
})

test('a zot that cannot change its reasoning is not asked to', async ({ world, model }) => {
  world.env.ZOT_STAND_IN_RELEASE = '0.1.62'
  const { engine, id } = await startChat(ZOT, world, model)
  await expect(engine.call('sessions.setReasoning', { id, reasoning: 'low' })).rejects.toMatchObject({
    kind: 'unsupported',
  })
  expect((await engine.call('chat.options', { id })).models[0]?.reasoning).toEqual(['low', 'medium', 'high'])
})
