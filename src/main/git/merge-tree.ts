import { commitTree } from './commit-tree'
import { gitFailure } from './failure'
import { fields } from './git'
import type { Git } from './git'

export interface Merge {
  tree: string
  isClean: boolean
  /** Those that conflict. */
  paths: string[]
}

const FLAGS = ['--write-tree', '-z', '--name-only', '--no-messages', '--allow-unrelated-histories']
const MERGE_TREE = ['-c', 'merge.conflictStyle=merge', 'merge-tree', ...FLAGS]
const UNKNOWN_OPTION = 129

/** A real merge that touches no checkout. Where it conflicts, the tree's files hold the markers. */
export async function trialMerge(git: Git, cwd: string, ours: string, theirs: string): Promise<Merge> {
  const result = await git(cwd, [...MERGE_TREE, ours, theirs], { allow: [1] })
  const [tree, ...paths] = fields(result)
  if (!tree) throw gitFailure('git merge-tree failed', result.stderr)
  return { tree, isClean: result.code === 0, paths }
}

/** Many of those, each of two commit ids, in one call. */
export async function trialMerges(git: Git, cwd: string, pairs: [string, string][]): Promise<Merge[]> {
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('')
  const { code, text, stderr } = await git(cwd, [...MERGE_TREE, '--stdin'], {
    input,
    allow: [UNKNOWN_OPTION],
  })
  const merges: Merge[] = []
  // Before 2.39.
  if (code === UNKNOWN_OPTION) for (const pair of pairs) merges.push(await trialMerge(git, cwd, ...pair))
  else
    for (const record of text.split('\0\0')) {
      const [status, tree, ...paths] = record.split('\0')
      if (tree) merges.push({ tree, isClean: status === '1', paths })
    }
  if (merges.length !== pairs.length) throw gitFailure('git merge-tree failed', stderr)
  return merges
}

export function conflictHunks(text: string): { line: number; ours: string; theirs: string }[] {
  const hunks: { line: number; ours: string; theirs: string }[] = []
  let side: 'ours' | 'theirs' | undefined
  text.split('\n').forEach((line, index) => {
    const hunk = hunks.at(-1)
    if (!side && line.startsWith('<<<<<<< ')) {
      hunks.push({ line: index + 1, ours: '', theirs: '' })
      side = 'ours'
    } else if (side === 'ours' && line.trimEnd() === '=======') side = 'theirs'
    else if (side === 'theirs' && line.startsWith('>>>>>>> ')) side = undefined
    else if (side && hunk) hunk[side] += `${line}\n`
  })
  return hunks
}

/** The changes that lead from one tree to another, merged into a third, whatever history lies between them. */
export async function carryChanges(
  git: Git,
  cwd: string,
  { from, to, onto }: Record<'from' | 'to' | 'onto', string>,
): Promise<Merge> {
  // Before 2.40, merge-tree cannot be given a base.
  const base = await commitTree(git, cwd, `${from}^{tree}`, 'Base')
  const side = (tree: string): Promise<string> => commitTree(git, cwd, `${tree}^{tree}`, 'Side', [base])
  return trialMerge(git, cwd, ...(await Promise.all([side(onto), side(to)])))
}

/** Git moves a file that has become a folder aside, under the name of its commit. */
export const withoutSide = (path: string): string => path.replace(/~[\da-f]{40,}$/, '')
