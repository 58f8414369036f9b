import { existsSync, realpathSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { MusterError } from '@shared/errors'
import { gitFailure } from './failure'
import type { Git } from './git'
import { notePlace } from './places'
import type { Place } from './places'

export interface Repository extends Place {
  /** Where the folder that was asked about lies inside its checkout: empty, or ending in a slash. */
  prefix: string
}

/** The repository that holds a folder, if any. */
export async function findRepository(git: Git, folder: string): Promise<Repository | undefined> {
  // Unlike --show-toplevel, --show-cdup does not fail without a checkout. From outside one, it gives its full path.
  const questions = ['--git-common-dir', '--git-dir', '--show-prefix', '--is-inside-work-tree', '--show-cdup']
  const args = ['rev-parse', '--path-format=absolute', ...questions]
  const result = await git(folder, args, { allow: [128], discovers: true }).catch((error: unknown) => {
    // A plain folder needs no git.
    if (error instanceof MusterError && error.kind === 'not_found' && !existsSync(join(folder, '.git')))
      return undefined
    throw error
  })
  if (result?.code !== 0) notePlace(folder, undefined)
  if (!result || result.stderr.includes('not a git repository')) return undefined
  if (result.code !== 0) throw gitFailure(`Git cannot read ${folder}`, result.stderr)
  const [commonDir = '', gitFolder = '', prefix = '', isInside, toRoot = ''] = result.text.split('\n')
  const root = isInside === 'true' || toRoot ? resolve(realpathSync.native(folder), toRoot) : undefined
  const place = { commonDir: resolve(commonDir), gitFolder: resolve(gitFolder), root }
  notePlace(folder, place)
  return { ...place, prefix }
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
