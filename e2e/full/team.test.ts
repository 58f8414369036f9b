import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { killAtEveryStep } from '../support/crashes'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines } from '../support/projects'
import { teamIn } from '../support/team'
import { until } from '../support/until'
import { taskReaches } from '../support/work'

test.for(['behind', 'diverged'])(
  'a colleague’s conflict shows before the landing, on a base that is %s',
  async (kind, { engine, world }) => {
    const { task, colleague, fetch, conflicts, git, repository, onOrigin } = await teamIn(engine, world)
    if (kind === 'diverged') world.commit(repository, { unpushed: 'u' })
    const own = await task({ a: lines(40, { 1: 'mine' }) })
    colleague.push({ a: lines(40, { 1: 'theirs' }) })
    const before = git('rev-parse', 'main')
    await fetch()
    await expect.poll(conflicts).toMatchObject([{ taskIds: [own.id], base: 'origin/main', paths: ['a'] }])
    expect(await own.land()).toMatchObject({ landed: false, output: 'a' })
    expect(git('rev-parse', 'main')).toBe(before)

    own.git('commit', '--quiet', '--all', '--message=Mine')
    expect(() => own.git('merge', 'origin/main')).toThrow()
    world.commit(own.path, { a: lines(40, { 1: 'both' }) })
    expect(await own.changed()).toEqual(['a'])
    expect((await own.land()).landed).toBe(true)
    expect(git('show', '--format=', '--name-only')).toBe('a')
    git('push', '--quiet')
    expect(onOrigin('show', 'main:a')).toContain('both')
  },
)

test('a base that has diverged says so, lands without a merge, and is merged by Update', async ({
  engine,
  world,
}) => {
  const { task, colleague, git, repository, projectId: id, onOrigin } = await teamIn(engine, world)
  const unpushed = world.commit(repository, { unpushed: 'u' })
  const theirs = colleague.push({ theirs: 't' })
  const own = await task({ mine: 'mine' })
  expect(own.warnings).toEqual([
    'main and origin/main have diverged. It starts from main, without 1 commit of origin/main.',
  ])
  await own.land()
  expect(git('rev-parse', 'main^@')).toBe(unpushed)
  await expect(engine.call('projects.push', { id })).rejects.toThrow(
    /has 1 commit that main lacks.*Update main/,
  )
  expect(onOrigin('rev-parse', 'main')).toBe(theirs)
  expect((await engine.call('projects.updateBase', { id })).project.upstream).toMatchObject({
    ahead: 3,
    behind: 0,
  })
  expect([git('status', '--short'), world.read(`${repository}/theirs`)]).toEqual(['', 't'])

  await engine.call('projects.push', { id })
  colleague.push({ a: 'theirs' })
  world.write(`${repository}/a`, 'the user’s edit')
  await expect(engine.call('projects.updateBase', { id })).rejects.toThrow(/in the way.*: a/)
  const tip = world.commit(repository, {})
  await expect(engine.call('projects.updateBase', { id })).rejects.toThrow(/diverged, and conflict in a/)
  expect(git('rev-parse', 'main')).toBe(tip)
})

test('a push that the remote refuses lands nothing, and says all that it said', async ({ engine, world }) => {
  const { task, git, origin } = await teamIn(engine, world)
  world.write(`${origin}/hooks/pre-receive`, '#!/bin/sh\necho main is protected; exit 1', 0o755)
  const [own, before] = [await task({ mine: 'mine' }), git('rev-parse', 'main')]
  expect(await own.land({ push: true })).toMatchObject({
    landed: false,
    reason: expect.stringMatching(/Nothing was landed.*main is protected/),
    output: expect.stringContaining('pre-receive hook declined'),
  })
  expect([git('rev-parse', 'main'), git('status', '--short'), await own.changed()]).toEqual([
    before,
    '',
    ['mine'],
  ])
})

