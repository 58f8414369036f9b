import { lstatSync } from 'node:fs'
import { MusterError } from '@shared/errors'
import { formatBytes } from '@shared/text'
import { LARGEST_FILE_BYTES, addPaths, readable } from './snapshot'
import type { IndexGit, Snapshot } from './snapshot'

const names = async (git: IndexGit, args: string[]): Promise<string[]> =>
  (await git(args)).bytes.toString('latin1').split('\0').filter(Boolean)

/** The first thing that is not a real folder on the way to a path, or else the path itself if it is there. */
function obstacleTo(
  root: string,
  path: string,
): { path: string; isFolder: boolean; size: number } | undefined {
  const parts = path.split('/')
  for (let count = 1; count <= parts.length; count++) {
    const partial = parts.slice(0, count).join('/')
    const stats = lstatSync(Buffer.concat([Buffer.from(`${root}/`), Buffer.from(partial, 'latin1')]), {
      throwIfNoEntry: false,
    })
    if (!stats) return undefined
    if (!stats.isDirectory() || count === parts.length)
      return { path: partial, isFolder: stats.isDirectory(), size: stats.size }
  }
  return undefined
}

/**
 * Adds to a filled index the ignored files that `target` would replace, which git would do without a word,
 * and returns the tree that then holds everything at stake.
 */
export async function includeWhatIsAtStake(
  git: IndexGit,
  root: string,
  { tree, leftOut }: Snapshot,
  target: string,
): Promise<string> {
  const diff = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--ignore-submodules']
  const refuse = (path: string, why: string): never => {
    throw new MusterError(
      'conflict',
      `${path} is in the way, and ${why}, so it could not be brought back. Move it first.`,
    )
  }
  const tooLarge = `is larger than ${formatBytes(LARGEST_FILE_BYTES)} or unreadable`
  for (const path of (await names(git, [...diff, tree, target])).map(readable))
    if (leftOut.some((left) => path === left || (left.endsWith('/') && path.startsWith(left))))
      refuse(path, `${tooLarge}, or in a repository of its own`)

  const atStake = new Set<string>()
  for (const path of await names(git, [...diff, '--diff-filter=A', tree, target])) {
    const obstacle = obstacleTo(root, path)
    if (!obstacle) continue
    if (obstacle.size > LARGEST_FILE_BYTES) refuse(readable(obstacle.path), tooLarge)
    if (!obstacle.isFolder) atStake.add(obstacle.path)
    else if ((await names(git, ['ls-files', '-z', '--others', '--', readable(obstacle.path)])).length > 0)
      refuse(readable(obstacle.path), 'holds ignored files')
  }
  await addPaths(git, [...atStake])
  return atStake.size > 0 ? (await git(['write-tree'])).text : tree
}

/** Changes the files that differ between two trees, and no others. Git refuses if one is no longer as in `from`, and follows no link. */
export async function rewriteFiles(git: IndexGit, from: string, to: string): Promise<void> {
  await git(['update-index', '-q', '--ignore-submodules', '--refresh']).catch(() => undefined)
  await git(['read-tree', '-m', '-u', '--no-recurse-submodules', from, to])
}

export interface Entry {
  path: string
  /** Without it, the path is removed. */
  content?: { mode: string; object: string }
}

export async function entriesIn(git: IndexGit, tree: string, paths: string[]): Promise<Entry[]> {
  const lines = (await git(['ls-tree', '-z', '--full-tree', tree, '--', ...paths])).text.split('\0')
  return paths.map((path) => {
    const [mode, type, object] =
      lines.find((line) => line.slice(line.indexOf('\t') + 1) === path)?.split(/\s/) ?? []
    return { path, content: mode && object && type !== 'tree' ? { mode, object } : undefined }
  })
}

/** A tree with some entries changed. It takes an index of its own. */
export async function treeWith(git: IndexGit, tree: string, entries: Entry[]): Promise<string> {
  await git(['read-tree', tree])
  const lines = entries.map(
    ({ path, content }) => `${content?.mode ?? 0} ${content?.object ?? '0'.repeat(tree.length)}\t${path}\0`,
  )
  await git(['update-index', '--add', '--replace', '-z', '--index-info'], lines.join(''))
  return (await git(['write-tree'])).text
}
