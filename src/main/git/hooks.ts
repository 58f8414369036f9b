import { existsSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Git } from './git'
import { configEnvironment } from './submodules'
import { requireGitFolder } from './worktree'

const COMMIT_HOOKS = ['pre-commit', 'prepare-commit-msg', 'commit-msg']

/** A `core.hooksPath` of `.git/hooks` leads nowhere in a worktree, where `.git` is a file. */
export async function hookFolderOf(git: Git, cwd: string): Promise<string> {
  const { code, text } = await git(cwd, ['rev-parse', '--path-format=absolute', '--git-path', 'hooks'], {
    allow: [128],
  })
  return code === 0 ? text : join(requireGitFolder(cwd), 'hooks').replaceAll('\\', '/')
}

const holdsCommitHooks = (folder: string): boolean =>
  COMMIT_HOOKS.some((name) => existsSync(join(folder, name)))

/**
 * The folder of the hooks that apply to a checkout. A hook manager's is often ignored, and so absent from a
 * worktree, where git would then run none. The project's own stands in for it.
 */
export async function hooksFolder(git: Git, checkout: string, project: string): Promise<string> {
  const own = await hookFolderOf(git, checkout)
  const projects = holdsCommitHooks(own) ? undefined : await hookFolderOf(git, project)
  return projects && holdsCommitHooks(projects) ? projects : own
}

/** The environment in which a checkout's git runs the hooks of `hooksFolder`. */
export async function withProjectHooks(
  git: Git,
  checkout: string,
  project: string,
): Promise<Record<string, string>> {
  const [hooksPath, own] = await Promise.all([
    hooksFolder(git, checkout, project),
    hookFolderOf(git, checkout),
  ])
  return hooksPath === own
    ? {}
    : settingsFor(checkout, join(requireGitFolder(checkout), 'hooks.config'), { hooksPath })
}

/** Git LFS writes its hooks wherever the hooks' folder would be. Those are no work of the task's. */
export async function ignoreUntrackedHooks(git: Git, worktree: string): Promise<void> {
  const folder = await hookFolderOf(git, worktree)
  if (
    !folder.startsWith(`${worktree.replaceAll('\\', '/')}/`) ||
    (await git(worktree, ['ls-files', '--', folder])).text
  )
    return
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, '.gitignore'), '*\n')
}

/** The environment that gives one checkout these settings. With `-c`, they would also reach any repository that a hook makes. */
export function settingsFor(
  checkout: string,
  file: string,
  core: Record<string, string>,
): Record<string, string> {
  const lines = Object.entries(core).map(([key, value]) => `${key} = ${JSON.stringify(value)}`)
  writeFileSync(file, ['[core]', ...lines, ''].join('\n'))
  return configEnvironment({ [includeKeyFor(checkout)]: file })
}

/** The key whose file git reads for this checkout alone. */
export function includeKeyFor(checkout: string): string {
  const gitFolder = realpathSync.native(requireGitFolder(checkout)).replaceAll('\\', '/')
  return `includeIf.gitdir:${gitFolder.replace(/[*?[]/g, '\\$&')}.path`
}

/** Newer gits also take hooks from their configuration. */
async function hasHooks(git: Git, checkout: string, folder: string, names: string[]): Promise<boolean> {
  if (names.some((name) => existsSync(join(folder, name)))) return true
  const args = ['config', '--get-regexp', '^hook\\..*\\.event$', `^(${names.join('|')})$`]
  return (await git(checkout, args, { allow: [1] })).code === 0
}

export const hasCommitHooks = (git: Git, checkout: string, folder: string): Promise<boolean> =>
  hasHooks(git, checkout, folder, COMMIT_HOOKS)

export const hasPushHook = (git: Git, checkout: string, folder: string): Promise<boolean> =>
  hasHooks(git, checkout, folder, ['pre-push'])
