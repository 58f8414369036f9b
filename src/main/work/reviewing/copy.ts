// What a reviewer gets in place of the task: plain files, with no way back to its repository.
import { mkdir, readFile, realpath, stat, writeFile } from 'node:fs/promises'
import { join, sep } from 'node:path'
import { MiB } from '@shared/limits'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import { withPrivateIndex } from '../../git/snapshot'

/** The files lie one level down, so that no agent loads their settings, hooks or plugins as its own. */
export const FILES = 'files'
export const DIFF = 'changes.diff'
const LARGEST_QUOTED_BYTES = 2.5 * MiB

interface Source {
  git: Git
  root: string
  tree: string
  scratch: string
}

export async function makeCopy(
  folder: string,
  { git, root, tree, scratch }: Source,
  diff: string,
): Promise<void> {
  await mkdir(join(folder, FILES), { recursive: true, mode: 0o700 })
  await writeFile(join(folder, DIFF), diff)
  // Its own index is the start, so that a sparse checkout stays sparse.
  await withPrivateIndex(
    withOptions(git, { env: { GIT_LFS_SKIP_SMUDGE: '1' } }),
    root,
    scratch,
    async (own) => {
      await own(['read-tree', '--reset', '-i', tree])
      // A link could lead back into the task, so each becomes a file that names its target.
      await own(['-c', 'core.symlinks=false', 'checkout-index', '--all', `--prefix=${join(folder, FILES)}/`])
    },
  )
}

/** Nothing unless `path`, which an agent gave, names a text file in the copy. */
export async function linesInCopy(folder: string, path: string): Promise<string[] | undefined> {
  try {
    const files = await realpath(join(folder, FILES))
    const file = await realpath(join(files, path))
    const stats = await stat(file)
    if (!file.startsWith(files + sep) || !stats.isFile() || stats.size > LARGEST_QUOTED_BYTES)
      return undefined
    const text = await readFile(file, 'utf8')
    return text.includes('\0') ? undefined : text.replace(/\r?\n$/, '').split(/\r?\n/)
  } catch {
    return undefined
  }
}
