import { existsSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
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
