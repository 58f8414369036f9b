import type { Task } from '@shared/model'
import type { Git } from '../../git/git'
import { carryChanges, withoutSide } from '../../git/merge-tree'
import { raw, touching } from '../../git/raw-path'
import { reflogOf } from '../../git/reflog'
import { isAncestor, mergeBase } from '../../git/rev-parse'
import { withPrivateIndex } from '../../git/snapshot'
import { diffTrees, treeWith } from '../../git/trees'
import { forkPoint } from '../fork-point'

const MOST_BRANCHES = 200
const MADE_HERE =
  /^(commit|cherry-pick|revert|am\b|[^:]*\((pick|reword|edit|squash|fixup|continue)\)|[^:]*: Merge made)/

/** A task's files at an earlier moment, with the commits that they stood on. */
export interface Moment {
  tree: string
  head?: string
  base?: string
}

/** The newest commit under a task that is somebody else's work: its base's, or that of a branch that it took in. */
async function groundOf(git: Git, root: string, task: Task, head: string): Promise<string | undefined> {
  const [moves, fork] = await Promise.all([reflogOf(git, root, 'HEAD'), forkPoint(git, root, task, head)])
  // In the project's own folder, that is whatever HEAD last moved to without a commit being made.
  if (!task.base) return moves.find(({ why }) => !/^(commit|cherry-pick|revert|am)\b/.test(why))?.commit

  const listing = [
    'for-each-ref',
    '--sort=-committerdate',
    `--count=${MOST_BRANCHES}`,
    '--format=%(objectname) %(refname)',
  ]
  const others = (await git(root, [...listing, 'refs/heads', 'refs/remotes'])).text
    .split('\n')
    .flatMap((line) => (line && !line.endsWith(`/${task.branch}`) ? line.slice(0, line.indexOf(' ')) : []))
  const widest = await mergeBase(git, root, head, [...(fork ? [fork] : []), ...others])
  // Another branch may as well have been built on this task.
  return moves.some(({ commit, why }) => commit === widest && MADE_HERE.test(why)) ? fork : widest
}

/**
 * The task's own changes of an earlier moment, on top of what it stands on now. Comparing with the old files
 * themselves would take everything that it has gained from others since for its own. A file in which the two
 * conflict is named, and taken from `fallback`, or else from the present ground.
 */
export async function bringForward(
  { git, scratchFolder }: { git: Git; scratchFolder: string },
  { task, root, head }: { task: Task; root: string; head: string | undefined },
  then: Moment,
  fallback?: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const unchanged = { tree: then.tree, conflicts: [] }
  if (!head || !then.head || head === then.head) return unchanged
  const ground = await groundOf(git, root, task, head)
  if (!ground) return unchanged
  const earlier = task.base
    ? await mergeBase(git, root, then.head, [ground, ...(then.base ? [then.base] : [])])
    : (await isAncestor(git, root, ground, then.head)) && (await isAncestor(git, root, then.head, head))
      ? ground
      : then.head
  if (earlier === ground) return unchanged

  const { tree, paths } = await carryChanges(git, root, {
    from: earlier ?? then.head,
    to: then.tree,
    onto: ground,
  })
  const conflicts = [...new Set(paths.map(withoutSide))]
  if (conflicts.length === 0) return { tree, conflicts }
  const isInConflict = touching([...paths, ...conflicts].map(raw))
  const patches = (await diffTrees(git, root, tree, fallback ?? ground)).filter(({ path }) =>
    isInConflict(path),
  )
  return {
    tree: await withPrivateIndex(git, root, scratchFolder, (index) => treeWith(index, tree, patches)),
    conflicts,
  }
}
