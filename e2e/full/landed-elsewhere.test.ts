import { expect } from 'vitest'
import which from 'which'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines } from '../support/projects'
import { teamIn } from '../support/team'
import { taskReaches, timelineOf } from '../support/work'

test('commits do not pass for landed because the files were the base’s for a while', async ({
  engine,
  world,
}) => {
  const { task, colleague, fetch, git } = await teamIn(engine, world)
  const own = await task()
  world.commit(own.path, { a: lines(40, { 1: 'mine' }) })
  const over = await task({}, { base: own.branch ?? '' })
  colleague.push({ a: lines(40, { 30: 'theirs' }) })
  await fetch()
  // As an agent does, to see its test fail without the fix.
  own.git('checkout', 'origin/main', '--', 'a')
  await taskReaches(engine, own.id, { isInBase: true })
  own.git('checkout', 'HEAD', '--', 'a')
  expect(await own.changed()).toEqual(['a'])
  await taskReaches(engine, own.id, { stage: 'review' })
  expect(engine.latest(over)?.base).toBe(own.branch)
  expect([(await own.land()).landed, git('show', 'main:a')]).toEqual([true, expect.stringContaining('mine')])
})

test.for(['uncommitted', 'committed'])(
  'work that is %s when the squash of the rest is fetched is all that is left to land',
  async (kind, { engine, world }) => {
    const { task, colleague, fetch, git } = await teamIn(engine, world)
    const own = await task()
    world.commit(own.path, { a: lines(40, { 1: 'first' }), first: 'first' })
    await engine.call('tasks.push', { id: own.id })
    own.write({ a: lines(40, { 1: 'second' }) })
    if (kind === 'committed') world.commit(own.path, {})
    colleague.squash(own.branch)
    await fetch()
    await expect.poll(own.changed).toEqual(['a'])
    expect((await own.land()).landed).toBe(true)
    expect(git('show', 'main:a')).toContain('second')
  },
)

test('a task whose HEAD goes to its base while it is measured, as in a rebase, has not landed', async ({
  world,
}) => {
  const [git, armed] = [which.sync('git'), world.path('armed')]
  world.script(
    'git',
    `${git} "$@"; status=$?
    if [[ $* == *--numstat* && $PWD == */under ]] && rm ${armed} 2>/dev/null; then
      ${git} checkout --quiet --detach origin/main
    fi
    exit $status`,
  )
  const engine = await TestEngine.start(world)
  const { task, colleague, fetch } = await teamIn(engine, world)
  const under = await task({}, { title: 'Under' })
  world.commit(under.path, { a: lines(40, { 1: 'mine' }) })
  const over = await task({}, { title: 'Over', base: under.branch ?? '' })
  colleague.push({ a: lines(40, { 30: 'theirs' }) })
  await fetch()
  await taskReaches(engine, under.id, { behind: 1 })
  world.write(armed, '')
  under.write({ a: lines(40, { 1: 'mine' }) })
  await taskReaches(engine, under.id, { behind: undefined })
  under.git('switch', '--quiet', 'muster/under')
  await taskReaches(engine, under.id, { behind: 1 })
  expect(engine.latest(over)?.base).toBe('muster/under')
  expect(await timelineOf(engine, under.id)).not.toContainEqual(expect.stringContaining('have reached'))
  await engine.stop()
})

test('a task that was squashed elsewhere is deleted without a question', async ({ engine, world }) => {
  const { task, colleague, fetch } = await teamIn(engine, world)
  const own = await task({ a: lines(40, { 1: 'mine' }) })
  await own.checkpoint()
  world.commit(own.path, {})
  await engine.call('tasks.push', { id: own.id })
  colleague.squash(own.branch)
  colleague.push({ a: lines(40, { 1: 'later' }) })
  await fetch()
  await taskReaches(engine, own.id, { stage: 'landed' })
  await engine.call('tasks.updateFromBase', { id: own.id })
  await engine.call('tasks.delete', { id: own.id })
  expect((await engine.call('tasks.list', {})).tasks).toEqual([])
})
