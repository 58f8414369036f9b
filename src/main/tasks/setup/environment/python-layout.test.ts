import { mkdirSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { test } from '../../../../../e2e/support/fixtures'
import { repeatPythonLayout } from './python-layout'

test('no environment is made through a link in the worktree', { tags: ['posix'] }, async ({ world }) => {
  mkdirSync(world.path('task'))
  symlinkSync(world.home, world.path('task/.direnv'))
  const folders: [string, string] = [world.path('api/.direnv/python'), world.path('task/.direnv/python')]
  await expect(repeatPythonLayout({} as any, folders, { cwd: world.home })).rejects.toThrow('is a link')
})
