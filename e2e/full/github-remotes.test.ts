import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { refreshed, taskWithCommit, taskWithPull } from '../support/github/tasks'
import { status, waitForKey } from '../support/stubs'

test('a missing, signed-out or refused gh is named, and another kind of host is no problem', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const projectId = (await engine.call('projects.add', { path: local })).project.id
  const ask = () => engine.call('github.status', { projectId })
  expect(await ask()).toEqual({})
  github.publish(local, 'example/api', { host: 'forge.example.com', remote: 'other' })
  expect([await ask(), github.requests]).toEqual([{}, []])
  await expect(engine.call('github.list', { projectId })).rejects.toThrow('no remote on GitHub')

  github.signIn('forge.example.com')
  github.outage = { status: 401, message: 'Bad credentials' }
  expect((await ask()).problem).toContain('forge.example.com refused the GitHub CLI’s token')
  github.publish(local)
  github.signIn()
  expect(await ask()).toEqual({
    repository: 'example/api',
    problem: 'The GitHub CLI is not signed in. Run "gh auth login".',
  })

  // A PATH of its own, since the machine may have a gh.
  rmSync(world.path('bin/gh'))
  await engine.stop()
  for (const name of ['git', 'bash', 'env']) world.script(name, `exec /usr/bin/${name} "$@"`)
  world.write('home/.bash_profile', `PATH=${world.bin}`)
  world.env.PATH = world.bin
  const bare = await TestEngine.start(world)
  expect((await bare.call('github.status', { projectId })).problem).toContain('was not found on your PATH')
  await bare.stop()
})

test('an Enterprise repository behind an ssh alias is never asked of github.com', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local, 'example/api', { host: 'code.example.com' })
  world.write('home/.ssh/config', 'Host work\n  HostName code.example.com\n')
  world.git(local, 'remote', 'set-url', 'origin', 'work:example/api.git')
  github.signIn('github.com', 'code.example.com')
  const { id: taskId, projectId } = await taskWithPull(engine, local)
  origin.pull(1).report({ name: 'test', conclusion: 'FAILURE', log: 'It broke.' })
  expect((await engine.call('github.list', { projectId, query: 'fix' })).items).toHaveLength(1)
  expect((await engine.call('github.details', { taskId })).checks).toHaveLength(1)
  expect((await engine.call('github.feedback', { taskId, about: 'failures' })).text).toContain('> It broke.')
  expect((await engine.call('github.merge', { taskId })).task.pull?.state).toBe('merged')
  expect(github.requests.filter((request) => request.startsWith('github.com'))).toEqual([])
})

test('an address is read after git’s rewriting, and a renamed repository is still the same', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  github.publish(local).slugs.unshift('example/renamed')
  world.git(local, 'config', 'url.git@github.com:.insteadOf', 'hub:')
  world.git(local, 'remote', 'set-url', 'origin', 'hub:example/api')
  expect((await taskWithPull(engine, local)).pull?.url).toBe('https://github.com/example/renamed/pull/1')
})

test.for([
  ['a person', false],
  ['an organisation', true],
] as const)(
  'the fork of %s takes the push, and upstream the pull request',
  async ([, isInOrganization], { world, github, engine }) => {
    const local = world.repository()
    const upstream = github.publish(local, 'example/api', { remote: 'upstream' })
    const fork = Object.assign(upstream.fork('ours/api'), { isInOrganization })
    fork.addAsRemote(local, 'origin')
    const task = await taskWithPull(engine, local)
    expect([upstream.pull(1).from.slug, upstream.tip(task.branch ?? '')]).toEqual(['ours/api', undefined])

    // The user's own pull request from there is no stranger's.
    fork.commit('earlier', { 'earlier.txt': 'earlier' })
    upstream.openPull({ branch: 'earlier', from: fork })
    const { task: own } = await engine.call('github.checkOut', { projectId: task.projectId, number: 2 })
    const head = world.commit(own.path, { 'more.txt': 'more' })
    expect((await engine.call('github.push', { taskId: own.id })).task.pull?.head).toBe(head)
  },
)

