import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { MusterError, asWarning, detailsOf, messageOf } from '@shared/errors'
import { fitWorktree } from './fit-worktree'
import { fields } from './git'
import type { Git } from './git'
import { ignoreUntrackedHooks } from './hooks'
import { requireGitFolder } from './worktree'

const HOOK_TIMEOUT_MS = 120_000

function lfsError(problem: string, output?: string): MusterError {
  return new MusterError(
    'failed',
    `This repository keeps files in Git LFS, but ${problem}, then run "git lfs install".`,
    { cause: 'filter', output },
  )
}

async function requireLfsIfUsed(git: Git, worktree: string): Promise<void> {
  if (fields(await git(worktree, ['ls-files', '-z', '--', ':(attr:filter=lfs)'])).length === 0) return
  const filter = await git(worktree, ['config', '--get-regexp', '^filter\\.lfs\\.(process|smudge)$'], {
    allow: [1],
  })
  // Without the filter, git would leave pointer files in place of the content.
  if (filter.code !== 0) throw lfsError('git is not set up for it. Install git-lfs')
  await ignoreUntrackedHooks(git, worktree)
}

/** Fills a new worktree with its files, and returns warnings. With `canResume`, files that an earlier try finished stay. */
export async function checkOutFiles(
  git: Git,
  worktree: string,
  { canResume = false } = {},
): Promise<string[]> {
  const index = join(requireGitFolder(worktree), 'index')
  if (!canResume || !existsSync(index)) {
    // A git that was killed leaves it behind.
    rmSync(`${index}.lock`, { force: true })
    try {
      await fitWorktree(git, worktree)
      await git(worktree, ['reset', '--hard', '--quiet', '--no-recurse-submodules'])
      await requireLfsIfUsed(git, worktree)
    } catch (error) {
      rmSync(index, { force: true })
      const { output = '' } = detailsOf(error)
      throw /git-lfs.*not found/.test(output)
        ? lfsError('git-lfs is not on your PATH. Install it', output)
        : error
    }
  }

  // `git worktree add` would run this hook, and fail with it. A hook that wants installed packages cannot pass yet.
  const head = (await git(worktree, ['rev-parse', 'HEAD'])).text
  const hook = ['hook', 'run', '--ignore-missing', 'post-checkout', '--', '0'.repeat(head.length), head, '1']
  return git(worktree, hook, { timeoutMs: HOOK_TIMEOUT_MS }).then(
    () => [],
    (error: unknown) => [asWarning(messageOf(error).replace(/^git hook/, 'The post-checkout hook'), error)],
  )
}
