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
import { codeOf } from '@shared/errors'
import { MiB } from '@shared/limits'
import { refuseUnencrypted } from './filters'
import type { Git, IndexGit } from './git'
import { isPlaceholder } from './placeholders'
import { asInput, rawFields, readable, within } from './raw-path'
import type { RawPath } from './raw-path'
import { requireGitFolder } from './worktree'

const LARGEST_FILE_BYTES = 100 * MiB

/** No hook of the user's runs, and a private index is one file. */
export const QUIETLY = ['core.hooksPath=/dev/null', 'core.splitIndex=false', 'core.safecrlf=false'].flatMap(
  (setting) => ['-c', setting],
)

/** A checkout's files as a tree: untracked ones included, and ignored ones not. */
export interface Snapshot {
  tree: string
  head?: string
  leftOut: string[]
  hasUnmerged: boolean
  /** Whether a version of some file is only in the index. */
  hasStagedVersion: boolean
  /** Submodules that are at another commit than the index names. */
  movedSubmodules: { path: RawPath; named: string }[]
}

const FIELDS_BEFORE_PATH: Record<string, number> = { '1': 8, u: 10, '?': 1 }

export const onIndex =
  (git: Git, cwd: string, index: string, settings: string[] = []): IndexGit =>
  (args, options) =>
    git(cwd, [...QUIETLY, ...settings, ...args], {
      ...options,
      env: { GIT_INDEX_FILE: index, GIT_LITERAL_PATHSPECS: '1', ...options?.env },
    })

/** A copy keeps the times of the files, so that none is hashed again. Returns the time that it was given. */
export function copyIndex(own: string, copy: string): Date | undefined {
  const stats = statSync(own, { throwIfNoEntry: false })
  if (!stats) return undefined
  // Git distrusts an entry that is as new as its index, so the copy must not look newer.
  const time = new Date(stats.mtime.getTime() - 1)
  copyFileSync(own, copy, constants.COPYFILE_FICLONE)
  utimesSync(copy, time, time)
  return time
}

/** The user's own index is never written. */
export async function withPrivateIndex<Value>(
  git: Git,
  root: string,
  scratch: string,
  work: (git: IndexGit) => Promise<Value>,
): Promise<Value> {
  const copy = join(scratch, `index-${randomUUID()}`)
  mkdirSync(scratch, { recursive: true })
  try {
    copyIndex(join(requireGitFolder(root), 'index'), copy)
    return await work(onIndex(git, root, copy, ['-c', 'index.skipHash=true']))
  } finally {
    for (const path of [copy, `${copy}.lock`]) rmSync(path, { force: true })
  }
}

/** Whether a path is there to be added, has gone, or cannot be held. */
function presenceOf(root: string, path: string): 'present' | 'gone' | 'left out' {
  const full = within(root, path)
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
  const entries = rawFields(await git(['status', ...flags]))
  const paths = { present: [] as string[], gone: [] as string[], 'left out': [] as string[] }
  const movedSubmodules: Snapshot['movedSubmodules'] = []
  for (const entry of entries) {
    const skipped = FIELDS_BEFORE_PATH[entry.charAt(0)]
    if (skipped === undefined || /^1 .\./.test(entry)) continue
    const path = entry.split(' ').slice(skipped).join(' ')
    if (entry.startsWith('?') && isPlaceholder(root, path)) continue
    if (/^1 .M SC/.test(entry)) movedSubmodules.push({ path, named: entry.split(' ')[7] ?? '' })
    // A file behind what has become a link is gone, although it can still be opened.
    paths[/^1 .D/.test(entry) ? 'gone' : presenceOf(root, path)].push(path)
  }
  await refuseUnencrypted(git, [...paths.present, ...paths['left out']])
  if (paths.gone.length > 0)
    await git(['update-index', '--force-remove', '-z', '--stdin'], { input: asInput(paths.gone) })
  if (paths.present.length > 0)
    await git(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
      input: asInput(paths.present),
    })
  return {
    tree: (await git(['write-tree'])).text,
    head: /^# branch\.oid ([\da-f]+)$/.exec(entries[0] ?? '')?.[1],
    leftOut: paths['left out'].map(readable),
    hasUnmerged: entries.some((entry) => entry.startsWith('u ')),
    hasStagedVersion: entries.some((entry) => /^1 [AMT][^.] N/.test(entry)),
    movedSubmodules,
  }
}

export const takeSnapshot = (git: Git, root: string, scratch: string): Promise<Snapshot> =>
  withPrivateIndex(git, root, scratch, (own) => fillIndex(own, root))