test('gh’s default repository beats upstream, and an open pull request stays where it is', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const upstream = github.publish(local, 'example/api', { remote: 'upstream' })
  const fork = upstream.fork('user/api')
  fork.addAsRemote(local, 'origin')
  const first = await taskWithPull(engine, local, 'one')
  await github.gh(local, 'repo', 'set-default', 'user/api')
  const second = await taskWithPull(engine, local, 'two')
  expect([first.pull?.url, second.pull?.url]).toEqual([`${upstream.url}/pull/1`, `${fork.url}/pull/1`])
  await engine.call('github.merge', { taskId: first.id })
  expect([upstream.pull(1).state, fork.pull(1).state]).toEqual(['MERGED', 'OPEN'])
})

test('a default repository that no remote leads to gets the pull request', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const upstream = github.publish(local, 'example/api', { remote: 'upstream' })
  upstream.fork('user/api').addAsRemote(local, 'origin')
  world.git(local, 'remote', 'remove', 'upstream')
  world.git(local, 'config', 'remote.origin.gh-resolved', 'example/api')
  upstream.commit('main', { 'theirs.txt': 'theirs' })
  const { pull, projectId } = await taskWithPull(engine, local)
  expect(pull?.url).toBe(`${upstream.url}/pull/1`)
  await expect(engine.call('github.checkOut', { projectId, number: 1 })).rejects.toThrow(
    `git remote add upstream ${upstream.address}`,
  )
})

test('a base is found under its name on GitHub, and one that is not there is named before anything is pushed', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local)
  world.git(local, 'branch', '--track', 'master', 'origin/main')
  world.git(local, 'branch', 'private')
  for (const base of ['origin/main', 'master']) {
    const { id } = await taskWithCommit(engine, local, base.replace('/', '-'), { base })
    expect(await engine.call('github.previewPull', { taskId: id })).toEqual({
      repository: 'example/api',
      base: 'main',
    })
  }
  const { id, branch } = await taskWithCommit(engine, local, 'fix', { base: 'private' })
  await expect(engine.call('github.openPull', { taskId: id, title: 'Fix' })).rejects.toThrow(
    'has no branch private',
  )
  expect(origin.tip(branch ?? '')).toBeUndefined()
})

test('commits that the base once had are still told of after it was rebased and pushed', async ({
  world,
  github,
  engine,
}) => {
  const local = world.repository()
  const origin = github.publish(local)
  world.commit(local, { 'landed.txt': 'landed' }, 'Landed')
  const { id } = await taskWithCommit(engine, local, 'fix')
  origin.commit('main', { 'theirs.txt': 'theirs' })
  world.git(local, 'pull', '--quiet', '--rebase', 'origin', 'main')
  world.git(local, 'push', '--quiet', 'origin', 'main')
  expect((await engine.call('github.previewPull', { taskId: id })).carried?.subjects).toEqual(['Landed'])
})

test('a pull request that an agent opened is found, and none that only has the branch’s name', async ({
  world,
  github,
}) => {
  world.env.MUSTER_GITHUB_POLL_MS = '20'
  const local = world.repository()
  const origin = github.publish(local)
  const engine = await TestEngine.start(world)
  const task = await taskWithCommit(engine, local, 'fix')
  const branch = task.branch ?? ''
  for (const from of [origin.fork('stranger/api'), origin]) {
    from.commit(branch, { 'theirs.txt': from.slug })
    origin.openPull({ branch, from })
  }
  expect(await refreshed(engine, task)).toBeUndefined()

  origin.pull(2).close()
  world.git(task.path, 'push', '--quiet', '--force', 'origin', 'HEAD')
  origin.openPull({ branch })
  const turn = `${status('state=working')} ${waitForKey} ${status('state=idle')} sleep 600`
  const agent = await engine.run(turn, { taskId: task.id })
  await engine.reaches(agent, { state: 'busy' })
  await engine.type(agent, 'x')
  await expect.poll(() => engine.latest(task)?.pull?.number).toBe(3)
  await engine.stop()
})
