import { fields } from './git'
import type { Git } from './git'

export interface IndexEntry {
  mode: string
  object: string
  path: string
}

export const SUBMODULE_MODE = '160000'

export async function listIndex(git: Git, checkout: string): Promise<IndexEntry[]> {
  return fields(await git(checkout, ['ls-files', '--stage', '-z'])).map((entry) => {
    const [mode = '', object = ''] = entry.split(' ', 2)
    return { mode, object, path: entry.slice(entry.indexOf('\t') + 1) }
  })
}
