import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines } from '../support/projects'
import { status } from '../support/stubs'
import { teamIn } from '../support/team'
import { until } from '../support/until'
import { taskReaches, timelineOf } from '../support/work'
import type { World } from '../support/world'

async function stackIn(engine: TestEngine, world: World) {
  const team = await teamIn(engine, world)
  const under = await team.task({}, { title: 'Under' })
  world.commit(under.path, { a: lines(40, { 1: 'under' }) })
  const over = await team.task({}, { title: 'Over', base: under.branch ?? '' })
  world.commit(over.path, { a: lines(40, { 1: 'under and over' }) }, 'Over')
  const standsOn = (ref: string, task = over) =>
    until(
      () => task.git('rev-parse', 'HEAD^') === task.git('rev-parse', ref),
      () => timelineOf(engine, task.id),
    )
  return { ...team, under, over, standsOn }
}

test('a stack follows commits and rebases, but never under a working agent, nor again after Undo', async ({
  engine,
  world,
}) => {
  const { under, over, task, standsOn, colleague, undo } = await stackIn(engine, world)
  const top = await task({}, { title: 'Top', base: over.branch ?? '' })
  world.commit(top.path, { top: 'top' })
  await expect(engine.call('tasks.update', { id: under.id, base: top.branch ?? '' })).rejects.toThrow(
    'stands on it',
  )
  const agent = await engine.run(`${status('state=working')} read -r; ${status('state=idle')} sleep 600`, {
    taskId: over.id,
  })
  await engine.reaches(agent, { state: 'busy' })
  const head = over.git('rev-parse', 'HEAD')
  colleague.push({ theirs: 't' })
  await engine.call('tasks.updateFromBase', { id: under.id })
  await taskReaches(engine, over.id, { behind: 2 })
  await engine.call('conflicts.list', { projectId: over.projectId })
  expect([over.git('rev-parse', 'HEAD'), await over.changed()]).toEqual([head, ['a']])
  expect((await top.land()).reason).toMatch(/is at work in "Over"/)

  await engine.type(agent, '\r')
  await standsOn('muster/under')
  await standsOn('muster/over', top)
  expect([top.read('theirs'), await top.changed()]).toEqual(['t', ['top']])

  const { checkpoints } = await engine.call('checkpoints.list', { taskId: over.id })
  await undo({ undo: checkpoints.findLast(({ kind }) => kind === 'update')?.id ?? '' })
  await taskReaches(engine, over.id, { behind: 2 })
  await until(() => top.read('theirs') === '')
  expect(over.git('rev-parse', 'HEAD')).toBe(head)
  world.commit(under.path, { more: 'more' })
  await standsOn('muster/under')
})

test.for(['live', 'archived', 'deleted'])(
  'a task follows one that is %s through a squash on the forge, and a restart',
  async (state, { world }) => {
    const first = await TestEngine.start(world)
    const { under, over, colleague, projectId, git } = await stackIn(first, world)
    await first.call('tasks.push', { id: under.id })
    if (state === 'archived') await first.call('tasks.archive', { id: under.id })
    if (state === 'deleted') await first.call('tasks.delete', { id: under.id })
    await first.stop()
    colleague.squash(under.branch)

    const engine = await TestEngine.start(world)
    await engine.call('projects.fetch', { id: projectId })
    await taskReaches(engine, over.id, { base: 'main', followsOnce: undefined })
    expect([over.git('rev-parse', 'HEAD^'), over.git('status', '--short')]).toEqual([
      git('rev-parse', 'origin/main'),
      '',
    ])
    expect((await engine.call('tasks.land', { id: over.id })).landed).toBe(true)
    await engine.stop()
  },
)

test('a task that resolved a conflict by rebasing on another stays resolved when that is squashed', async ({
  engine,
  world,
}) => {
  const { task, conflicts, git } = await teamIn(engine, world)
  const [first, second] = [await task(), await task()]
  world.commit(first.path, { a: lines(40, { 1: 'first' }) })
  second.git('merge', '--quiet', '--ff-only', first.branch ?? '')
  world.commit(second.path, { a: lines(40, { 1: 'both' }) })
  world.commit(first.path, { more: 'more' })
  await first.land()
  expect([await conflicts(), (await second.land({ strategy: 'rebase' })).landed]).toEqual([[], true])
  expect([git('show', 'main:a').includes('both'), git('rev-list', '--count', 'main')]).toEqual([true, '3'])
})

test('a task keeps its commits when another takes them, undoes them and lands', async ({ engine, world }) => {
  const { task } = await teamIn(engine, world)
  const [first, second] = [await task(), await task()]
  world.commit(first.path, { first: 'first' })
  second.git('merge', '--quiet', '--ff-only', first.branch ?? '')
  second.git('revert', '--no-edit', 'HEAD')
  world.commit(second.path, { second: 'second' })
  await second.land()
  expect(await first.changed()).toEqual(['first'])
})

test('a conflict with the task under it is shown, and nothing moves', async ({ engine, world }) => {
  const { under, over, conflicts } = await stackIn(engine, world)
  const head = over.git('rev-parse', 'HEAD')
  world.commit(under.path, { a: lines(40, { 1: 'otherwise' }) })
  await expect
    .poll(() => timelineOf(engine, over.id))
    .toContainEqual(expect.stringMatching(/could not follow.*conflicts/))
  expect(await conflicts()).toContainEqual(expect.objectContaining({ taskIds: [over.id] }))
  expect(over.git('rev-parse', 'HEAD')).toBe(head)
})

