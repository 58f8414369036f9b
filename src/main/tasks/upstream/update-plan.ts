// What it takes to put a task's commits on the newest of its base, for Muster and for an agent.
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { quotePosix, someOf } from '@shared/text'
import { currentBranch, isMadeByMuster } from '../../git/branches'
import type { Git } from '../../git/git'
import { carryChanges, trialMerge, withoutSide } from '../../git/merge-tree'
import type { Merge } from '../../git/merge-tree'
import { UPDATED, commitsMadeBy, reflogOf } from '../../git/reflog'
import { isAncestor } from '../../git/rev-parse'
import { treeOf } from '../../git/trees'
import { commitAsUser } from '../../git/user-commit'
import { mergeIntoBase, readFooting, targetOf } from '../fork-point'
import type { Footing } from '../fork-point'
import { headsOf } from './base'
import type { Tip } from './base'
import { replay } from './replay'

const NAMED = 5

/** It takes judgement, so nothing was changed. */
export class UpdateConflict extends MusterError {
  constructor(
    { name }: Tip,
    readonly paths: string[],
  ) {
    super(
      'conflict',
      paths.length > 0
        ? `It conflicts with ${name} in ${someOf(paths, NAMED)}.`
        : `Its commits cannot simply be moved on to ${name}.`,
    )
  }
}

export interface UpdatePlan {
  onto: Tip
  head: string
  tree: string
  /** For the log of the branch. */
  why: string
  /** Entries of `takenIn` that a merge leaves in the task's history, although its own work then begins at `onto`. */
  outdated?: string[]
}

async function mayRewrite(git: Git, root: string, { origin }: Task): Promise<boolean> {
  const branch = await currentBranch(git, root)
  return !branch || isMadeByMuster(git, root, branch, origin === 'new')
}

/** Nothing if it stands there already. */
export async function findTarget(
  git: Git,
  root: string,
  task: Task,
  head: string,
): Promise<{ footing: Footing; onto: Tip } | undefined> {
  const footing = await readFooting(git, root, task, head)
  if (!footing)
    throw new MusterError(
      'not_found',
      `${task.base} is gone, or shares no history with "${task.title}". Change its base.`,
    )
  const target = await targetOf(git, root, footing)
  const onto = target ?? footing.base.newest
  if (!footing.isAstray && (await isAncestor(git, root, onto.commit, head))) return undefined
  if (!target && footing.isAstray)
    throw new MusterError(
      'conflict',
      `"${task.title}" builds on both ${headsOf(footing.base)
        .map(({ name }) => name)
        .join(' and ')}, which have diverged. Update ${task.base} first.`,
    )
  return { footing, onto }
}

function cleanTree(onto: Tip, { isClean, tree, paths }: Merge): string {
  if (!isClean) throw new UpdateConflict(onto, [...new Set(paths.map(withoutSide))])
  return tree
}

async function mergeCommit(
  git: Git,
  root: string,
  task: Task,
  { head, tree }: { head: string; tree: string },
  onto: Tip,
): Promise<Pick<UpdatePlan, 'head' | 'why'>> {
  const message = `Merge ${onto.name} into ${task.branch ?? task.title}`
  const merge = await commitAsUser(git, root, { tree, parents: [head, onto.commit], message })
  return { head: merge, why: `${UPDATED} ${merge}` }
}

export async function planMerge(
  git: Git,
  root: string,
  task: Task,
  now: { head: string; tree: string },
  onto: Tip,
): Promise<UpdatePlan> {
  const { head } = now
  const committed = cleanTree(onto, await trialMerge(git, root, head, onto.commit))
  const tree = cleanTree(onto, await carryChanges(git, root, { from: head, to: now.tree, onto: committed }))
  if (await isAncestor(git, root, head, onto.commit)) return { onto, tree, head: onto.commit, why: UPDATED }
  return { onto, tree, ...(await mergeCommit(git, root, task, { head, tree: committed }, onto)) }
}

/** Its commits are replayed. A branch that Muster did not make gets a merge, as does one that cannot be replayed. */
export async function planUpdate(
  git: Git,
  root: string,
  task: Task,
  now: { head: string; tree: string },
  { footing: { fork, isAstray, disowned }, onto }: { footing: Footing; onto: Tip },
): Promise<UpdatePlan> {
  const { head } = now
  const clean = (merge: Merge): string => cleanTree(onto, merge)
  const hasOnlyUncommitted = head === fork
  const committed = hasOnlyUncommitted
    ? await treeOf(git, root, onto.commit)
    : clean(
        await mergeIntoBase(git, root, { base: onto.commit, tip: head, fork: isAstray ? fork : undefined }),
      )
  const tree = clean(await carryChanges(git, root, { from: head, to: now.tree, onto: committed }))
  if (hasOnlyUncommitted && !isAstray) return { onto, tree, head: onto.commit, why: UPDATED }

  const replayed =
    (await mayRewrite(git, root, task)) && (await replay(git, root, { fork, head, onto: onto.commit }))
  if (replayed && (await treeOf(git, root, replayed.head)) === committed) {
    const madeHere = commitsMadeBy(await reflogOf(git, root, 'HEAD'))
    const own = [...replayed.copies].flatMap(([old, copy]) => (madeHere.has(old) ? copy : []))
    return { onto, tree, head: replayed.head, why: [UPDATED, ...own].join(' ') }
  }
  // A merge commit with other files than a merge gives would hide changes from every later merge.
  if (isAstray && clean(await trialMerge(git, root, head, onto.commit)) !== committed)
    throw new UpdateConflict(onto, [])
  const merge = await mergeCommit(git, root, task, { head, tree: committed }, onto)
  return { onto, tree, ...merge, outdated: disowned }
}

/** What to run in the task to do it by hand. */
export async function updateCommands(git: Git, root: string, task: Task): Promise<string[]> {
  const footing = await readFooting(git, root, task)
  if (!footing) return [`git rebase ${quotePosix(task.base ?? '')}`]
  const { base, fork, isAstray } = footing
  const names = headsOf(base).map(({ name }) => quotePosix(name))
  const [first, ...others] = names
  const merges = others.map((name) => `git merge ${name}`)
  if (isAstray) return [`git rebase --onto ${first} ${fork}`, ...merges]
  // A rebase would copy one side's unshared commits, which would then pass for the task's.
  const isPlain = others.length === 0 && (await mayRewrite(git, root, task))
  return isPlain ? [`git rebase ${first}`] : [`git merge ${first}`, ...merges]
}
