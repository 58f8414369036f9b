import { expect } from 'vitest'
import { NOTE_FILES } from '../support/command-lines'
import { test } from '../support/fixtures'
import { lines } from '../support/projects'
import { teamIn } from '../support/team'
import { taskReaches } from '../support/work'

test('a task starts from the newest, holds only its own work, and lands on a base that is brought up to date', async ({
  engine,
  world,
}) => {
  const { task, colleague, git, fetch, onOrigin, projectId } = await teamIn(engine, world)
  const first = colleague.push({ one: '1' })
  const own = await task()
  expect([own.git('rev-parse', 'HEAD'), own.warnings]).toEqual([first, []])
  world.commit(own.path, { mine: 'mine' })
  colleague.push({ two: '2' })
  expect(await fetch()).toMatchObject({ name: 'origin/main', ahead: 0, behind: 2 })
  await taskReaches(engine, own.id, { behind: 1 })
  own.git('rebase', '--quiet', 'origin/main')
  expect(await own.changed()).toEqual(['mine'])

  const third = colleague.push({ three: '3' })
  expect(await own.land()).toMatchObject({ landed: true, note: 'main was brought up to origin/main first.' })
  expect([
    git('rev-parse', 'main^'),
    git('show', '--format=', '--name-only'),
    git('status', '--short'),
  ]).toEqual([third, 'mine', ''])
  expect(onOrigin('rev-parse', 'main')).toBe(third)
  expect((await engine.call('projects.push', { id: projectId })).project.upstream).toMatchObject({
    ahead: 0,
    behind: 0,
  })
  expect(onOrigin('rev-parse', 'main')).toBe(git('rev-parse', 'main'))
})

test('a landing that pushes combines and checks again when the remote moves', async ({ engine, world }) => {
  const { task, colleague, git, onOrigin } = await teamIn(engine, world, {
    'muster.json': JSON.stringify({
      check: `${NOTE_FILES}; git -C $HOME/../colleague push -q; exit 0`,
    }),
  })
  const own = await task({ mine: 'mine' })
  const theirs = world.commit(world.path('colleague'), { theirs: 'theirs' })
  const { commit } = await own.land({ push: true })
  expect(world.read('home/checked')).toBe('mine muster.json\nmine muster.json theirs\n')
  expect([onOrigin('rev-parse', 'main', 'main^'), git('rev-parse', 'main')]).toEqual([
    `${commit}\n${theirs}`,
    commit,
  ])
  colleague.git('pull', '--quiet', '--ff-only')
})

test('an update carries commits, staged and unstaged work, and is undone exactly', async ({
  engine,
  world,
}) => {
  const { task, colleague, undo } = await teamIn(engine, world, { a: lines(40), '.gitignore': '.env' })
  const own = await task()
  const head = world.commit(own.path, { a: lines(40, { 1: 'committed' }) }, 'Mine')
  own.write({ staged: 'one' })
  own.git('add', 'staged')
  own.write({ staged: 'two', a: lines(40, { 1: 'committed', 10: 'edited' }), new: 'new', '.env': 'secret' })
  const state = () => [own.git('status', '--short', '--ignored'), own.git('show', ':staged')]
  const before = state()
  const theirs = colleague.push({ a: lines(40, { 30: 'theirs' }), theirs: 't' })

  const updated = await engine.call('tasks.updateFromBase', { id: own.id })
  expect([updated.task.behind, state(), own.git('log', '-1', '--format=%s %P'), own.read('a')]).toEqual([
    undefined,
    before,
    `Mine ${theirs}`,
    lines(40, { 1: 'committed', 10: 'edited', 30: 'theirs' }),
  ])
  expect(await own.changed()).toEqual(['a', 'new', 'staged'])
  expect((await engine.call('tasks.updateFromBase', { id: own.id })).undo).toBeUndefined()

  own.write({ a: own.read('a').replace('line 20', 'later') })
  await undo({ undo: updated.undo ?? '' })
  expect([own.git('rev-parse', 'HEAD'), state(), own.read('a'), own.read('theirs')]).toEqual([
    head,
    before,
    lines(40, { 1: 'committed', 10: 'edited', 20: 'later' }),
    '',
  ])
})

test('a task on another lands on main once that one has landed and been archived', async ({
  engine,
  world,
}) => {
  const { task, git } = await teamIn(engine, world)
  const under = await task()
  world.commit(under.path, { a: lines(40, { 1: 'under' }) })
  under.write({ draft: 'draft' })
  const over = await task({}, { base: under.branch ?? '' })
  expect(over).toMatchObject({ onTaskId: under.id, warnings: [expect.stringMatching(/uncommitted work/)] })
  world.commit(over.path, { a: lines(40, { 1: 'under and over' }) })
  await under.land()
  await engine.call('tasks.archive', { id: under.id })
  const moved = await taskReaches(engine, over.id, {
    base: 'main',
    onTaskId: undefined,
    followsOnce: undefined,
  })
  expect(moved.warnings).toEqual([])
  expect([over.git('rev-parse', 'HEAD^'), over.read('draft')]).toEqual([git('rev-parse', 'main'), 'draft'])
  expect((await over.land()).landed).toBe(true)
  expect(git('show', 'main:a')).toContain('under and over')
})
