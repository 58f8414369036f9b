import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

test(
  'each entrant works in its own worktree and is checked, and the ones not kept can be restored',
  { tags: ['slow'] },
  async ({ world, model }) => {
    installStub(world, model)
    model.scripts.set('Answer', (dialect, body) => ({
      text: 'Writing.',
      call: dialect.shell(`echo ${body.model} > answer`, body),
    }))
    const engine = await TestEngine.start(world)
    const path = world.repository('api', { 'muster.json': '{"check": "grep second answer"}' })
    const projectId = (await engine.call('projects.add', { path, trust: true })).project.id
    const entrants = ['first', 'second'].map((name) => ({
      provider: 'stub',
      mode: 'chat' as const,
      model: name,
    }))
    const race = { projectId, prompt: 'Answer it', entrants }
    await expect(
      engine.call('races.create', { ...race, entrants: [...entrants, { provider: 'gemini' }] }),
    ).rejects.toThrow('Gemini')
    expect((await engine.call('tasks.list', {})).tasks).toEqual([])

    const { raceId, tasks } = await engine.call('races.create', race)
    const compare = async () => (await engine.call('races.compare', { id: raceId })).entrants
    await expect
      .poll(() => tasks.map((task) => engine.latest(task)?.checked?.state))
      .toEqual(['failed', 'passed'])
    expect(await compare()).toMatchObject([
      { task: { title: 'Answer it (Stub, first)' }, tokens: 240, isCheckStale: false },
      { task: { workMs: expect.any(Number) }, tokens: 240 },
    ])
    const [lost, kept] = tasks as [(typeof tasks)[0], (typeof tasks)[0]]
    await expect.poll(() => tasks.map((task) => engine.latest(task)?.changes?.files)).toEqual([1, 1])
    expect((await engine.call('conflicts.list', { projectId })).conflicts).toEqual([])
    world.write(`${kept.path}/answer`, 'edited')
    expect((await compare())[1]?.isCheckStale).toBe(true)

    expect(await engine.call('races.keep', { taskId: kept.id })).toEqual({
      archived: [lost.id],
      problems: [],
    })
    await engine.call('tasks.restore', { id: lost.id })
    expect(world.read(`${lost.path}/answer`)).toBe('first\n')
    await engine.stop()
  },
)

test('an agent that is entered twice has two names', { tags: ['slow'] }, async ({ world, model }) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const projectId = (await engine.call('projects.add', { path: world.repository() })).project.id
  const entrant = { provider: 'stub', mode: 'chat' as const }
  const { tasks } = await engine.call('races.create', {
    projectId,
    prompt: 'Go',
    entrants: [entrant, entrant],
  })
  expect(tasks.map(({ title }) => title)).toEqual(['Go (Stub)', 'Go (Stub 2)'])
  await engine.stop()
})
