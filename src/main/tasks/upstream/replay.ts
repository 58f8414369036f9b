import type { Git } from '../../git/git'
import { carryChanges } from '../../git/merge-tree'
import { treeOf } from '../../git/trees'
import { commitAsUser } from '../../git/user-commit'

/** A longer branch is merged instead. */
const MOST_REPLAYED = 200
const FIELDS = ['%H', '%P', '%T', '%an', '%ae', '%ad', '%B']

export interface Replayed {
  head: string
  /** The new commit for each old one that still changes something. */
  copies: Map<string, string>
}

/** A rebase that touches no checkout. Nothing, if a commit conflicts or is a merge. */
export async function replay(
  git: Git,
  cwd: string,
  { fork, head, onto }: Record<'fork' | 'head' | 'onto', string>,
): Promise<Replayed | undefined> {
  const flags = ['--reverse', '--topo-order', '--date=raw', '--encoding=UTF-8', '--no-show-signature']
  const { text } = await git(cwd, [
    'log',
    ...flags,
    `--format=${FIELDS.join('%x00')}%x00%x00`,
    `--max-count=${MOST_REPLAYED + 1}`,
    head,
    `^${fork}`,
    '--',
  ])
  const commits = text.split(/\0\0(?:\n|$)/).flatMap((entry) => (entry ? [entry.split('\0')] : []))
  if (commits.length > MOST_REPLAYED || commits.some(([, parents]) => !/^\w+$/.test(parents ?? '')))
    return undefined

  const copies = new Map<string, string>()
  let tip = { commit: onto, tree: await treeOf(git, cwd, onto) }
  for (const [old = '', parent = '', oldTree, name = '', email = '', date = '', message = ''] of commits) {
    const { tree, isClean } = await carryChanges(git, cwd, { from: parent, to: old, onto: tip.tree })
    if (!isClean) return undefined
    // One that was empty from the start was meant to be.
    if (tree === tip.tree && oldTree !== (await treeOf(git, cwd, parent))) continue
    const draft = { tree, parents: [tip.commit], message, author: { name, email, date } }
    tip = { commit: await commitAsUser(git, cwd, draft), tree }
    copies.set(old, tip.commit)
  }
  return { head: tip.commit, copies }
}