test('what a remote drops by force does not become the task’s', async ({ engine, world }) => {
  const { task, colleague, git } = await teamIn(engine, world)
  colleague.push({ leaked: 'key' })
  const own = await task({ mine: 'mine' })
  colleague.git('push', '--quiet', '--force', 'origin', 'HEAD^:main')
  expect((await own.land()).landed).toBe(true)
  expect(git('ls-tree', '--name-only', 'main')).toBe('a\nmine')
})

test('a conflict in an update changes nothing, and goes to the agent', async ({ world, model }) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const { task, colleague } = await teamIn(engine, world)
  const own = await task({ a: lines(40, { 1: 'mine' }) })
  colleague.push({ a: lines(40, { 1: 'theirs' }) })
  const update = () => engine.call('tasks.updateFromBase', { id: own.id })
  await expect(update()).rejects.toThrow(/conflicts with origin\/main in a.*git rebase origin\/main/)
  const id = await engine.session({ taskId: own.id, provider: 'stub', mode: 'chat' })
  await engine.reaches(id, { state: 'idle' })
  expect((await update()).conflict).toMatchObject({ paths: ['a'], sessionId: id })
  expect(JSON.stringify(await engine.items(id))).toContain('`git rebase origin/main`')
  expect(own.read('a')).toBe(lines(40, { 1: 'mine' }))
  await engine.stop()
})

test('an update merges into a branch that Muster did not make, and a rewind keeps what it brought', async ({
  engine,
  world,
}) => {
  const { task, colleague, git, rewind } = await teamIn(engine, world)
  git('branch', 'theirs')
  const own = await task({}, { branch: 'theirs' })
  const head = world.commit(own.path, { mine: 'one' })
  const checkpoint = await own.checkpoint()
  own.write({ mine: 'two' })
  const theirs = colleague.push({ theirs: 't' })
  await engine.call('tasks.updateFromBase', { id: own.id })
  expect(own.git('rev-parse', 'HEAD^@')).toBe(`${head}\n${theirs}`)
  await rewind(checkpoint)
  expect([own.read('mine'), own.read('theirs'), await own.changed()]).toEqual(['one', 't', ['mine']])
})

test('a changed base takes only the task’s own commits along', async ({ engine, world }) => {
  const { task, git, repository } = await teamIn(engine, world)
  git('branch', 'release')
  world.commit(repository, { unreleased: 'u' })
  const own = await task()
  world.commit(own.path, { fix: 'fix' })
  const change = (base: string) => engine.call('tasks.update', { id: own.id, base })
  await expect(change('nowhere')).rejects.toMatchObject({ kind: 'not_found' })
  await expect(change(own.branch ?? '')).rejects.toMatchObject({ kind: 'invalid' })
  await change('release')
  expect(await own.changed()).toEqual(['fix'])
  await taskReaches(engine, own.id, { followsOnce: undefined })
  expect([own.git('rev-parse', 'HEAD^'), own.read('unreleased')]).toEqual([git('rev-parse', 'release'), ''])

  await change('origin/main')
  await taskReaches(engine, own.id, { cannotLand: /not a local branch/, stage: 'review' })
  await change('release')
  await taskReaches(engine, own.id, { cannotLand: undefined })
  await own.land()
  expect(git('ls-tree', '--name-only', 'release')).toBe('a\nfix')
})

test.for(['squash', 'rebase'])(
  'a %s elsewhere counts as landed, even after the same line has changed again',
  async (way, { engine, world }) => {
    const { task, colleague, fetch, conflicts, git } = await teamIn(engine, world)
    const own = await task()
    world.commit(own.path, { a: lines(40, { 1: 'mine' }) })
    world.commit(own.path, { b: 'mine' })
    await engine.call('tasks.push', { id: own.id })
    colleague.push({ a: lines(40, { 30: 'before' }) })
    if (way === 'squash') colleague.squash(own.branch)
    else colleague.git('cherry-pick', `main..origin/${own.branch}`)
    if (way === 'rebase') colleague.git('push', '--quiet', 'origin', 'main', `:${own.branch}`)
    colleague.push({ a: lines(40, { 1: 'after', 30: 'before' }) })
    git('update-ref', '-d', `refs/remotes/origin/${own.branch}`)
    await fetch()
    await taskReaches(engine, own.id, { stage: 'landed', reason: 'Its changes are in origin/main.' })
    expect([await conflicts(), await engine.call('tasks.inspect', { id: own.id })]).toMatchObject([
      [],
      { ownCommits: 0, losses: [] },
    ])

    own.write({ b: 'more' })
    await taskReaches(engine, own.id, { stage: 'review' })
    expect([await own.changed(), (await own.land()).landed]).toEqual([['b'], true])
    expect(git('show', 'main:a')).toContain('after')
  },
)

