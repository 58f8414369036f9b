// The sandbox's git, without the walls around it.
import { execFile, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect, onTestFinished } from 'vitest'
import which from 'which'
import { test } from '../../../../e2e/support/fixtures'
import type { World } from '../../../../e2e/support/world'
import type { Git } from '../../git/git'
import { isMidMerge, notePrivateGitFolder } from '../../git/worktree'
import { keptInSandbox, privateGitScript, takeOffer } from './private-git'

const POSIX = { tags: ['posix'] }

function taskIn(world: World) {
  const repository = world.repository('api', { a: 'one\n' })
  const [ROOT, OWN, COMMON] = [world.path('task'), world.path('own'), `${repository}/.git`]
  world.git(repository, 'worktree', 'add', '-b', 'task', ROOT)
  mkdirSync(OWN)
  notePrivateGitFolder(ROOT, OWN)
  const places = { GIT: which.sync('git'), RECORD: `${COMMON}/worktrees/task`, HOOKS: `${COMMON}/hooks` }
  world.write('inside/git', privateGitScript({ ...places, ROOT, OWN, COMMON }, 'as_git'), 0o700)

  const git: Git = async (cwd, args, { input, allow = [] } = {}) => {
    const { status, stdout, stderr } = spawnSync('git', args, { cwd, input, env: world.env })
    if (status && allow !== 'any' && !allow.includes(status)) throw new Error(String(stderr))
    return { code: status ?? 1, bytes: stdout, text: String(stdout).trimEnd(), stderr: String(stderr) }
  }
  let taking = Promise.resolve()
  const timer = setInterval(() => {
    taking = taking.then(() => takeOffer(git, ROOT, OWN))
  }, 20)
  onTestFinished(() => clearInterval(timer))
  const env = { ...world.env, PATH: `${world.path('inside')}:${world.env.PATH}` }
  return {
    repository,
    root: ROOT,
    kept: () => keptInSandbox(git, ROOT),
    log: () => world.git(repository, 'log', '--format=%s', 'main..task'),
    inside: async (script: string) =>
      (await promisify(execFile)('sh', ['-ec', script], { cwd: ROOT, env })).stdout,
  }
}

test('a branch of the agent’s own can be amended and rebased', POSIX, async ({ world }) => {
  const { repository, root, inside, log } = taskIn(world)
  await inside('git checkout -b own; echo two > a; git commit -am Frist; git commit --amend -m First')
  expect([log(), isMidMerge(root)]).toEqual(['First', false])
  const base = world.commit(repository, { b: 'new\n' })
  await inside('git rebase main')
  expect([world.git(root, 'rev-parse', 'task^'), isMidMerge(root)]).toEqual([base, false])
})

test(
  'a branch that the agent has left is no work of the task’s until it is merged',
  POSIX,
  async ({ world }) => {
    const { root, inside, log, kept } = taskIn(world)
    await inside('git checkout -b trial; touch b; git add b; git commit -m Trial; git checkout task')
    expect([log(), existsSync(`${root}/b`)]).toEqual(['', false])
    expect(await kept()).toEqual(['the branch trial that its agent has made in the sandbox'])
    await inside('git merge trial')
    expect([log(), await kept()]).toEqual(['Trial', []])
  },
)

test.for(['other', '--detach other'])(
  'a look at %s takes none of its commits',
  POSIX,
  async (where, { world }) => {
    const { repository, root, inside, log } = taskIn(world)
    world.git(repository, 'checkout', '-b', 'other')
    world.commit(repository, { b: 'theirs\n' })
    await inside(`git checkout ${where}`)
    expect([log(), isMidMerge(root)]).toEqual(['', true])
    await inside('git checkout task')
    expect([log(), isMidMerge(root), existsSync(`${root}/b`)]).toEqual(['', false, false])
  },
)

test('a conflict that only the sandbox’s index knows holds the task back', POSIX, async ({ world }) => {
  const { root, inside, kept } = taskIn(world)
  await inside('echo two > a; git stash; git rm a; git commit -m Remove; git stash pop || true')
  expect([isMidMerge(root), await kept()]).toEqual([true, ['what its agent has stashed in the sandbox']])
  await inside('git rm a; git stash drop')
  expect([isMidMerge(root), await kept()]).toEqual([false, []])
})

test('git gc loses no branch or stash', POSIX, async ({ world }) => {
  const { inside } = taskIn(world)
  const script = 'git branch own; echo two > a; git stash -q; git gc -q; git stash pop -q; git branch -l own'
  expect(await inside(`${script}; cat a`)).toBe('  own\ntwo\n')
})

test('each version of a large file reaches the repository', { tags: ['linux'] }, async ({ world }) => {
  const { repository, inside } = taskIn(world)
  world.git(repository, 'lfs', 'install')
  await inside(`echo '*.bin filter=lfs -text' > .gitattributes
    for text in one two; do echo $text > x.bin; git add -A; git commit -m $text; done; rm x.bin`)
  const shown = (commit: string) => world.git(repository, 'cat-file', '--filters', `${commit}:x.bin`)
  world.git(repository, 'merge', 'task')
  expect([shown('task^'), shown('task')]).toEqual(['one', 'two'])
})
