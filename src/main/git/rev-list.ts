import type { Git } from './git'

/** Commits that only `tip` leads to: no other branch, remote branch or tag has them. */
export async function countOwnCommits(
  git: Git,
  cwd: string,
  tip: string,
  ownBranch?: string,
): Promise<number> {
  const others = [...(ownBranch ? [`--exclude=${ownBranch}`] : []), '--branches', '--remotes', '--tags']
  return Number((await git(cwd, ['rev-list', '--count', tip, '--not', ...others, '--'])).text)
}
