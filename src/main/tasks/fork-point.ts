import type { Task } from '@shared/model'
import type { Git } from '../git/git'
import { carryChanges, trialMerge } from '../git/merge-tree'
import type { Merge } from '../git/merge-tree'
import { reflogOf } from '../git/reflog'
import { isAncestor, mergeBase } from '../git/rev-parse'
import { resolveBase } from './checkout'

const MOST_EARLIER_TIPS = 100

/**
 * The commit of its base at which a task's own work begins. The base may have been amended or reset since, and
 * what it dropped is not the task's, unless it had come from there. So the base's earlier tips count too.
 */
export async function forkPoint(
  git: Git,
  cwd: string,
  { id, base, branch, origin }: Task,
  head = 'HEAD',
): Promise<string | undefined> {
  if (!base) return undefined
  const ref = `refs/heads/${base}`
  const moves = origin === 'new' ? await reflogOf(git, cwd, ref, MOST_EARLIER_TIPS) : []
  const tip = moves.length > 0 ? ref : await resolveBase(git, cwd, base)
  const earlier = moves.filter(
    ({ why }) => !why.split(/[\s:]/).some((word) => word === id || word === branch),
  )
  return tip && mergeBase(git, cwd, head, [tip, ...earlier.map(({ commit }) => commit)])
}

/** The base with the task's own changes, and nothing else. `droppedAt` is the fork point, if the base has lost that. */
export async function mergeIntoBase(
  git: Git,
  cwd: string,
  { base, tip, fork }: { base: string; tip: string; fork: string | undefined },
): Promise<Merge & { droppedAt?: string }> {
  if (!fork || (await isAncestor(git, cwd, fork, base))) return trialMerge(git, cwd, base, tip)
  return { ...(await carryChanges(git, cwd, { from: fork, to: tip, onto: base })), droppedAt: fork }
}
