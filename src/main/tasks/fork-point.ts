import type { Task } from '@shared/model'
import type { Git } from '../git/git'
import { countLacking, joinCommits, mergeBases } from '../git/history'
import { carryChanges, trialMerge } from '../git/merge-tree'
import type { Merge } from '../git/merge-tree'
import { commitsMadeBy, reflogOf } from '../git/reflog'
import type { RefMove } from '../git/reflog'
import { isAncestor, mergeBase } from '../git/rev-parse'
import { treeOf } from '../git/trees'
import { findHolder, headsOf, readBase } from './upstream/base'
import type { Base, Tip } from './upstream/base'

export const MOST_EARLIER_TIPS = 100
const MOVES_FORWARD =
  /^(commit:|commit \((initial|merge)\)|merge |clone:|branch: Created|muster: created|muster: landed \S|muster: caught up|cherry-pick|revert|(fetch|pull).*: ([Ff]ast-forward|storing head)$)/

/** How a task stands on its base. */
export interface Footing {
  base: Base
  /** The commit at which its own work begins. */
  fork: string
  /** It stands on commits that are not its own, and that the base does not have in that form. */
  isAstray: boolean
  /** Commits under it that are known not to be its own, and that no commit of the base stands for. */
  disowned: string[]
  /** Commits of the base that its work builds on. */
  needs: string[]
}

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
  const madeHere = commitsMadeBy(await reflogOf(git, cwd, 'HEAD'))
  const landing = baseMoves.findLastIndex(({ commit, why }) => why.endsWith(id) && parents.has(commit))
  const [first, second] = [
    [...parents].findLast(([commit]) => madeHere.has(commit))?.[1],
    landing < 0 ? undefined : baseMoves[landing + 1]?.commit,
  ].filter((commit) => commit !== undefined)
  return first && second ? mergeBase(git, cwd, first, [second]) : first
}

/** A branch may have been amended or reset, and what it dropped is not the task's, unless it had come from there. */
async function droppedBy(
  git: Git,
  cwd: string,
  { task, head, shared }: { task: Task; head: string; shared: string[] },
  { ref, commit: tip }: Tip,
): Promise<string[]> {
  const moves = await reflogOf(git, cwd, ref, MOST_EARLIER_TIPS)
  if (moves.every(({ why }) => MOVES_FORWARD.test(why))) return []
  const fork = await mergeBase(git, cwd, head, [...shared, ...moves.map(({ commit }) => commit)])
  // A task that has merged the rewritten branch stands on that.
  if (!fork || shared.includes(fork) || (await countLacking(git, cwd, shared, [fork])) > 0) return []
  const start = await startOfOwn(git, cwd, task, [fork, ...shared.map((one) => `^${one}`)], moves)
  if (!start) return [fork]
  // A rebase drops the commits that the task has landed there, but keeps their changes.
  const { isClean, tree } = await carryChanges(git, cwd, { from: start, to: fork, onto: tip })
  return [isClean && tree === (await treeOf(git, cwd, tip)) ? fork : start]
}

/** Those of the task's `takenIn` that bear on this commit of it. */
async function takenInBy(
  git: Git,
  cwd: string,
  { takenIn = [] }: Task,
  head: string,
  base: Base,
): Promise<NonNullable<Task['takenIn']>> {
  const found = []
  for (const entry of takenIn) {
    const { commit, landedAs } = entry
    if (!(await isAncestor(git, cwd, commit, head))) continue
    const isVoid =
      landedAs &&
      ((await isAncestor(git, cwd, landedAs, head)) ||
        !(await findHolder(git, cwd, headsOf(base), [landedAs])))
    if (!isVoid) found.push(entry)
  }
  return found
}

/** Nothing if its base is gone, or shares no history with it. */
export async function readFooting(
  git: Git,
  cwd: string,
  task: Task,
  head = 'HEAD',
): Promise<Footing | undefined> {
  const base = await readBase(git, cwd, task)
  if (!base) return undefined
  const tips = headsOf(base).map(({ commit }) => commit)
  const shared = tips.includes(head) ? [head] : await mergeBases(git, cwd, head, tips)
  const takenIn = await takenInBy(git, cwd, task, head, base)
  const foreign = takenIn.map(({ commit }) => commit)
  // A branch that was there before the task may well own what its base has dropped.
  if (task.origin === 'new' || task.onTaskId)
    for (const tip of base.tips)
      if (tip === base.local || task.fork !== shared[0])
        foreign.push(...(await droppedBy(git, cwd, { task, head, shared }, tip)))
  const forks = foreign.length > 0 ? await mergeBases(git, cwd, head, [...tips, ...foreign]) : shared
  const fork = await joinCommits(git, cwd, forks)
  if (!fork) return undefined
  return {
    base,
    fork,
    isAstray: forks.some((one) => !shared.includes(one)),
    disowned: takenIn.flatMap(({ commit, landedAs }) => (landedAs ? [] : commit)),
    needs: [...shared, ...takenIn.flatMap(({ landedAs }) => landedAs ?? [])],
  }
}

/** The commit at which a task's own work begins. If its base is gone, that is where it was last seen to. */
export async function forkPoint(
  git: Git,
  cwd: string,
  task: Task,
  head = 'HEAD',
): Promise<string | undefined> {
  return (
    (await readFooting(git, cwd, task, head))?.fork ?? (task.fork && mergeBase(git, cwd, head, [task.fork]))
  )
}

/** The copy of its base that a task can move on to. None, if it builds on two that have diverged. */
export async function targetOf(git: Git, cwd: string, { base, needs }: Footing): Promise<Tip | undefined> {
  return base.diverged.length === 0 ? base.newest : findHolder(git, cwd, headsOf(base), needs)
}

/** The base with the task's own changes, and nothing else. `droppedAt` is the fork point, if the base lacks that. */
export async function mergeIntoBase(
  git: Git,
  cwd: string,
  { base, tip, fork }: { base: string; tip: string; fork: string | undefined },
): Promise<Merge & { droppedAt?: string }> {
  if (!fork || (await isAncestor(git, cwd, fork, base))) return trialMerge(git, cwd, base, tip)
  return { ...(await carryChanges(git, cwd, { from: fork, to: tip, onto: base })), droppedAt: fork }
}
