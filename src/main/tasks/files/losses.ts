import { join } from 'node:path'
import { formatBytes, plural, someOf } from '@shared/text'
import { currentBranch } from '../../git/branches'
import type { Git } from '../../git/git'
import { countOwnCommits } from '../../git/rev-list'
import { isMidMerge } from '../../git/worktree'
import type { Contents } from '../lifecycle/archive/contents'
import { keptInSandbox } from '../sandbox/private-git'

export const NAMED_PATHS = 20

/** A submodule's commits and stashes that no remote has, leaving out those that it was first checked out with. */
async function countMadeHere(git: Git, submodule: string): Promise<number> {
  const moves = (await git(submodule, ['reflog', '--format=%H %gs', '--'], { allow: [128] })).text
    .split('\n')
    .filter(Boolean)
    .reverse()
  const firstOwn = moves.findIndex((move) => !/^\w+ (clone|checkout):/.test(move))
  const input = moves
    .map((move, index) => `${firstOwn < 0 || index < firstOwn ? '^' : ''}${move.split(' ')[0]}\n`)
    .join('')
  return Number(
    (
      await git(submodule, ['rev-list', '--count', '--all', '--stdin', '--not', '--remotes', '--tags'], {
        input,
      })
    ).text,
  )
}

/** What exists only in this worktree, as phrases for a person. Its branch is a separate matter. */
export async function lossesIn(
  git: Git,
  worktree: string,
  { uncommitted, ignored, submodules }: Contents,
): Promise<string[]> {
  const losses: string[] = []
  if (uncommitted.length > 0)
    losses.push(`${plural(uncommitted.length, 'uncommitted file')}: ${someOf(uncommitted, NAMED_PATHS)}`)
  if (ignored.length > 0) {
    const size = formatBytes(ignored.reduce((sum, { bytes }) => sum + bytes, 0))
    losses.push(
      `${plural(ignored.length, 'ignored item')} (${size}): ${someOf(ignored.map(({ path }) => path).sort(), NAMED_PATHS)}`,
    )
  }
  const detached = (await currentBranch(git, worktree)) ? 0 : await countOwnCommits(git, worktree, 'HEAD')
  if (detached > 0) losses.push(`${plural(detached, 'commit')} on no branch`)
  if (isMidMerge(worktree)) losses.push('a merge or rebase under way, with whatever it has stashed')
  losses.push(...(await keptInSandbox(git, worktree)))

  for (const { path } of submodules) {
    const unpushed = await countMadeHere(git, join(worktree, path))
    if (unpushed > 0) losses.push(`${plural(unpushed, 'unpushed commit')} in the submodule ${path}`)
  }
  return losses
}
