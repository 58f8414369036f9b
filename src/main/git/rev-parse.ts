import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { MusterError } from '@shared/errors'
import { reasonIn } from './git'
import type { Git } from './git'

export interface Repository {
  /** The git folder that all its worktrees share. */
  commonDir: string
  /** Where the folder that was asked about lies inside its checkout: empty, or ending in a slash. */
  prefix: string
}

/** The repository that holds a folder, if any. */
export async function findRepository(git: Git, folder: string): Promise<Repository | undefined> {
  const args = ['rev-parse', '--path-format=absolute', '--git-common-dir', '--show-prefix']
  const result = await git(folder, args, { allow: [128] }).catch((error: unknown) => {
    // A plain folder needs no git.
    if (error instanceof MusterError && error.kind === 'not_found' && !existsSync(join(folder, '.git')))
      return undefined
    throw error
  })
  if (!result || result.stderr.includes('not a git repository')) return undefined
  if (result.code !== 0)
    throw new MusterError('failed', `Git cannot read ${folder}: ${reasonIn(result.stderr)}`)
  const [commonDir = '', prefix = ''] = result.text.split('\n')
  return { commonDir: resolve(commonDir), prefix }
}

export async function resolveCommit(git: Git, cwd: string, name: string): Promise<string | undefined> {
  const result = await git(
    cwd,
    ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`],
    { allow: [1, 128] },
  )
  return result.code === 0 ? result.text : undefined
}

/** False also if either is unknown. */
export async function isAncestor(git: Git, cwd: string, ancestor: string, of: string): Promise<boolean> {
  return (await git(cwd, ['merge-base', '--is-ancestor', ancestor, of], { allow: [1, 128] })).code === 0
}

/** The newest commit that `head` shares with any of the others. */
export async function mergeBase(
  git: Git,
  cwd: string,
  head: string,
  others: string[],
): Promise<string | undefined> {
  return (await git(cwd, ['merge-base', head, ...new Set(others)], { allow: [1, 128] })).text || undefined
}
