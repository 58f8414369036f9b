import { MusterError } from '@shared/errors'
import { currentBranch } from '../../git/branches'
import type { Git } from '../../git/git'
import type { RawPath } from '../../git/raw-path'
import { isAncestor, resolveCommit } from '../../git/rev-parse'
import { emptyTree } from '../../git/trees'
import { isMidMerge, listWorktrees, rebaseIn } from '../../git/worktree'
import { refuseIfAtWork } from '../checkout'
import type { TaskContext } from '../context'
import { InTheWay } from '../files/moves'
import { stageTree } from '../files/stage-tree'

/** What the landing was made for is no longer so. It starts again. */
export class Overtaken extends Error {}

export interface Advance {
  branch: string
  from: string | undefined
  to: string
  /** Where the branch is checked out. */
  checkout: string | undefined
  /** For the branch's log. */
  why: string
}

export async function checkoutOfBranch(git: Git, cwd: string, branch: string): Promise<string | undefined> {
  const checkouts = await listWorktrees(git, cwd)
  const checkout = checkouts.find(
    (one) => one.branch === branch || rebaseIn(one.path)?.branch === branch,
  )?.path
  if (checkout && isMidMerge(checkout))
    throw new MusterError(
      'conflict',
      `${branch} is being merged or rebased in ${checkout}. Finish that, and try again.`,
    )
  return checkout
}

/**
 * Moves a branch on from one commit to another, or throws having changed nothing. Where it is checked out its files
 * move too, unless that would touch one that is changed, untracked or ignored. Resolves to what had to be pinned there.
 * `whenSure` is called once nothing is seen to be in the way.
 */
export async function advanceBranch(
  context: TaskContext,
  git: Git,
  cwd: string,
  { branch, from, to, checkout, why }: Advance,
  whenSure?: () => Promise<void>,
): Promise<RawPath[]> {
  let pinned: RawPath[] = []
  const ref = `refs/heads/${branch}`
  const hasMoved = async (): Promise<boolean> => (await resolveCommit(git, cwd, ref)) !== from
  const owner = context.store.tasks
    .all()
    .find(({ worktree, archived }) => checkout && worktree === checkout && !archived)
  if (owner) refuseIfAtWork(context.store, owner)
  if ((await hasMoved()) || (await checkoutOfBranch(git, cwd, branch)) !== checkout) throw new Overtaken()
  const update = ['update-ref', '-m', why, ref, to, from ?? '']
  try {
    if (!checkout) {
      await whenSure?.()
      await git(cwd, update)
    } else
      await context.operations.change(git, checkout, async (stage, swap) => {
        const prepared = await stageTree(git, stage, from ?? (await emptyTree(git, checkout)), to)
        const moveHead = async (): Promise<void> => {
          if ((await currentBranch(git, checkout)) !== branch) throw new Overtaken()
          await git(checkout, update)
        }
        await whenSure?.()
        pinned = await swap(prepared, { ref, from, to, keepsStaged: true, moveHead })
      })
  } catch (error) {
    if (await isAncestor(context.git, cwd, to, ref)) return pinned
    if (await hasMoved()) throw new Overtaken()
    throw error instanceof InTheWay
      ? new MusterError(
          'conflict',
          `Your own work in ${checkout} is in the way, and was left as it is: ${error.path}`,
        )
      : error
  }
  return pinned
}

/** As after `git merge --ff-only`. The hook cannot take the landing back. */
export async function announceAdvance(git: Git, { checkout, from }: Advance): Promise<void> {
  if (!checkout) return
  if (from) await git(checkout, ['update-ref', 'ORIG_HEAD', from], { allow: 'any' })
  await git(checkout, ['hook', 'run', '--ignore-missing', 'post-merge', '--', '0'], { allow: 'any' })
}
