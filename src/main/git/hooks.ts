import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { isFolder } from '../store/files'
import type { Git } from './git'

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg']

/**
 * The folder of the hooks that apply to a checkout. A hook manager's is often ignored, and so absent from a
 * worktree, where git would then run none. The project's own stands in for it.
 */
export async function hooksFolder(git: Git, checkout: string, project: string): Promise<string> {
  const folderOf = async (cwd: string): Promise<string> =>
    (await git(cwd, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks'])).text
  const own = await folderOf(checkout)
  return isFolder(own) ? own : folderOf(project)
}

/** Newer gits also take hooks from their configuration. */
export async function hasCommitHooks(git: Git, checkout: string, folder: string): Promise<boolean> {
  if (COMMIT_HOOKS.some((name) => existsSync(join(folder, name)))) return true
  const args = ['config', '--get-regexp', '^hook\\..*\\.event$', `^(${COMMIT_HOOKS.join('|')})$`]
  return (await git(checkout, args, { allow: [1] })).code === 0
}
