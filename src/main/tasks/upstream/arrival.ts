import type { Task } from '@shared/model'
import type { Git } from '../../git/git'
import { trackingRef } from '../../git/remotes'
import { isAncestor, mergeBase } from '../../git/rev-parse'
import type { Base } from './base'
import { findChangesInBase } from './in-base'

/** A task's work up to `commit` is in its base as `landedAs`. */
export interface Arrival {
  commit: string
  landedAs: string
  /** The task has later commits. */
  isPartial?: boolean
}

async function lastPushed(git: Git, cwd: string, branch: string, head: string): Promise<string | undefined> {
  const { text } = await git(cwd, ['for-each-ref', '--format=%(objectname)', trackingRef('*', branch)])
  return text ? mergeBase(git, cwd, head, text.split('\n')) : undefined
}

/** Whether the base has the changes of a task's commits, or of those that were pushed. Its files have no say. */
export async function findArrival(
  git: Git,
  cwd: string,
  { branch }: Task,
  { head, fork, base }: { head: string; fork: string; base: Base },
): Promise<Arrival | undefined> {
  if (head === fork) return undefined
  const landedAs = await findChangesInBase(git, cwd, fork, head, base)
  if (landedAs) {
    // HEAD may be detached at an earlier commit.
    const isPartial = branch !== null && !(await isAncestor(git, cwd, `refs/heads/${branch}`, head))
    return { commit: head, landedAs, isPartial }
  }
  const pushed = branch && (await lastPushed(git, cwd, branch, head))
  if (!pushed || pushed === head || (await mergeBase(git, cwd, pushed, [fork])) !== fork) return undefined
  const partAs = await findChangesInBase(git, cwd, fork, pushed, base)
  return partAs ? { commit: pushed, landedAs: partAs, isPartial: true } : undefined
}
