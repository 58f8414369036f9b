// GitHub's three ways to merge, done with git. Each gives the base's new tip.
import type { HostedRepository, MergeMethod } from './hosted'

const AS_GITHUB = ['-c', 'committer.name=GitHub', '-c', 'committer.email=noreply@example.com']

/** Nothing, if they conflict. */
export function mergedTree(repository: HostedRepository, base: string, head: string): string | undefined {
  try {
    return repository.git('merge-tree', '--write-tree', base, head)
  } catch {
    return undefined
  }
}

/** GitHub makes new commits even where it could fast-forward. */
function rebase(repository: HostedRepository, base: string, head: string): string {
  const { world } = repository
  const checkout = world.path('github/checkout')
  repository.git('worktree', 'add', '--quiet', '--detach', checkout, head)
  try {
    world.git(checkout, ...AS_GITHUB, 'rebase', '--quiet', '--force-rebase', base)
    return world.git(checkout, 'rev-parse', 'HEAD')
  } catch {
    throw new Error("This branch can't be rebased")
  } finally {
    repository.git('worktree', 'remove', '--force', checkout)
  }
}

export function mergeCommits(
  repository: HostedRepository,
  method: MergeMethod,
  { base, head, message }: Record<'base' | 'head' | 'message', string>,
): string {
  const tree = mergedTree(repository, base, head)
  if (!tree) throw new Error('Pull Request is not mergeable')
  if (method === 'REBASE') return rebase(repository, base, head)
  const parents = ['-p', base, ...(method === 'MERGE' ? ['-p', head] : [])]
  return repository.git(...AS_GITHUB, 'commit-tree', ...parents, '-m', message, tree)
}
