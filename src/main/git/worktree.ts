import { chmodSync, existsSync, readFileSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { dirname, join, relative, resolve, sep } from 'node:path'
import { MusterError } from '@shared/errors'
import { isFolder, removeFolder } from '../store/files'
import { fields } from './git'
import type { Git, GitOptions } from './git'
import { gitFolderOfUnlinked, knownMainCheckout } from './places'

/** Registers a worktree without filling it, which is quick enough to do one at a time. */
export async function addEmptyWorktree(git: Git, cwd: string, path: string, branch: string): Promise<void> {
  await git(cwd, ['worktree', 'add', '--quiet', '--no-checkout', '--', path, branch])
  makePrivate(path)
}

/** A worktree gets copies of secrets, and may lie where others can look although its repository does not. */
export function makePrivate(worktree: string): void {
  const { mode } = statSync(worktree)
  if (mode & 0o077) chmodSync(worktree, mode & 0o7700)
}

const real = (path: string): string => (existsSync(path) ? realpathSync.native(path) : resolve(path))

/** The worktree that a record names. A relative link is read as if the record lay at `seenFrom`. */
export function recordedPath(record: string, seenFrom = record): string | undefined {
  try {
    return dirname(resolve(seenFrom, readFileSync(join(record, 'gitdir'), 'utf8').trim()))
  } catch {
    return undefined
  }
}

/** A record is the folder in which the repository keeps one worktree's HEAD, index and submodules. */
export function recordsIn(commonDir: string): string[] {
  const records = real(join(commonDir, 'worktrees'))
  return isFolder(records) ? readdirSync(records).map((name) => join(records, name)) : []
}

export function worktreeRecord(commonDir: string, path: string): string | undefined {
  const names = [resolve(path), real(path)]
  return recordsIn(commonDir).find((record) => names.includes(recordedPath(record) ?? ''))
}

/** The record, if the folder is still that worktree. */
export function liveRecord(commonDir: string, worktree: string): string | undefined {
  const record = worktreeRecord(commonDir, worktree)
  return record && gitFolderOf(worktree) === record ? record : undefined
}

/**
 * Deletes a worktree in whatever state it is, and can be repeated. `git worktree remove` refuses a half-made
 * one, and `prune` would also forget the user's worktrees on a disk that is not mounted.
 */
export async function deleteWorktree(commonDir: string, path: string): Promise<void> {
  const record = worktreeRecord(commonDir, path)
  for (const folder of record ? [path, record] : [path]) await removeFolder(folder)
}

export interface ListedWorktree {
  path: string
  branch?: string
}

/**
 * `git worktree list` only guesses the main checkout from the name of the git folder, and from another worktree can
 * miss that there is none. Where nothing tells, the guess stays.
 */
async function mainCheckout(git: Git, cwd: string, guess: ListedWorktree): Promise<ListedWorktree> {
  const commonDir = gitFolderOf(guess.path) ?? guess.path
  const known = knownMainCheckout(commonDir)
  if (known && gitFolderOf(known) === commonDir) return { ...guess, path: known }
  const args = ['config', '-z', '--type=bool-or-str', '--get-regexp', '^core\\.(bare|worktree)$']
  const listing = await git(cwd, args, { allow: [1, 128], env: { GIT_DIR: commonDir } })
  const settings = new Map(fields(listing).map((entry) => entry.split('\n') as [string, string]))
  if (settings.get('core.bare') === 'true') return { path: guess.path }
  const named = settings.get('core.worktree')
  return named ? { ...guess, path: real(resolve(commonDir, named)) } : guess
}

/** Every checkout of the repository that still has its folder, the main one first. A bare one has no branch. */
export async function listWorktrees(git: Git, cwd: string): Promise<ListedWorktree[]> {
  const { text } = await git(cwd, ['worktree', 'list', '--porcelain', '-z'])
  const [main, ...others] = text.split('\0\0').flatMap((block) => {
    const value = (name: string): string | undefined =>
      block
        .split('\0')
        .find((line) => line.startsWith(name))
        ?.slice(name.length)
    const path = value('worktree ')
    return path && isFolder(path) ? { path: resolve(path), branch: value('branch refs/heads/') } : []
  })
  return main ? [main.branch ? await mainCheckout(git, cwd, main) : main, ...others] : []
}

/** The git folder that a checkout's `.git` is or names, whether or not that exists. */
export function gitFolderOf(checkout: string): string | undefined {
  const link = join(checkout, '.git')
  if (isFolder(link)) return real(link)
  try {
    return real(resolve(real(checkout), readFileSync(link, 'utf8').replace(/^gitdir: |\r?\n$/g, '')))
  } catch {
    return gitFolderOfUnlinked(checkout)
  }
}

export function requireGitFolder(checkout: string): string {
  const gitFolder = gitFolderOf(checkout)
  if (!gitFolder)
    throw new MusterError('not_found', `${checkout} is missing, or is no longer a git checkout.`)
  return gitFolder
}

/** The git folder that all the worktrees of a checkout's repository share. */
export function commonDirOf(checkout: string): string {
  const gitFolder = requireGitFolder(checkout)
  const link = join(gitFolder, 'commondir')
  return existsSync(link) ? resolve(gitFolder, readFileSync(link, 'utf8').trim()) : gitFolder
}

/** The branch that a checkout is rebasing, and where that stood before. Its HEAD is detached meanwhile. */
export function rebaseIn(checkout: string): { branch: string; tip: string } | undefined {
  for (const folder of ['rebase-merge', 'rebase-apply']) {
    const read = (name: string): string =>
      readFileSync(join(gitFolderOf(checkout) ?? checkout, folder, name), 'utf8').trim()
    try {
      return { branch: read('head-name').replace(/^refs\/heads\//, ''), tip: read('orig-head') }
    } catch {
      // Not in this way.
    }
  }
  return undefined
}

const privateGitFolders = new Map<string, string>()

/** Where the git of a checkout's sandbox keeps its own state. */
export function notePrivateGitFolder(checkout: string, folder: string | undefined): void {
  if (folder) privateGitFolders.set(checkout, folder)
  else privateGitFolders.delete(checkout)
}

export const privateGitFolderOf = (checkout: string): string | undefined => privateGitFolders.get(checkout)

export function isMidMerge(checkout: string): boolean {
  const gitFolder = gitFolderOf(checkout) ?? checkout
  if (['MERGE_HEAD', 'rebase-merge', 'rebase-apply'].some((name) => existsSync(join(gitFolder, name))))
    return true
  const own = privateGitFolders.get(checkout)
  if (!own) return false
  // Its mark names the size of the reflog, so that a reset by the user ends what the sandbox had begun.
  const size = statSync(join(gitFolder, 'logs', 'HEAD'), { throwIfNoEntry: false })?.size ?? 0
  return existsSync(join(own, `unsettled-${size}`))
}

const pathFrom = (folder: string, to: string): string => relative(folder, to).replaceAll(sep, '/')

export async function linkCheckout(checkout: string, gitFolder: string, isRelative = false): Promise<void> {
  await mkdir(checkout, { recursive: true })
  await rm(join(checkout, '.git'), { force: true })
  await writeFile(
    join(checkout, '.git'),
    `gitdir: ${isRelative ? pathFrom(checkout, gitFolder) : gitFolder}\n`,
  )
}

/** Points a worktree and its record at each other, as `git worktree repair` would if it left other worktrees alone. */
export async function linkWorktree(
  git: Git,
  commonDir: string,
  worktree: string,
  record: string,
): Promise<void> {
  const keys = ['worktree.useRelativePaths', 'extensions.relativeWorktrees']
  const answers = await Promise.all(
    keys.map((key) => git(commonDir, ['config', '--bool', key], { allow: [1] })),
  )
  const isRelative = answers.every(({ text }) => text === 'true')
  const link = join(worktree, '.git')
  await mkdir(record, { recursive: true })
  // First, because this is how an unfinished record is found again.
  await writeFile(join(record, 'gitdir'), `${isRelative ? pathFrom(record, link) : link}\n`)
  await linkCheckout(worktree, record, isRelative)
}

/**
 * Writes the files that an index holds into a folder, without touching the index, and says whether it could
 * write them all. That folder is the work tree meanwhile, so no attributes from anywhere else apply.
 */
export async function checkOutIndex(
  git: Git,
  gitFolder: string,
  into: string,
  allow: GitOptions['allow'] = [],
): Promise<boolean> {
  await mkdir(into, { recursive: true })
  const env = { GIT_DIR: gitFolder, GIT_WORK_TREE: into }
  const args = ['-c', 'core.fsmonitor=false', 'checkout-index', '--all', '--force']
  return (await git(into, args, { env, allow })).code === 0
}
