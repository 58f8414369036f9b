import { expect } from 'vitest'
import { backlogIn } from '../support/backlog'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { limitNotes } from '../support/limits'
import { until } from '../support/until'
import { stagesOf, taskReaches } from '../support/work'

const QUICK = { tags: ['posix'], timeout: 90_000 }
const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }
const OVER = { stage: 'needs-you', need: 'over-budget' }
const HALF_DONE = '[[shell touch half; sleep 7001]]'

test('a task past its tokens lands only once its budget has been raised', QUICK, async ({ world, model }) => {
  const { engine, queue, onMain } = await backlogIn(world, model)
  const task = await queue('Dear', '[[shell touch dear]]', { budget: { tokens: 200 } })
  const within = await queue('Cheap', '[[shell touch cheap]]', { budget: { tokens: 241, minutes: 10 } })
  await taskReaches(engine, task.id, { ...OVER, reason: 'Its budget is used up: 240 of 200 tokens.' })
  await taskReaches(engine, within.id, { stage: 'landed' })
  for (const refused of [
    () => engine.call('tasks.continue', { id: task.id }),
    () => engine.call('tasks.prompt', { id: task.id, text: 'More' }),
    () => engine.call('sessions.continue', { id: engine.latest(task)?.sessionId ?? '' }),
  ])
    await expect(refused()).rejects.toThrow('Raise it, or remove it.')
  await engine.call('tasks.update', { id: task.id, budget: { tokens: 240 } })
  await taskReaches(engine, task.id, { ...OVER, reason: /240 of 240/ })
  expect(onMain()).toEqual(['a', 'cheap', 'muster.json'])

  await engine.call('tasks.update', { id: task.id, budget: { tokens: 1000 } })
  await taskReaches(engine, task.id, { stage: 'landed' })
  expect([model.turns.length, stagesOf(engine, task.id), await limitNotes(engine, task)]).toEqual([
    4,
    ['backlog', 'working', 'needs-you', 'working', 'landed'],
    [
      'Its budget is used up: 240 of 200 tokens. The task was stopped.',
      'It is within its budget again, and goes on.',
    ],
  ])
  await engine.stop()
})

test(
  'time that runs out in a turn stops it, also through a kill, until the budget goes',
  SLOW,
  async ({ world, model }) => {
    const { engine: first, queue, onMain } = await backlogIn(world, model)
    const task = await queue('Long', HALF_DONE, { budget: { minutes: 0.05 } })
    const { sessionId = '', spent } = await taskReaches(first, task.id, { ...OVER, reason: /s of 3s\.$/ })
    await first.reaches(sessionId, { state: 'exited' })
    await first.kill()

    const engine = await TestEngine.start(world)
    expect((await taskReaches(engine, task.id, OVER)).spent?.ms).toBeGreaterThanOrEqual(spent?.ms ?? Infinity)
    expect(onMain()).toEqual(['a', 'muster.json'])
    model.scripts.set('You were cut off', (dialect, body) => ({
      text: '',
      call: dialect.shell('mv half whole', body),
    }))
    await engine.call('tasks.update', { id: task.id, budget: null })
    await taskReaches(engine, task.id, { stage: 'landed', budget: undefined })
    expect([onMain(), stagesOf(engine, task.id).slice(-2)]).toEqual([
      ['a', 'muster.json', 'whole'],
      ['working', 'landed'],
    ])
    await engine.stop()
  },
)

test('a budget that is set on a task counts what it has already spent', SLOW, async ({ world, model }) => {
  const { engine, queue, onMain } = await backlogIn(world, model)
  const task = await queue('Used', '[[shell touch one]]', { finish: 'review' })
  const { sessionId: id = '' } = await taskReaches(engine, task.id, { stage: 'review', isFinished: true })
  await engine.call('sessions.prompt', { id, text: '[[hold]]' })
  await until(() => model.holding === 1)
  await engine.call('tasks.update', { id: task.id, budget: { tokens: 100 } })
  await taskReaches(engine, task.id, { ...OVER, reason: /240 of 100/ })
  await engine.reaches(id, { state: 'exited' })

  // Dismissing it lifts nothing, and a prompt that it stops is kept.
  await engine.call('tasks.dismiss', { id: task.id })
  await taskReaches(engine, task.id, { stage: 'review' })
  await engine.call('sessions.resume', { id })
  await engine.call('sessions.prompt', { id, text: '[[hold]]' })
  await taskReaches(engine, task.id, OVER)
  const { queue: [kept] = [] } = await engine.reaches(id, { state: 'exited' })
  expect([kept.preview, model.turns.length]).toEqual(['[[hold]]', 3])
  await engine.call('sessions.dismiss', { id })
  await engine.call('tasks.land', { id: task.id })
  await taskReaches(engine, task.id, { stage: 'landed' })
  expect(onMain()).toContain('one')
  await engine.stop()
})

test(
  'the backlog’s budget stops its tasks and its queue, and nothing else',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, onMain } = await backlogIn(world, model, 3)
    await engine.call('backlog.setBudget', { budget: { tokens: 300 } })
    const own = await queue('Own', '[[hold]]', { when: 'now', finish: undefined })
    const long = await queue('Long', HALF_DONE)
    await until(() => model.turns.length === 2)
    const [one, two, three] = [
      await queue('One', '[[shell touch one]]'),
      await queue('Two', '[[shell touch two]]'),
      await queue('Three', '[[shell touch three]]'),
    ]
    for (const { id } of [long, two])
      await taskReaches(engine, id, { ...OVER, reason: /^The backlog’s budget is used up/ })
    await taskReaches(engine, three.id, { reason: 'The backlog is paused.' })
    await expect(engine.call('backlog.resume', {})).rejects.toThrow('Raise it, or remove it.')
    expect([
      engine.latest(one)?.stage,
      engine.latest(own)?.stage,
      (await engine.call('backlog.status', {})).pause?.by,
    ]).toEqual(['landed', 'working', 'budget'])

    const status = await engine.call('backlog.setBudget', { budget: { tokens: 5000 } })
    expect([status.pause, (status.spent?.tokens ?? 0) >= 480]).toEqual([undefined, true])
    for (const { id } of [long, two, three]) await taskReaches(engine, id, { stage: 'landed' })
    expect(onMain()).toEqual(['a', 'half', 'muster.json', 'one', 'three', 'two'])
    expect((await engine.call('backlog.setBudget', { budget: { minutes: 5 }, afresh: true })).spent).toEqual({
      tokens: 0,
      ms: 0,
    })
    await engine.stop()
  },
)

test('after Stop Everything, raising a budget starts nothing', SLOW, async ({ world, model }) => {
  const { engine, queue } = await backlogIn(world, model)
  await engine.call('backlog.setBudget', { budget: { tokens: 100 } })
  const [one, two] = [await queue('One', '[[shell touch one]]'), await queue('Two', '[[shell touch two]]')]
  await taskReaches(engine, one.id, OVER)
  await engine.call('engine.stopEverything', {})
  expect((await engine.call('backlog.setBudget', { budget: null })).pause?.by).toBe('stop')
  await taskReaches(engine, one.id, { need: 'paused' })
  await engine.call('tasks.continue', { id: one.id })
  await taskReaches(engine, one.id, { stage: 'landed' })
  expect(engine.latest(two)?.stage).toBe('backlog')
  await engine.stop()
})
