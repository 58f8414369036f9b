import type { Task } from '@shared/model'
import type { Git } from '../git/git'
import { carryChanges, trialMerge } from '../git/merge-tree'
import type { Merge } from '../git/merge-tree'
import { isMadeHere, reflogOf } from '../git/reflog'
import type { RefMove } from '../git/reflog'
import { isAncestor, mergeBase } from '../git/rev-parse'
import { resolveBase } from './checkout'

const MOST_EARLIER_TIPS = 100
const MOVES_FORWARD =
  /^(commit:|commit \((initial|merge)\)|merge |clone:|branch: Created|muster: created|muster: landed \S|cherry-pick|revert)/

/** Where the task's own work begins among the commits that the base has dropped, if any of them is its own. */
async function startOfOwn(
  git: Git,
  cwd: string,
  { id }: Task,
  range: string[],
  baseMoves: RefMove[],
): Promise<string | undefined> {
  const { text } = await git(cwd, ['rev-list', '--topo-order', '--parents', ...range, '--'])
  const parents = new Map(text.split('\n').map((line) => line.split(' ', 2) as [string, string]))
  const madeHere = new Set((await reflogOf(git, cwd, 'HEAD')).filter(isMadeHere).map(({ commit }) => commit))
  const landing = baseMoves.findLastIndex(({ commit, why }) => why.endsWith(id) && parents.has(commit))
  const [first, second] = [
    [...parents].findLast(([commit]) => madeHere.has(commit))?.[1],
    landing < 0 ? undefined : baseMoves[landing + 1]?.commit,
  ].filter((commit) => commit !== undefined)
  return first && second ? mergeBase(git, cwd, first, [second]) : first
}

/**
 * The commit of its base at which a task's own work begins. The base may have been amended or reset since, and
 * what it dropped is not the task's, unless it had come from there. So the base's earlier tips count too.
 */
export async function forkPoint(
  git: Git,
  cwd: string,
  task: Task,
  head = 'HEAD',
): Promise<string | undefined> {
  const { base, origin } = task
  if (!base) return undefined
  const ref = `refs/heads/${base}`
  const moves = origin === 'new' ? await reflogOf(git, cwd, ref, MOST_EARLIER_TIPS) : []
  const tip = moves.length > 0 ? ref : await resolveBase(git, cwd, base)
  if (!tip) return undefined
  if (moves.every(({ why }) => MOVES_FORWARD.test(why))) return mergeBase(git, cwd, head, [tip])
  const fork = await mergeBase(git, cwd, head, [tip, ...moves.map(({ commit }) => commit)])
  if (!fork || (await isAncestor(git, cwd, fork, tip))) return fork
  const start = await startOfOwn(git, cwd, task, [fork, `^${tip}`], moves)
  return start ? mergeBase(git, cwd, head, [tip, start]) : fork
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
