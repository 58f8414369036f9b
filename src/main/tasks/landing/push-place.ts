import type { Git } from '../../git/git'
import { hasPushHook, hooksFolder } from '../../git/hooks'
import { readStatus } from '../../git/status'
import { lend } from './lend'
import type { Scratch } from './scratch'

/**
 * The checkout to push a landing from. A `pre-push` hook judges the HEAD and files around it, which in the task are
 * not what is pushed, so it gets the scratch worktree.
 */
export async function placeToPush(
  git: Git,
  scratch: Scratch,
  project: string,
  commit: string,
): Promise<string> {
  const { source } = scratch
  if (!(await hasPushHook(git, source, await hooksFolder(git, source, project)))) return source
  await scratch.checkOut(commit)
  await scratch.addSubmodules()
  lend(scratch, (await readStatus(git, source, 'latin1')).ignored)
  return scratch.path
}
