import type { Git } from './git'
import { commitTree } from './commit-tree'
import { trialMerge } from './merge-tree'

/** So that joining the same commits again gives the same commit. */
const FIXED_DATES = { GIT_AUTHOR_DATE: '@1 +0000', GIT_COMMITTER_DATE: '@1 +0000' }

/** The newest commits that `head` shares with the others. There are several where it has merged more than one. */
export async function mergeBases(git: Git, cwd: string, head: string, others: string[]): Promise<string[]> {
  const { text } = await git(cwd, ['merge-base', '--all', head, ...new Set(others)], { allow: [1, 128] })
  return text.split('\n').filter(Boolean)
}

/** One commit that holds them all, leaving out any that conflicts with those before it. */
export async function joinCommits(git: Git, cwd: string, commits: string[]): Promise<string | undefined> {
  const dated: Git = (folder, args, options) =>
    git(folder, args, { ...options, env: { ...options?.env, ...FIXED_DATES } })
  let [joined, ...others] = commits
  for (const other of others) {
    const { tree, isClean } = await trialMerge(git, cwd, joined as string, other)
    if (isClean) joined = await commitTree(dated, cwd, tree, 'Joined', [joined as string, other])
  }
  return joined
}

/** How many commits lead to `wanted` and to none of `held`. */
export async function countLacking(git: Git, cwd: string, wanted: string[], held: string[]): Promise<number> {
  if (wanted.length === 0) return 0
  return Number((await git(cwd, ['rev-list', '--count', ...wanted, '--not', ...held, '--'])).text)
}
