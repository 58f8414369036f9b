import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { MusterError } from '@shared/errors'
import { currentBranch } from '../../git/branches'
import { reasonIn } from '../../git/git'
import type { Git } from '../../git/git'
import { resolveCommit } from '../../git/rev-parse'
import { gitFolderOf, listWorktrees } from '../../git/worktree'

/** The branch that a checkout is rebasing. Its HEAD is detached meanwhile. */
export function branchBeingRebased(checkout: string): string | undefined {
  for (const folder of ['rebase-merge', 'rebase-apply']) {
    try {
      return readFileSync(join(gitFolderOf(checkout) ?? checkout, folder, 'head-name'), 'utf8')
        .trim()
        .replace(/^refs\/heads\//, '')
    } catch {
      // Not in this way.
    }
  }
  return undefined
}

/**
 * Moves a branch on from one commit to another, and resolves to false if it is no longer at the first. Where it is
 * checked out its files move too, and git refuses rather than touch any that is changed, untracked or ignored.
 */
export async function advanceBranch(
  git: Git,
  cwd: string,
  branch: string,
  from: string | undefined,
  to: string,
): Promise<boolean> {
  const ref = `refs/heads/${branch}`
  const checkouts = await listWorktrees(git, cwd)
  const rebasing = checkouts.find(({ path }) => branchBeingRebased(path) === branch)
  if (rebasing)
    throw new MusterError(
      'conflict',
      `${branch} is being rebased in ${rebasing.path}. Finish that, and land again.`,
    )
  const checkout = checkouts.find((one) => one.branch === branch)?.path
  const hasMoved = async (): Promise<boolean> => (await resolveCommit(git, cwd, ref)) !== from
  if ((await hasMoved()) || (checkout && (await currentBranch(git, checkout)) !== branch)) return false

  const merge = [
    '-c',
    `branch.${branch}.mergeOptions=`,
    'merge',
    '--ff-only',
    '--quiet',
    '--no-overwrite-ignore',
    '--no-autostash',
    '--no-verify-signatures',
    to,
  ]
  const { code, stderr } = await git(
    checkout ?? cwd,
    checkout ? merge : ['update-ref', '-m', 'muster: landed', ref, to, from ?? ''],
    { allow: [1, 2, 128] },
  )
  if (code === 0) return true
  if (await hasMoved()) return false
  const why = reasonIn(stderr).replace(/ (Please|Aborting).*/, '')
  throw new MusterError(
    'conflict',
    checkout ? `Your own work in ${checkout} is in the way, and was left as it is: ${why}` : why,
  )
}
