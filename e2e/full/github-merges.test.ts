import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { refreshed, taskWithCommit, taskWithPull } from '../support/github/tasks'
import { taskReaches, timelineOf } from '../support/work'

test.for([
  ['squash', ['fix (#1)', 'Their change']],
  ['rebase', ['Add more', 'Add fix', 'Their change']],
  ['merge', ['fix (#1)', 'Their change']],
] as const)(
  'after a %s, the task knows what was merged and where it went',
  async ([strategy, subjects], { world, github, engine }) => {
    const local = world.repository()
    const origin = github.publish(local)
    const { id: taskId, path } = await taskWithPull(engine, local)
    const head = world.commit(path, { more: 'more\n' }, 'Add more')
    await engine.call('github.push', { taskId })
    origin.commit('main', { theirs: 'theirs\n' })
    const { pull } = (await engine.call('github.merge', { taskId, strategy })).task
    expect(pull).toMatchObject({ state: 'merged', head, base: 'main', mergeCommit: origin.tip('main') })
    expect(origin.git('log', '--first-parent', '--format=%s', 'main').split('\n')).toEqual([
      ...subjects,
      'Change',
    ])
    expect(origin.git('rev-list', 'main').includes(head)).toBe(strategy === 'merge')
    await expect(engine.call('github.merge', { taskId })).rejects.toThrow('already merged')
  },
)

test('a merge is fetched at once: the task has landed, and the one on it moves to main', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local)
  const under = await taskWithPull(engine, local)
  const over = await engine.task(local, { base: under.branch ?? '' })
  world.commit(over.path, { fix: 'a better fix\n' })
  await engine.call('github.merge', { taskId: under.id, strategy: 'squash' })
  await taskReaches(engine, under.id, { stage: 'landed' })
  await taskReaches(engine, over.id, { base: 'main', followsOnce: undefined })
  expect(world.git(over.path, 'rev-parse', 'HEAD^')).toBe(origin.tip('main'))
})

test('what was not pushed before a merge is all that is left to land', async ({ world, github, engine }) => {
  const local = world.repository()
  github.publish(local)
  const { id, path } = await taskWithPull(engine, local)
  await engine.call('settings.update', { values: { fetch: false } })
  await engine.call('github.merge', { taskId: id, strategy: 'squash' })
  world.commit(path, { fix: 'a better fix\n' })
  await engine.call('settings.update', { values: { fetch: true } })
  expect(await engine.call('tasks.land', { id })).toMatchObject({ landed: true })
  expect(world.read(`${local}/fix`)).toBe('a better fix\n')
})

test('a commit that nobody was shown is not merged, and one that GitHub rebased is not unpushed', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local)
  const { id: taskId, branch, pull } = await taskWithPull(engine, local)
  origin.commit('main', { theirs: 'theirs\n' })
  origin.git('update-ref', `refs/heads/${branch}`, 'main')
  const head = origin.commit(branch ?? '', { fix: 'fix\n' }, 'Add fix')
  for (const shown of [undefined, pull?.head])
    await expect(engine.call('github.merge', { taskId, head: shown })).rejects.toThrow('new commits since')
  expect((await engine.call('github.merge', { taskId, head })).task.pull?.state).toBe('merged')
})

test('each of a protected branch’s refusals is shown and named', async ({ world, github, engine }) => {
  const local = world.repository()
  const origin = github.publish(local)
  origin.protect('main', { checks: ['test'], needsApproval: true, mustBeUpToDate: true })
  origin.methods = ['REBASE']
  const task = await taskWithPull(engine, local)
  const [taskId, pull] = [task.id, origin.pull(1)]
  const merge = (strategy: 'squash' | 'rebase' = 'rebase') =>
    engine.call('github.merge', { taskId, strategy })
  expect(task.pull).toMatchObject({ obstacle: 'blocked', review: 'required' })
  await expect(merge()).rejects.toThrow(/is not mergeable: the base branch policy prohibits the merge\.$/)

  origin.commit('main', { theirs: 'theirs\n' })
  expect(await refreshed(engine, task)).toMatchObject({ obstacle: 'behind' })
  await expect(merge()).rejects.toThrow('not up to date')
  origin.commit('main', { fix: 'another\n' })
  expect(await refreshed(engine, task)).toMatchObject({ hasConflicts: true })
  await expect(merge()).rejects.toThrow(/cannot be cleanly created\.$/)

  world.git(task.path, 'pull', '--quiet', '--rebase', '--strategy-option=theirs', 'origin', 'main')
  await engine.call('github.push', { taskId })
  pull.report({ name: 'test', conclusion: 'SUCCESS' })
  pull.reviews.push({ author: 'reviewer', body: '', state: 'APPROVED' })
  expect((await engine.call('github.previewMerge', { taskId })).strategies).toEqual(['rebase'])
  await expect(merge('squash')).rejects.toThrow('Squash merges are not allowed')
  expect((await merge()).task.pull?.state).toBe('merged')

  const direct = await taskWithCommit(engine, local, 'direct')
  origin.protect(direct.branch ?? '')
  await expect(engine.call('github.push', { taskId: direct.id })).rejects.toThrow('Protected branch')
})

