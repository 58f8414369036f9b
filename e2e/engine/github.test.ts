import { existsSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { checkRun, installGitHub } from '../support/gh'
import { issueToMerge } from '../support/github-flow'

test('an issue becomes a pull request, whose failures and comments come back, and which merges', async ({
  world,
}) => {
  expect((await issueToMerge(world)).filter(([, verb]) => verb === 'create')).toHaveLength(1)
})

test('a missing or signed-out gh is named, and a project without GitHub asks nothing', async ({
  engine,
  world,
}) => {
  const repository = world.repository()
  const { projectId } = await engine.task(repository)
  const status = () => engine.call('github.status', { projectId })
  expect(await status()).toEqual({})
  installGitHub(world, repository).change((state) => (state.isSignedOut = true))
  expect((await status()).problem).toBe('The GitHub CLI is not signed in. Run "gh auth login".')
  // A PATH of its own, since the machine may have a real gh.
  rmSync(world.path('bin/gh'))
  await engine.stop()
  for (const name of ['git', 'bash', 'env']) world.script(name, `exec /usr/bin/${name} "$@"`)
  world.write('home/.bash_profile', `PATH=${world.bin}`)
  world.env.PATH = world.bin
  const bare = await TestEngine.start(world)
  expect((await bare.call('github.status', { projectId })).problem).toContain('was not found on your PATH')
  await bare.stop()
})

test('one call follows all of a project’s pull requests, marks them when it fails, and stops when they close', async ({
  world,
}) => {
  world.env.MUSTER_GITHUB_POLL_MS = '20'
  const repository = world.repository()
  const github = installGitHub(world, repository)
  const engine = await TestEngine.start(world)
  const tasks = [await engine.task(repository), await engine.task(repository)]
  for (const { id, path } of tasks) {
    world.commit(path, { [id]: 'x' })
    await engine.call('github.openPull', { taskId: id, title: 'Change' })
  }
  const pulls = () => tasks.map((task) => engine.latest(task)?.pull)
  const start = github.calls().length
  github.change((state) =>
    state.pulls.forEach((pull: any) => (pull.statusCheckRollup = [checkRun('test', 'SUCCESS')])),
  )
  await expect.poll(pulls).toMatchObject([{ checks: 'passing' }, { checks: 'passing' }])
  expect(
    new Set(
      github
        .calls()
        .slice(start)
        .map(([, verb]) => verb),
    ),
  ).toEqual(new Set(['list']))

  github.change((state) => (state.failure = 'API rate limit exceeded'))
  await expect.poll(() => pulls()[1]?.problem).toContain('rate limit')
  github.change((state) => {
    state.failure = undefined
    state.pulls.forEach((pull: any) => (pull.state = 'CLOSED'))
  })
  await expect.poll(pulls).toMatchObject([{ state: 'closed' }, { state: 'closed' }])
  expect(pulls()[1]?.problem).toBeUndefined()
  await engine.stop()
})

test('a task on a pull request gets its branch, and one from a fork runs no set-up', async ({
  engine,
  world,
}) => {
  const repository = world.repository('api', { 'muster.json': '{"setup": "touch ran"}' })
  const github = installGitHub(world, repository)
  const other = world.path('other')
  world.git(world.root, 'clone', '--quiet', github.remote, other)
  world.commit(other, { 'theirs.txt': 'theirs' })
  world.git(other, 'push', '--quiet', 'origin', 'HEAD:refs/heads/feature', 'HEAD:refs/pull/2/head')
  github.change(({ pulls }) =>
    pulls.push(
      { number: 1, title: 'Feature', headRefName: 'feature' },
      { number: 2, title: 'Forked', headRefName: 'main', isCrossRepository: true },
    ),
  )
  const projectId = (await engine.call('projects.add', { path: repository, trust: true })).project.id
  const { task: fork } = await engine.call('github.checkOut', { projectId, number: 2 })
  const { task: own } = await engine.call('github.checkOut', { projectId, number: 1 })
  await expect.poll(() => existsSync(`${own.path}/ran`)).toBe(true)
  expect([own.branch, own.pull?.number, world.read(`${own.path}/theirs.txt`)]).toEqual([
    'feature',
    1,
    'theirs',
  ])
  expect([fork.branch, existsSync(`${fork.path}/ran`)]).toEqual(['pull/2', false])
  await expect(engine.call('github.push', { taskId: fork.id })).rejects.toThrow('from a fork')

  // Somebody else pushes, and a rewritten branch must not replace their commit.
  const theirs = world.commit(other, { 'more.txt': 'more' })
  world.git(other, 'push', '--quiet', 'origin', 'HEAD:feature')
  world.git(own.path, 'fetch', '--quiet')
  world.git(own.path, 'commit', '--quiet', '--amend', '--message', 'Rewritten')
  await expect(engine.call('github.push', { taskId: own.id })).rejects.toThrow('git push')
  expect(world.git(github.remote, 'rev-parse', 'feature')).toBe(theirs)
})
