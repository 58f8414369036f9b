import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import which from 'which'
import { NO_FOOTPRINT, footprint, repositoryWithSubmodules } from '../support/checkouts'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

test('a task gets its own worktree and branch, from the default branch', async ({ engine, world }) => {
  const repository = world.repository('api', { 'a.txt': 'one' }, 'trunk')
  world.git(repository, 'switch', '-c', 'feature')
  world.commit(repository, { 'a.txt': 'two' })

  const task = await engine.task(repository)
  expect(task).toMatchObject({
    branch: 'muster/fix-login',
    base: 'trunk',
    path: world.path('home/muster/api/fix-login'),
    warnings: [],
  })
  expect(world.read(join(task.path, 'a.txt'))).toBe('one')
  expect(world.git(task.path, 'status', '--porcelain', '--branch')).toBe('## muster/fix-login')
  const second = await engine.task(repository, { base: 'feature' })
  expect([second.branch, world.read(join(second.path, 'a.txt'))]).toEqual(['muster/fix-login-2', 'two'])
})

test('a task can work in the folder itself, which is all that a plain folder offers', async ({
  engine,
  world,
}) => {
  const repository = world.repository()
  expect(await engine.task(repository, { inPlace: true })).toMatchObject({
    path: repository,
    branch: 'main',
    base: null,
  })
  mkdirSync(world.path('home/notes'))
  expect(await engine.task('~/notes')).toMatchObject({ path: world.path('home/notes'), branch: null })
  expect(existsSync(world.path('home/muster'))).toBe(false)
})

test('a project inside a larger repository gets the same folder of the worktree', async ({
  engine,
  world,
}) => {
  const task = await engine.task(join(world.repository('mono', { 'apps/web/index.js': '' }), 'apps/web'))
  expect(task.path).toBe(world.path('home/muster/web/fix-login/apps/web'))
  expect(readdirSync(task.path)).toEqual(['index.js'])
})

test('a wrong path or base is refused with its reason', async ({ engine, world }) => {
  const repository = world.repository()
  await expect(engine.task(world.path('gone'))).rejects.toMatchObject({ kind: 'not_found' })
  await expect(engine.task(join(repository, 'README.md'))).rejects.toThrow('is a file')
  await expect(engine.task('relative')).rejects.toThrow('full path')
  await expect(engine.task(repository, { base: 'nope' })).rejects.toThrow(
    'no branch, tag or commit named "nope"',
  )
  await expect(engine.task(repository, { base: '--upload-pack=x' })).rejects.toMatchObject({
    kind: 'invalid',
  })
  expect(world.git(repository, 'branch', '--format=%(refname:short)')).toBe('main')
  expect((await engine.call('projects.list', {})).projects).toHaveLength(1)
})

test('a clone’s default branch is its remote’s, and a remote branch can be picked up', async ({
  engine,
  world,
}) => {
  const origin = world.repository('origin', { 'a.txt': 'one' }, 'stable')
  world.git(origin, 'branch', 'main')
  world.git(origin, 'branch', 'fix/typo')
  const repository = world.path('home/api')
  world.git(world.root, 'clone', '--quiet', origin, repository)
  world.git(repository, 'switch', '--quiet', 'main')

  expect((await engine.task(repository)).base).toBe('stable')
  const task = await engine.task(repository, { title: undefined, branch: 'origin/fix/typo' })
  expect(world.git(task.path, 'status', '--short', '--branch')).toBe('## fix/typo...origin/fix/typo')
  await expect(engine.task(repository, { branch: 'main' })).rejects.toThrow(
    `main is already checked out in ${repository}`,
  )
  await engine.call('tasks.delete', { id: task.id })
  expect(world.git(repository, 'branch', '--list', 'fix/typo')).toContain('fix/typo')
})

test('a repository with no commit works, and its own branch stays unborn', async ({ engine, world }) => {
  const repository = world.repository('api', {})
  rmSync(world.path('home/.gitconfig'))
  const task = await engine.task(repository, { title: undefined, prompt: 'ログインを修正。テストも' })
  expect(task).toMatchObject({
    title: 'ログインを修正',
    branch: 'muster/ログインを修正',
    warnings: [expect.stringContaining('no commit yet')],
  })
  expect(world.git(repository, 'status', '--short', '--branch')).toBe('## No commits yet on main')
})

test('an existing worktree is adopted as it is, once, and the main one never', async ({ engine, world }) => {
  const repository = world.repository()
  const worktree = world.path('home/mine')
  world.git(repository, 'worktree', 'add', '--quiet', '-b', 'mine', worktree)
  world.write('home/mine/draft.txt', 'draft')
  const { project } = await engine.call('projects.add', { path: repository })
  expect((await engine.call('projects.branches', { id: project.id })).worktrees).toEqual([
    { path: worktree, branch: 'mine' },
  ])

  expect(await engine.task(repository, { worktree })).toMatchObject({
    path: worktree,
    branch: 'mine',
    base: 'main',
  })
  await expect(engine.task(repository, { worktree })).rejects.toThrow('already belongs to the task')
  await expect(engine.task(repository, { worktree: repository })).rejects.toThrow(
    'not one of the extra worktrees',
  )
  expect(world.read('home/mine/draft.txt')).toBe('draft')
})

