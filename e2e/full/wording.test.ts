import { expect } from 'vitest'
import { installCodex, installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

test('a request that Codex has refused is explained in a sentence', async ({ world, model }) => {
  installCodex(world, model, [world.home])
  model.scripts.set('Hello', () => ({ text: 'No such model.', status: 400 }))
  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'codex', mode: 'chat', prompt: 'Hello' })
  expect((await engine.reaches(id, { outcome: 'failed' })).detail).toBe('No such model.')
  await engine.stop()
})

test('one agent that is entered twice in a race is told apart', async ({ world, model }) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const { project } = await engine.call('projects.add', { path: world.repository() })
  const entrant = { provider: 'stub', mode: 'chat' } as const
  const { tasks } = await engine.call('races.create', {
    projectId: project.id,
    prompt: 'Fix',
    entrants: [entrant, entrant],
  })
  expect(tasks.map(({ title }) => title)).toEqual(['Fix (Stub)', 'Fix (Stub 2)'])
  await engine.stop()
})
