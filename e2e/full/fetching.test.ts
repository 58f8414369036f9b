import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect, onTestFinished } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { teamIn } from '../support/team'
import { until } from '../support/until'
import { taskReaches } from '../support/work'

test('twenty starts share one fetch, and all get the newest', async ({ engine, world }) => {
  const { git, colleague, projectId } = await teamIn(engine, world)
  const newest = colleague.push({ theirs: 't' })
  git('config', 'remote.origin.uploadpack', world.script('serve', 'echo >> ~/fetches; git upload-pack "$@"'))
  const start = () => engine.call('tasks.start', { projectId, prompt: 'Go', command: ['true'] })
  for (const { task } of await Promise.all(Array.from({ length: 20 }, start))) {
    await until(() => engine.latest(task)?.lifecycle.state === 'active')
    expect(engine.latest(task).warnings).toEqual([])
    expect([world.git(task.path, 'rev-parse', 'HEAD'), world.read(`${task.path}/theirs`)]).toEqual([
      newest,
      't',
    ])
  }
  // The other is the engine's own, a moment after its start. Each may meet a half-made worktree three times.
  expect(world.read('home/fetches').length).toBeLessThanOrEqual(2 * 4)
})

test('a start gets the newest although its fetch meets a worktree that is being added', async ({
  engine,
  world,
}) => {
  const { git, colleague, task, repository } = await teamIn(engine, world)
  git('worktree', 'add', '--quiet', '--detach', world.path('other'))
  const head = `${repository}/.git/worktrees/other/HEAD`
  const whole = world.read(head).trim()
  const newest = colleague.push({ theirs: 't' })
  // The first fetch finds the HEAD that `git worktree add` begins with.
  const serve = `if mkdir ~/first 2>/dev/null; then echo ${'0'.repeat(40)}; else echo ${whole}; fi > ${head}`
  git('config', 'remote.origin.uploadpack', world.script('serve', `${serve}; git upload-pack "$@"`))
  const started = await task()
  expect([started.warnings, started.git('rev-parse', 'HEAD')]).toEqual([[], newest])
})

test('a remote that hangs holds up no start, is said to be slow, and leaves nothing running', async ({
  world,
}) => {
  const engine = await TestEngine.start(world)
  const { git, task, fetch, colleague } = await teamIn(engine, world)
  git('config', 'remote.origin.uploadpack', 'sleep 7003; :')
  expect((await task()).warnings).toEqual([
    'It starts from main as last fetched. The remote is slow to answer.',
  ])
  git('config', '--unset', 'remote.origin.uploadpack')
  colleague.push({ theirs: 't' })
  expect(await fetch()).toEqual({ name: 'origin/main', ahead: 0, behind: 1, fetchedAt: expect.any(Number) })
  await until(() => !world.pidOf('sleep 7003'))

  git('config', 'remote.origin.uploadpack', 'sleep 7003; :')
  void fetch().catch(() => undefined)
  await until(() => world.pidOf('sleep 7003'))
  await engine.stop()
  expect(world.pidOf('sleep 7003')).toBeUndefined()
})

test('a remote that wants a password gets no prompt, and a task still starts and lands', async ({
  engine,
  world,
}) => {
  const server = createServer((_, response) => response.writeHead(401, { 'WWW-Authenticate': 'Basic' }).end())
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  const { git, task, fetch } = await teamIn(engine, world)
  git('remote', 'set-url', 'origin', `http://127.0.0.1:${(server.address() as AddressInfo).port}/api`)
  git('config', 'core.askPass', world.script('ask', 'touch ~/asked; echo asked > ~/asked'))
  const own = await task({ mine: 'mine' })
  expect(own.warnings).toEqual([
    expect.stringMatching(/origin could not be fetched: could not read Username/),
  ])
  expect((await own.land()).landed).toBe(true)
  expect(await fetch()).toMatchObject({ ahead: 1, problem: expect.stringMatching(/could not be fetched/) })
  expect(world.read('home/asked')).toBe('')
})

test('with "fetch" off only the user fetches, and with it on a live task is kept up with', async ({
  world,
}) => {
  world.env.MUSTER_FETCH_EVERY_MS = '300'
  world.settings({ fetch: false })
  const engine = await TestEngine.start(world)
  const { task, colleague, fetch } = await teamIn(engine, world)
  colleague.push({ one: '1' })
  const own = await task()
  expect([own.read('one'), (await fetch())?.behind]).toEqual(['', 1])
  await engine.call('settings.update', { values: { fetch: true } })
  colleague.push({ two: '2' })
  await taskReaches(engine, own.id, { behind: 2 })
  await engine.stop()
})

