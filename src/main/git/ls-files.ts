import { fields } from './git'
import type { Git } from './git'

export interface IndexEntry {
  mode: string
  object: string
  path: string
  /** It is marked skip-worktree or assume-unchanged, so that git's status does not look at its file. */
  isHidden: boolean
}

export const SUBMODULE_MODE = '160000'

export async function listIndex(git: Git, checkout: string): Promise<IndexEntry[]> {
  return fields(await git(checkout, ['ls-files', '--stage', '-v', '-z'])).map((entry) => {
    const [tag = '', mode = '', object = ''] = entry.split(' ', 3)
    return { mode, object, path: entry.slice(entry.indexOf('\t') + 1), isHidden: /[Sa-z]/.test(tag) }
  })
}
