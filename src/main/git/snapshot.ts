import { randomUUID } from 'node:crypto'
import {
  accessSync,
  constants,
  copyFileSync,
  lstatSync,
  mkdirSync,
  rmSync,
  statSync,
  utimesSync,
} from 'node:fs'
import { join } from 'node:path'
import { MusterError, codeOf } from '@shared/errors'
import { MiB } from '@shared/limits'
import type { Git } from './git'
import { gitFolderOf } from './worktree'

export const LARGEST_FILE_BYTES = 100 * MiB

/** No hook of the user's runs, and a private index needs none of the extras that theirs may have. */
export const QUIETLY = [
  'core.hooksPath=/dev/null',
  'core.splitIndex=false',
  'core.safecrlf=false',
  'index.skipHash=true',
].flatMap((setting) => ['-c', setting])

/** A checkout's files as a tree: untracked ones included, and ignored ones not. */
export interface Snapshot {
  tree: string
  head?: string
  leftOut: string[]
  hasUnmerged: boolean
}

/** Git on a private copy of a checkout's index. */
export type IndexGit = (args: string[], input?: Uint8Array | string) => ReturnType<Git>

/** Names are kept as Latin-1, which holds any bytes. */
const asInput = (paths: string[]): Buffer => Buffer.from(paths.map((path) => `${path}\0`).join(''), 'latin1')
export const readable = (path: string): string => Buffer.from(path, 'latin1').toString()
const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 }

/** A copy keeps the times of the files, so that none is hashed again. The user's own index is never written. */
export async function withPrivateIndex<Value>(
  git: Git,
  root: string,
  scratch: string,
  work: (git: IndexGit) => Promise<Value>,
): Promise<Value> {
  const gitFolder = gitFolderOf(root)
  if (!gitFolder) throw new MusterError('not_found', `${root} is missing, or is no longer a git checkout.`)
  const [own, copy] = [join(gitFolder, 'index'), join(scratch, `index-${randomUUID()}`)]
  mkdirSync(scratch, { recursive: true })
  try {
    try {
      // Git distrusts an entry that is as new as its index, so the copy must not look newer.
      const { mtime } = statSync(own)
      copyFileSync(own, copy, constants.COPYFILE_FICLONE)
      utimesSync(copy, mtime, new Date(mtime.getTime() - 1))
    } catch (error) {
      if (codeOf(error) !== 'ENOENT') throw error
    }
    return await work((args, input) =>
      git(root, [...QUIETLY, ...args], { input, env: { GIT_INDEX_FILE: copy, GIT_LITERAL_PATHSPECS: '1' } }),
    )
  } finally {
    for (const path of [copy, `${copy}.lock`]) rmSync(path, { force: true })
  }
}

/** Whether a path is there to be added, has gone, or cannot be held. */
function standingOf(root: string, path: string): 'present' | 'gone' | 'left out' {
  const full = Buffer.concat([Buffer.from(`${root}/`), Buffer.from(path, 'latin1')])
  try {
    const stats = lstatSync(full)
    if (stats.isFile()) accessSync(full, constants.R_OK)
    const isKept = stats.isFile()
      ? stats.size <= LARGEST_FILE_BYTES
      : stats.isSymbolicLink() || stats.isDirectory()
    return isKept && !path.endsWith('/') ? 'present' : 'left out'
  } catch (error) {
    return codeOf(error) === 'EACCES' ? 'left out' : 'gone'
  }
}

export async function addPaths(git: IndexGit, paths: string[]): Promise<void> {
  if (paths.length > 0)
    await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], asInput(paths))
}

/** Brings a private index up to the checkout's files. Only what git's status names is read. */
export async function fillIndex(git: IndexGit, root: string): Promise<Snapshot> {
  const flags = [
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '--untracked-files=all',
    '--ignore-submodules=dirty',
  ]
  const entries = (await git(['status', ...flags])).bytes.toString('latin1').split('\0')
  const paths = { present: [] as string[], gone: [] as string[], 'left out': [] as string[] }
  for (const entry of entries) {
    const skipped = FIELDS_BEFORE_PATH[entry.charAt(0)]
    if (skipped === undefined || /^1 .\./.test(entry)) continue
    const path = entry.split(' ').slice(skipped).join(' ')
    // A file behind what has become a link is gone, although it can still be opened.
    paths[/^1 .D/.test(entry) ? 'gone' : standingOf(root, path)].push(path)
  }
  if (paths.gone.length > 0)
    await git(['update-index', '--force-remove', '-z', '--stdin'], asInput(paths.gone))
  await addPaths(git, paths.present)
  return {
    tree: (await git(['write-tree'])).text,
    head: /^# branch\.oid ([\da-f]+)$/.exec(entries[0] ?? '')?.[1],
    leftOut: paths['left out'].map(readable),
    hasUnmerged: entries.some((entry) => entry.startsWith('u ')),
  }
}

export const takeSnapshot = (git: Git, root: string, scratch: string): Promise<Snapshot> =>
  withPrivateIndex(git, root, scratch, (own) => fillIndex(own, root))