test.for([['--depth=1'], ['--single-branch'], ['--bare'], ['--origin=elsewhere']])(
  'a clone with %s starts from the newest, pushes twice, and lands with a push',
  async ([flag = ''], { engine, world }) => {
    const { origin, colleague, onOrigin } = await teamIn(engine, world)
    colleague.push({ one: '1' })
    const clone = world.path('home/clone')
    world.git(world.root, 'clone', '--quiet', flag, `file://${origin}`, clone)
    const newest = colleague.push({ two: '2' })
    const { id, path, branch } = await engine.task(clone)
    expect(world.git(path, 'rev-parse', 'HEAD')).toBe(newest)
    world.commit(path, { mine: 'mine' })
    await engine.call('tasks.push', { id })
    world.git(path, 'commit', '--quiet', '--amend', '--message=Amended')
    await engine.call('tasks.push', { id })
    expect(onOrigin('log', '-1', '--format=%s', branch ?? '')).toBe('Amended')

    const theirs = colleague.push({ theirs: 't' }, branch ?? '')
    world.commit(path, { mine: 'more' })
    await expect(engine.call('tasks.push', { id })).rejects.toThrow(
      /has 1 commit that .* lacks.*git pull --rebase/,
    )
    expect(onOrigin('rev-parse', branch ?? '')).toBe(theirs)
    const { commit } = await engine.call('tasks.land', { id, push: true })
    expect(onOrigin('rev-parse', 'main', 'main^')).toBe(`${commit}\n${newest}`)
  },
)

test('a fork starts from upstream, and pushes to origin unless told otherwise', async ({ engine, world }) => {
  const { origin, colleague, git, task, fetch, onOrigin } = await teamIn(engine, world)
  const fork = world.path('fork.git')
  world.git(world.root, 'clone', '--quiet', '--bare', origin, fork)
  git('remote', 'set-url', 'origin', fork)
  git('remote', 'add', 'upstream', origin)
  const newest = colleague.push({ theirs: 't' })
  const own = await task({ mine: 'mine' })
  expect([own.git('rev-parse', 'HEAD'), await fetch()]).toMatchObject([
    newest,
    { name: 'upstream/main', behind: 1 },
  ])
  const { commit } = await own.land({ push: true })
  expect([world.git(fork, 'rev-parse', 'main'), onOrigin('rev-parse', 'main')]).toEqual([commit, newest])
  own.write({ mine: 'more' })
  await expect(own.land({ remote: 'nowhere' })).rejects.toThrow('Choose from origin, upstream')
  expect((await own.land({ remote: 'upstream' })).commit).toBe(onOrigin('rev-parse', 'main'))
})

test('without a remote there is nothing to fetch, and a push says why not', async ({ engine, world }) => {
  const { id, projectId, warnings } = await engine.task(world.repository())
  expect([warnings, (await engine.call('projects.fetch', { id: projectId })).project.upstream]).toEqual([
    [],
    undefined,
  ])
  await expect(engine.call('tasks.push', { id })).rejects.toThrow('has no remote')
  await expect(engine.call('projects.push', { id: projectId })).rejects.toThrow('has no remote')
})

test('a default branch that the remote no longer has is not said to be up to date', async ({
  engine,
  world,
}) => {
  const { task, onOrigin, fetch } = await teamIn(engine, world)
  onOrigin('branch', '--move', 'main', 'trunk')
  expect((await fetch())?.problem).toMatch(/origin no longer has main/)
  expect((await task()).warnings).toEqual([expect.stringMatching(/origin no longer has main/)])
})

test('a fetch of the user’s own at the same moment fails no landing', async ({ engine, world }) => {
  const { task, colleague, git, repository, onOrigin } = await teamIn(engine, world)
  const own = await task({ mine: 'mine' })
  const theirs = colleague.push({ theirs: 'theirs' })
  const hook = world.script(
    'fetch-too',
    `mkdir ${world.path('once')} && env -u GIT_DIR git -C ${repository} fetch --quiet </dev/null >&2; exec "$@"`,
  )
  git('config', '--global', 'uploadpack.packObjectsHook', hook)
  await engine.call('settings.update', { values: { fetch: false } })
  expect(await own.land({ push: true })).toMatchObject({ landed: true })
  expect(onOrigin('rev-parse', 'main^')).toBe(theirs)
})