test('a pull request in a merge queue is not merged until the queue has merged it', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local)
  origin.protect('main', { checks: ['test'], queue: 'SQUASH' })
  const task = await taskWithPull(engine, local)
  const [taskId, pull] = [task.id, origin.pull(1)]
  const merge = async () => (await engine.call('github.merge', { taskId })).task.pull
  expect((await engine.call('github.previewMerge', { taskId })).hasQueue).toBe(true)
  expect(await merge()).toMatchObject({ state: 'open', merging: 'automatic' })
  pull.report({ name: 'test', conclusion: 'SUCCESS' })
  expect(await refreshed(engine, task)).toMatchObject({ state: 'open', merging: 'queued' })

  pull.isAutomatic = false
  expect(await refreshed(engine, task)).not.toHaveProperty('merging')
  expect(String(await timelineOf(engine, taskId))).toContain('has left the merge queue without being merged')
  expect(await merge()).toMatchObject({ state: 'open', merging: 'queued' })
  const mergeCommit = pull.merge()
  expect(await refreshed(engine, task)).toMatchObject({ state: 'merged', mergeCommit })
})

test('checks beyond the first hundred count, and resolved or unsent comments do not', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local)
  const task = await taskWithPull(engine, local)
  const pull = origin.pull(1)
  const feedback = async (about: 'failures' | 'comments') =>
    (await engine.call('github.feedback', { taskId: task.id, about })).text
  for (let shard = 0; shard < 100; shard++) pull.report({ name: `shard ${shard}`, conclusion: 'SUCCESS' })
  pull.report(
    { name: 'deploy', conclusion: 'FAILURE', isStatus: true },
    { name: 'expired', conclusion: 'FAILURE' },
  )
  expect(await refreshed(engine, task)).toMatchObject({ checks: 'failing' })
  expect(await feedback('failures')).toMatch(/\n\ndeploy\n\nexpired \S+\nIts log could not be read.*404/)

  pull.reviews.push(
    { author: null, body: 'Not yet.', state: 'CHANGES_REQUESTED' },
    { author: 'user', body: 'A draft.', state: 'PENDING' },
  )
  pull.threads.push(
    { path: 'fix', line: 1, comments: [{ author: 'reviewer', body: 'Rename this.' }] },
    { path: 'fix', isResolved: true, comments: [{ author: 'reviewer', body: 'Settled.' }] },
  )
  expect(await feedback('comments')).toMatch(/:\n\nghost:\n> Not yet.\n\nreviewer on fix:1:\n> Rename this.$/)
})

test('a pull request that is gone does not hide the others', async ({ world, github, engine }) => {
  const local = world.repository()
  const origin = github.publish(local)
  const [kept, gone] = [await taskWithPull(engine, local, 'one'), await taskWithPull(engine, local, 'two')]
  origin.pulls.pop()
  origin.pull(1).isDraft = true
  expect(await refreshed(engine, kept)).toMatchObject({ state: 'draft' })
  expect((await refreshed(engine, gone))?.problem).toBe('example/api has no pull request #2.')
})

test('a pull request is refused over a new file, also where git’s status hides those', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  github.publish(local)
  world.git(local, 'config', 'status.showUntrackedFiles', 'no')
  const { id: taskId, path } = await taskWithCommit(engine, local, 'fix')
  world.write(`${path}/needed.txt`, '')
  await expect(engine.call('github.openPull', { taskId, title: 'Fix' })).rejects.toThrow('uncommitted')
})

test('a restored task’s pull request is followed again', async ({ world, github }) => {
  world.env.MUSTER_GITHUB_POLL_MS = '20'
  const local = world.repository()
  const origin = github.publish(local)
  const first = await TestEngine.start(world)
  const task = await taskWithPull(first, local)
  await first.call('tasks.archive', { id: task.id })
  await first.stop()
  origin.pull(1).merge('SQUASH')
  const engine = await TestEngine.start(world)
  await engine.call('tasks.restore', { id: task.id })
  await expect.poll(() => engine.latest(task)?.pull?.state).toBe('merged')
  await engine.stop()
})