test(
  'a kill at any step of an update leaves the task wholly before it or after',
  { timeout: 900_000 },
  async ({ world }) => {
    const first = await TestEngine.start(world)
    const { task, repository, git } = await teamIn(first, world)
    const own = await task()
    world.commit(own.path, { mine: 'mine' })
    own.write({ draft: 'draft' })
    let round = 0
    world.commit(repository, { a: String(round) })
    await first.stop()
    await killAtEveryStep(
      world,
      (engine) => engine.call('tasks.updateFromBase', { id: own.id }),
      async () => {
        const isUpdated = own.git('rev-parse', 'HEAD^') === git('rev-parse', 'main')
        expect([own.git('status', '--short', '--ignored'), own.read('a') === String(round)]).toEqual([
          '?? draft',
          isUpdated,
        ])
        if (isUpdated) world.commit(repository, { a: String(++round) })
      },
      7,
    )
    expect(round).toBeGreaterThan(0)
  },
)

test('a kill just after a landing’s push has gone through ends as landed, once', async ({ world }) => {
  const first = await TestEngine.start(world)
  const { task, origin, onOrigin } = await teamIn(first, world)
  const own = await task({ mine: 'mine' })
  world.write(`${origin}/hooks/post-receive`, '#!/bin/sh\nrm "$0"; sleep 7004', 0o755)
  void own.land({ push: true }).catch(() => undefined)
  await until(() => world.pidOf('sleep 7004'))
  await first.kill()
  const engine = await TestEngine.start(world)
  const { landing } = await taskReaches(engine, own.id, { stage: 'landed' })
  expect([landing, onOrigin('rev-list', '--count', 'main')]).toMatchObject([
    { state: 'landed', commit: onOrigin('rev-parse', 'main') },
    '2',
  ])
  await engine.stop()
})

test('a task that had no need to move to its new base is not moved later', async ({ engine, world }) => {
  const { task, git } = await teamIn(engine, world)
  git('branch', 'release')
  const { id } = await task({ mine: 'mine' })
  expect((await engine.call('tasks.update', { id, base: 'release' })).task.followsOnce).toBe(true)
  await taskReaches(engine, id, { base: 'release', followsOnce: undefined })
})

test('a base that is named from HEAD stays the commit that it was', async ({ engine, world }) => {
  const { task, repository } = await teamIn(engine, world)
  for (const name of ['second', 'third']) world.commit(repository, { [name]: name })
  const own = await task({ mine: 'mine' }, { base: 'HEAD~1' })
  expect(await own.changed()).toEqual(['mine'])
  await expect(engine.call('tasks.update', { id: own.id, base: '@' })).rejects.toThrow('no branch')
})

test('a new task takes no name that a remote still has', async ({ engine, world }) => {
  const { task } = await teamIn(engine, world)
  const branches = []
  for (const round of ['first', 'second']) {
    const own = await task({}, { title: 'Update the packages' })
    world.commit(own.path, { round })
    branches.push((await engine.call('tasks.push', { id: own.id })).task.branch)
    await engine.call('tasks.delete', { id: own.id, deleteBranch: true, force: true })
  }
  expect(branches).toEqual(['muster/update-the-packages', 'muster/update-the-packages-2'])
})
