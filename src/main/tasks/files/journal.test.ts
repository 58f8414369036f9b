import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, vi } from 'vitest'
import { test } from '../../../../e2e/support/fixtures'
import type { World } from '../../../../e2e/support/world'
import type { Git } from '../../git/git'
import { deleteWorktree } from '../../git/worktree'
import { Store } from '../../store/store'
import { findWrittenSince } from '../lifecycle/archive/files'
import { Journal } from './journal'

// Only Windows has locks, and no system fails at a chosen moment.
vi.mock(import('../../git/worktree'), { spy: true })
vi.mock(import('../lifecycle/archive/files'), { spy: true })
vi.mock(import('../../store/files'), async (original) => ({ ...(await original()), isLocked: () => true }))

afterEach(() => void vi.useRealTimers())

/** A folder that could not be removed, as after a failed restore or a landing, which note no time. */
async function leaveLocked(world: World) {
  const project = world.repository()
  const folder = world.path('task')
  world.write(join(folder, 'old.txt'), 'old\n')
  vi.useFakeTimers({ toFake: ['setTimeout', 'Date'], now: Date.now() + 1 })
  const journal = new Journal(new Store(':memory:'), {} as Git)
  journal.note({ taskId: 'task', commonDir: join(project, '.git'), worktree: folder })
  vi.mocked(deleteWorktree).mockRejectedValueOnce(new Error('EBUSY'))
  await journal.clear('task')
  vi.useRealTimers()
  const retry = async () => {
    for (const { taskId } of journal.all())
      await journal.spareIfUsed(taskId).then(() => journal.clear(taskId))
  }
  return { project, folder, journal, retry }
}

test('a locked folder goes once it is free', async ({ world }) => {
  const { folder, journal, retry } = await leaveLocked(world)
  await retry()
  expect([existsSync(folder), journal.all()]).toEqual([false, []])
})

test('a new worktree in the place of a locked folder is kept', async ({ world }) => {
  const { project, folder, journal, retry } = await leaveLocked(world)
  rmSync(folder, { recursive: true })
  world.git(project, 'worktree', 'add', '--quiet', folder)
  await retry()
  expect([world.git(folder, 'ls-files'), journal.all()]).toEqual(['README.md', []])
})

test('a locked folder that cannot be looked through is kept until it can be', async ({ world }) => {
  const { folder, journal, retry } = await leaveLocked(world)
  vi.useFakeTimers({ toFake: ['setTimeout'] })
  vi.mocked(findWrittenSince).mockRejectedValueOnce(new Error('EPERM'))
  await retry()
  expect([existsSync(folder), journal.all().length]).toEqual([true, 1])
  vi.mocked(findWrittenSince).mockResolvedValueOnce('saved.txt')
  await retry()
  expect([existsSync(folder), journal.all()]).toEqual([true, []])
})
