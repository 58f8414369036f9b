// What a worktree needs before git may touch its files, beyond what `git worktree add` gives it.
import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isFolder } from '../store/files'
import type { Git } from './git'
import { commonDirOf, recordsIn, requireGitFolder } from './worktree'

const GIT_CRYPT_KEYS = join('git-crypt', 'keys')

export const hasGitCryptKeys = (gitFolder: string): boolean => isFolder(join(gitFolder, GIT_CRYPT_KEYS))

/** git-crypt looks in the checkout's own git folder. It gets copies, since `git-crypt lock` deletes what it finds. */
function shareGitCryptKeys(commonDir: string, record: string): void {
  if (hasGitCryptKeys(record)) return
  const unlocked = [commonDir, ...recordsIn(commonDir)].find(hasGitCryptKeys)
  if (unlocked) cpSync(join(unlocked, GIT_CRYPT_KEYS), join(record, GIT_CRYPT_KEYS), { recursive: true })
}

/**
 * With `extensions.worktreeConfig`, the shared `core.bare` and `core.worktree` apply to every worktree. Git would
 * then take a new one for bare, or for the user's own checkout, and reset that.
 */
async function claimWorkTree(git: Git, commonDir: string, record: string, worktree: string): Promise<void> {
  const [shared, own] = [join(commonDir, 'config'), join(record, 'config.worktree')]
  if (!existsSync(shared) || !/worktreeconfig/i.test(readFileSync(shared, 'utf8'))) return
  const config = async (file: string, ...args: string[]): Promise<string> =>
    (await git(commonDir, ['config', '--file', file, ...args], { allow: [1] })).text
  if ((await config(shared, '--bool', 'extensions.worktreeConfig')) !== 'true') return
  if ((await config(shared, '--bool', 'core.bare')) === 'true') await config(own, 'core.bare', 'false')
  if ((await config(shared, 'core.worktree')) || (await config(own, 'core.worktree')))
    await config(own, 'core.worktree', worktree)
}

/** For one that is new, rebuilt or moved. It can be repeated. */
export async function fitWorktree(git: Git, worktree: string): Promise<void> {
  const [commonDir, record] = [commonDirOf(worktree), requireGitFolder(worktree)]
  await claimWorkTree(git, commonDir, record, worktree)
  shareGitCryptKeys(commonDir, record)
}
