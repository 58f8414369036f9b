import type { Task } from '@shared/model'
import type { Git } from '../../git/git'
import { commitTree } from '../../git/commit-tree'
import { carryChanges, trialMerge, withoutSide } from '../../git/merge-tree'
import { raw, touching } from '../../git/raw-path'
import { joinCommits, mergeBases } from '../../git/history'
import { commitsMadeBy, reflogOf } from '../../git/reflog'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { withPrivateIndex } from '../../git/snapshot'
import { diffTrees, treeWith } from '../../git/trees'
import { forkPoint } from '../fork-point'

const MOST_COMMITS = 500

/** A task's files at an earlier moment, with the commits that they stood on. */
export interface Moment {
  tree: string
  head?: string
  base?: string
}

/** A commit with all under a task that is somebody else's work: its base's, and whatever else it has taken in. */
async function groundOf(git: Git, root: string, task: Task, head: string): Promise<string | undefined> {
  const [moves, fork] = await Promise.all([reflogOf(git, root, 'HEAD'), forkPoint(git, root, task, head)])
  // In the project's own folder, that is whatever HEAD last moved to without a commit being made.
  if (!task.base)
    return moves.find(
      ({ commit, why }, at) =>
        commit !== moves[at + 1]?.commit && !/^(commit|cherry-pick|revert|am)\b/.test(why),
    )?.commit

  const madeHere = commitsMadeBy(moves)
  const { text } = await git(root, [
    'rev-list',
    `--max-count=${MOST_COMMITS}`,
    head,
    ...(fork ? [`^${fork}`] : []),
    '--',
  ])
  const takenIn = text.split('\n').filter((commit) => commit && !madeHere.has(commit))
  if (takenIn.length === 0) return fork
  const tips = await git(root, ['merge-base', '--independent', ...takenIn, ...(fork ? [fork] : [])])
  let [ground = head, ...others] = tips.text.split('\n')
  for (const other of others) {
    const { tree, isClean } = await trialMerge(git, root, ground, other)
    // The task has joined the two itself, so nothing that it has committed can be told apart.
    if (!isClean) return head
    ground = await commitTree(git, root, tree, 'Ground', [ground, other])
  }
  return ground
}

/** What of somebody else's the task stood on at that moment, going by all that is known now. */
async function groundThen(
  git: Git,
  root: string,
  { takenIn = [] }: Task,
  { head, base }: Moment & { head: string },
  ground: string,
): Promise<string | undefined> {
  const known = [base ?? [], takenIn.map(({ commit }) => commit)].flat()
  // Git may have pruned some of them.
  const others = await Promise.all(known.map((commit) => resolveCommit(git, root, commit)))
  return joinCommits(
    git,
    root,
    await mergeBases(git, root, head, [ground, ...others.flatMap((one) => one ?? [])]),
  )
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
    ? await groundThen(git, root, task, { ...then, head: then.head }, ground)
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
