import { lstatSync, readdirSync } from 'node:fs'
import { dirname, join, relative, sep } from 'node:path'
import type { SizedPath } from '@shared/model'
import { strippedFiles } from '../../../git/filters'
import type { Git } from '../../../git/git'
import { SUBMODULE_MODE, listIndex } from '../../../git/ls-files'
import type { IndexEntry } from '../../../git/ls-files'
import { readable } from '../../../git/raw-path'
import type { RawPath } from '../../../git/raw-path'
import { readStatus } from '../../../git/status'
import { gitFolderOf } from '../../../git/worktree'
import { isFolder } from '../../../store/files'
import { sizeOf } from './files'

const LINK_MODE = '120000'

/** A submodule whose repository lies in the worktree's record, and so goes wherever that goes. */
export interface Submodule {
  path: string
  /** Relative to the record. */
  gitFolder: string
}

export interface Contents {
  submodules: Submodule[]
  uncommitted: string[]
  ignored: (SizedPath & { raw: RawPath })[]
}

async function hiddenEdits(git: Git, checkout: string, index: IndexEntry[]): Promise<string[]> {
  const hidden = index.filter(({ isHidden, mode }) => isHidden && mode !== SUBMODULE_MODE)
  const present = hidden.flatMap((entry) => {
    const stats =
      isFolder(dirname(join(checkout, entry.path))) &&
      lstatSync(join(checkout, entry.path), { throwIfNoEntry: false })
    return stats ? { ...entry, isFile: stats.isFile() } : []
  })
  const files = present.filter(({ isFile }) => isFile)
  const input = files
    .map(({ path }) => `"${path.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"\n`)
    .join('')
  const objects = input
    ? (await git(checkout, ['hash-object', '--stdin-paths'], { input })).text.split('\n')
    : []
  return [
    ...files.filter(({ object }, at) => object !== objects[at]),
    ...present.filter(({ isFile, mode }) => !isFile && mode !== LINK_MODE),
  ].map(({ path }) => path)
}

/** What a worktree holds beyond its last commit, submodules included. Ignored entries come smallest first. */
export async function readContents(git: Git, worktree: string, record: string): Promise<Contents> {
  const contents: Contents = { submodules: [], uncommitted: [], ignored: [] }

  async function visit(prefix: string): Promise<void> {
    const checkout = join(worktree, prefix)
    const [status, index, stripped] = await Promise.all([
      readStatus(git, checkout, 'latin1'),
      listIndex(git, checkout),
      strippedFiles(git, checkout),
    ])
    const uncommitted = new Set([
      ...[...status.changed, ...status.untracked, ...stripped].map(readable),
      ...(await hiddenEdits(git, checkout, index)),
    ])
    for (const path of uncommitted) contents.uncommitted.push(prefix + path)
    for (const path of status.ignored) {
      const raw = Buffer.from(prefix).toString('latin1') + path
      contents.ignored.push({ raw, path: readable(raw), bytes: await sizeOf(worktree, raw) })
    }
    for (const path of new Set(
      index.filter(({ mode }) => mode === SUBMODULE_MODE).map((entry) => prefix + entry.path),
    )) {
      const gitFolder = gitFolderOf(join(worktree, path))
      if (!gitFolder || !isFolder(gitFolder)) {
        // Git does not look into the folder of a submodule that is not checked out.
        if (isFolder(join(worktree, path)) && readdirSync(join(worktree, path)).length > 0)
          contents.uncommitted.push(path)
        continue
      }
      if (!gitFolder.startsWith(record + sep)) {
        // A repository that was cloned into the worktree exists only there, however clean it looks.
        if (gitFolder.startsWith(worktree + sep)) contents.uncommitted.push(`${path}/.git`)
        continue
      }
      contents.submodules.push({ path, gitFolder: relative(record, gitFolder) })
      await visit(`${path}/`)
    }
  }

  await visit('')
  contents.ignored.sort((a, b) => a.bytes - b.bytes)
  return contents
}

/** The ignored entries that do not fit, when the smallest are kept first. */
export function beyondBudget({ ignored }: Contents, budgetBytes: number): Contents['ignored'] {
  let total = 0
  return ignored.filter(({ bytes }) => (total += bytes) > budgetBytes)
}
