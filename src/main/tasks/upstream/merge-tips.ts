import { MusterError } from '@shared/errors'
import { someOf } from '@shared/text'
import type { Git } from '../../git/git'
import { trialMerge } from '../../git/merge-tree'
import { isAncestor } from '../../git/rev-parse'
import { commitAsUser } from '../../git/user-commit'
import type { Tip } from './base'

const NAMED = 5

/** The commit that `git merge` of each tip would leave a branch at. It moves nothing. */
export async function mergeTips(
  git: Git,
  cwd: string,
  branch: string,
  start: string,
  tips: Tip[],
): Promise<string> {
  let merged = start
  for (const { name, commit } of tips) {
    if (await isAncestor(git, cwd, commit, merged)) continue
    if (await isAncestor(git, cwd, merged, commit)) {
      merged = commit
      continue
    }
    if ((await git(cwd, ['merge-base', merged, commit], { allow: [1] })).code !== 0)
      throw new MusterError('conflict', `${branch} and ${name} share no history, so they cannot be merged.`)
    const { tree, isClean, paths } = await trialMerge(git, cwd, merged, commit)
    if (!isClean)
      throw new MusterError(
        'conflict',
        `${branch} and ${name} have diverged, and conflict in ${someOf(paths, NAMED)}. Merge or rebase ${branch} yourself first.`,
      )
    merged = await commitAsUser(git, cwd, {
      tree,
      parents: [merged, commit],
      message: `Merge ${name} into ${branch}`,
    })
  }
  return merged
}
