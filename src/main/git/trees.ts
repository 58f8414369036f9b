import type { Git, IndexGit } from './git'
import { asInput, rawFields } from './raw-path'
import type { RawPath } from './raw-path'

export interface Content {
  mode: string
  object: string
}

export interface Entry {
  path: RawPath
  /** Without it, the path is absent. */
  content?: Content
}

export interface TreeChange extends Entry {
  old?: Content
}

/** Reads `--raw -z --no-renames`, of one diff or of a log of many. */
export function parseRawChanges(fields: string[]): TreeChange[] {
  const changes: TreeChange[] = []
  const side = (mode = '', object = ''): Content | undefined => (Number(mode) ? { mode, object } : undefined)
  for (let at = 0; at + 1 < fields.length; at += 2) {
    const [oldMode, mode, oldObject, object] = (fields[at] ?? '').replace(/^\n*:/, '').split(' ')
    changes.push({ path: fields[at + 1] ?? '', old: side(oldMode, oldObject), content: side(mode, object) })
  }
  return changes
}

export const RAW_CHANGES = ['--raw', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none']

export async function diffTrees(git: Git, cwd: string, from: string, to: string): Promise<TreeChange[]> {
  return parseRawChanges(rawFields(await git(cwd, ['diff-tree', '-r', ...RAW_CHANGES, from, to])))
}

export const treeOf = async (git: Git, cwd: string, commit: string): Promise<string> =>
  (await git(cwd, ['rev-parse', '--verify', `${commit}^{tree}`])).text

export const emptyTree = async (git: Git, cwd: string): Promise<string> =>
  (await git(cwd, ['mktree'], { input: '' })).text

/** Writes a tree with some entries changed. It replaces what the index held. */
export async function treeWith(index: IndexGit, tree: string, entries: Entry[]): Promise<string> {
  await index(['read-tree', tree])
  const lines = entries.map(
    ({ path, content }) => `${content?.mode ?? 0} ${content?.object ?? '0'.repeat(tree.length)}\t${path}`,
  )
  await index(['update-index', '--add', '--replace', '-z', '--index-info'], { input: asInput(lines) })
  // Or a partial clone would fetch every file that it has left out.
  return (await index(['write-tree', '--missing-ok'])).text
}