test(
  'twenty tasks of one title at once all get their own branch, folder and ports',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const repository = world.repository()
    world.git(repository, 'branch', 'muster')
    const tasks = await Promise.all(Array.from({ length: 20 }, () => engine.task(repository)))
    for (const values of [
      tasks.map(({ branch }) => branch),
      tasks.map(({ path }) => path),
      tasks.map(({ ports }) => ports?.first),
    ]) {
      expect(new Set<unknown>(values).size).toBe(20)
    }
    expect(tasks.map(({ branch }) => branch)).toContain('muster-fix-login')
    expect(tasks.every(({ path }) => existsSync(join(path, 'README.md')))).toBe(true)
  },
)

test(
  'submodules are filled without their remotes, and an empty one is named',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    for (const remote of ['library', 'inner']) rmSync(world.path('home', remote), { recursive: true })
    const task = await engine.task(repository)
    expect([task.warnings, world.read(`${task.path}/vendor/lib/inner/inner.txt`)]).toEqual([[], 'inner\n'])
    expect(world.git(task.path, 'status', '--porcelain')).toBe('')
    expect(world.git(`${task.path}/vendor/lib`, 'remote', 'get-url', 'origin')).toBe(
      world.path('home/library'),
    )

    world.git(repository, 'submodule', 'deinit', '--quiet', '--all')
    expect((await engine.task(repository)).warnings).toEqual([expect.stringContaining('vendor/lib is empty')])
  },
)

test(
  'the post-checkout hook runs, and its failure is a warning',
  { tags: ['no-wine'] },
  async ({ engine, world }) => {
    const repository = world.repository()
    world.write(
      `${repository}/.git/hooks/post-checkout`,
      '#!/bin/sh\necho "$3" > hooked; echo husky is missing >&2; exit 1',
      0o755,
    )
    const task = await engine.task(repository)
    expect([world.read(`${task.path}/hooked`), task.warnings]).toEqual([
      '1\n',
      ['The post-checkout hook failed: husky is missing'],
    ])
  },
)

test(
  'somebody else’s index lock is no obstacle, and a failed checkout rolls back whole',
  { tags: ['no-wine'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', { '.gitattributes': '*.txt filter=broken', 'a.txt': 'a' })
    world.write(`${repository}/.git/index.lock`, '')
    await engine.call('tasks.delete', { id: (await engine.task(repository)).id })
    expect(existsSync(`${repository}/.git/index.lock`)).toBe(true)

    world.git(repository, 'config', 'filter.broken.smudge', 'echo no licence >&2; false')
    world.git(repository, 'config', 'filter.broken.required', 'true')
    await expect(engine.task(repository)).rejects.toThrow('no licence')
    expect(footprint(world, repository)).toEqual(NO_FOOTPRINT)
    expect((await engine.call('tasks.list', {})).tasks).toEqual([])
  },
)

test(
  'LFS: content when only the shell knows git-lfs, a clear error without it, and no need for it without LFS files',
  { tags: ['posix'] },
  async ({ world }) => {
    world.git(world.root, 'lfs', 'install', '--skip-repo')
    const attributes = { '.gitattributes': '*.bin filter=lfs diff=lfs merge=lfs -text', '.lfsconfig': '' }
    const [repository, unused] = [
      world.repository('api', { ...attributes, 'model.bin': 'weights' }),
      world.repository('unused', attributes),
    ]
    for (const name of ['git', 'env', 'sh']) symlinkSync(which.sync(name), join(world.bin, name))
    mkdirSync(world.path('tools'))
    world.write('home/.bash_profile', `PATH=${world.bin}:${world.path('tools')}`)
    const fullPath = world.env.PATH ?? ''
    world.env.PATH = world.bin
    const engine = await TestEngine.start(world)
    world.env.PATH = fullPath

    expect((await engine.task(unused)).branch).toBe('muster/fix-login')
    await expect(engine.task(repository)).rejects.toThrow(/Git LFS, but git-lfs is not on your PATH/)
    expect(footprint(world, repository)).toEqual(NO_FOOTPRINT)
    symlinkSync(which.sync('git-lfs'), world.path('tools/git-lfs'))
    expect(world.read(`${(await engine.task(repository)).path}/model.bin`)).toBe('weights')

    world.write('home/.gitconfig', '')
    await expect(engine.task(repository)).rejects.toThrow(/git is not set up for it/)
  },
)