test.for([
  ['merged', 'main', ['mine'], /has been merged and deleted, so it is now based on main/],
  ['squashed', 'main', ['mine'], /has been merged and deleted/],
  ['abandoned', 'main', ['feature', 'mine'], /main lacks 1 commit of feature/],
  ['renamed', 'better', ['mine'], /renamed to better/],
] as const)(
  'a task whose base is %s gets another, and says so',
  async ([fate, base, changed, said], { engine, world }) => {
    const { task, git, repository } = await teamIn(engine, world)
    git('switch', '--quiet', '--create', 'feature')
    world.commit(repository, { feature: 'feature' })
    git('switch', '--quiet', 'main')
    const own = await task({}, { base: 'feature' })
    world.commit(own.path, { mine: 'mine' })
    await taskReaches(engine, own.id, { stage: 'review' })
    if (fate === 'merged') git('merge', '--quiet', 'feature')
    if (fate === 'squashed') world.commit(repository, { feature: 'feature' }, 'Squashed')
    git('branch', ...(fate === 'renamed' ? ['-m', 'feature', 'better'] : ['-D', 'feature']))
    await taskReaches(engine, own.id, { base })
    expect(await own.changed()).toEqual(changed)
    expect(await timelineOf(engine, own.id)).toContainEqual(expect.stringMatching(said))
  },
)

test('a stack goes along to a branch that the task under it makes, and outlasts a look at another', async ({
  engine,
  world,
}) => {
  const { under, over, git, onMain } = await stackIn(engine, world)
  git('branch', 'other')
  under.git('switch', '--quiet', 'other')
  await taskReaches(engine, over.id, { base: 'muster/under', onTaskId: undefined })
  under.git('switch', '--quiet', 'muster/under')
  await taskReaches(engine, over.id, { onTaskId: under.id })

  under.git('switch', '--quiet', '--create', 'fix/login')
  await taskReaches(engine, over.id, { base: 'fix/login', onTaskId: under.id })
  await under.land()
  over.write({ over: 'over' })
  expect([(await over.land()).landed, onMain()]).toEqual([true, ['a', 'over']])
})

test('a turn that Stop Everything has cut off keeps the files that it had', async ({ world, model }) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const { under, over, task, standsOn } = await stackIn(engine, world)
  const id = await engine.session({ taskId: over.id, provider: 'stub', mode: 'chat', prompt: '[[hold]]' })
  await until(() => model.holding === 1)
  const head = over.git('rev-parse', 'HEAD')
  world.commit(under.path, { more: 'more' })
  await taskReaches(engine, over.id, { behind: 1 })
  await engine.call('engine.stopEverything', {})
  // One that is at rest has had the time to follow.
  const beside = await task({}, { base: under.branch ?? '' })
  world.commit(beside.path, { beside: 'beside' })
  world.commit(under.path, { more: 'yet more' })
  await standsOn('muster/under', beside)
  expect(over.git('rev-parse', 'HEAD')).toBe(head)

  await engine.call('sessions.resume', { id })
  await engine.turn(id, '[[say done]]')
  await standsOn('muster/under')
})

test('a landing that pushes brings back nothing that the task under it has dropped', async ({
  engine,
  world,
}) => {
  const { under, over, standsOn, onOrigin } = await stackIn(engine, world)
  world.commit(under.path, { dropped: 'dropped' })
  await engine.call('tasks.push', { id: under.id })
  under.git('reset', '--quiet', '--hard', 'HEAD^')
  await standsOn('muster/under')
  expect((await over.land({ push: true })).reason).toMatch(/Push that task first/)
  await engine.call('tasks.push', { id: under.id })
  expect((await over.land({ push: true })).landed).toBe(true)
  expect(onOrigin('ls-tree', '--name-only', 'muster/under')).toBe('a')
})

test('a task does not land in one that is archived, and is told if that is deleted', async ({
  engine,
  world,
}) => {
  const { under, over } = await stackIn(engine, world)
  await engine.call('tasks.archive', { id: under.id })
  expect((await over.land()).reason).toMatch(/"Under", which is archived/)
  await engine.call('tasks.delete', { id: under.id, deleteBranch: false })
  await taskReaches(engine, over.id, { warnings: /would land on the branch muster\/under/ })
  expect((await engine.call('tasks.update', { id: over.id, base: 'main' })).task.warnings).toEqual([])
})

test('a task that is archived just after its own rebase still follows a squash under it', async ({
  engine,
  world,
}) => {
  const { under, over } = await stackIn(engine, world)
  const agent = await engine.run(`${status('state=working')} sleep 600`, { taskId: over.id })
  await engine.reaches(agent, { state: 'busy' })
  world.commit(under.path, { more: 'one' })
  over.git('rebase', '--quiet', 'muster/under')
  await engine.call('tasks.archive', { id: over.id })
  world.commit(under.path, { more: 'two' })
  await under.land()
  expect((await engine.call('tasks.restore', { id: over.id })).task.base).toBe('main')
  expect(await over.changed()).toEqual(['a'])
})
