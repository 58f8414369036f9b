import { readFileSync, readdirSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import { isFolder } from '../store/files'
import type { Git } from './git'

/** Registers a worktree without filling it, which is quick enough to do one at a time. */
export async function addEmptyWorktree(git: Git, cwd: string, path: string, branch: string): Promise<void> {
  await git(cwd, ['worktree', 'add', '--quiet', '--no-checkout', '--', path, branch])
}

function recordedPath(record: string): string | undefined {
  try {
    return dirname(resolve(record, readFileSync(join(record, 'gitdir'), 'utf8').trim()))
  } catch {
    return undefined
  }
}

/** The folder in which the repository keeps one worktree's HEAD, index and submodules. */
export function worktreeRecord(commonDir: string, path: string): string | undefined {
  const records = join(commonDir, 'worktrees')
  const all = isFolder(records) ? readdirSync(records).map((name) => join(records, name)) : []
  return all.find((record) => recordedPath(record) === resolve(path))
}

/**
 * Deletes a worktree in whatever state it is, and can be repeated. `git worktree remove` refuses a half-made
 * one, and `prune` would also forget the user's worktrees on a disk that is not mounted.
 */
export async function deleteWorktree(commonDir: string, path: string): Promise<void> {
  const record = worktreeRecord(commonDir, path)
  for (const folder of record ? [path, record] : [path])
    await rm(folder, { recursive: true, force: true, maxRetries: 5 })
}
