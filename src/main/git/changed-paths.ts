import { fields } from './git'
import type { Git } from './git'
import { rawFields, readable } from './raw-path'
import { RAW_CHANGES, parseRawChanges } from './trees'

const MOST_PATHS_KEPT = 50_000
const FOLDER_MODE = '040000'
const IS_ID = /^([\da-f]{40}|[\da-f]{64})$/

/** What lies between two commit ids never changes, and every task on a base asks the same. Oldest first. */
const kept = new Map<string, readonly string[]>()
let keptPaths = 0

async function remembered(
  question: string,
  commits: string[],
  read: () => Promise<string[]>,
): Promise<readonly string[]> {
  const key = [question, ...commits].join(' ')
  const paths = kept.get(key) ?? (await read())
  if (kept.has(key) || !commits.every((commit) => IS_ID.test(commit))) return paths
  kept.set(key, paths)
  keptPaths += paths.length + 1
  for (const [oldest, { length }] of kept) {
    if (keptPaths <= MOST_PATHS_KEPT) break
    kept.delete(oldest)
    keptPaths -= length + 1
  }
  return paths
}

/** A folder that is gone ends in a slash. */
const differences = (git: Git, cwd: string, from: string, to: string): Promise<readonly string[]> =>
  remembered('changed', [from, to], async () =>
    parseRawChanges(rawFields(await git(cwd, ['diff-tree', '-r', '-t', ...RAW_CHANGES, from, to]))).flatMap(
      ({ path, old, content }) =>
        (content ?? old)?.mode !== FOLDER_MODE ? readable(path) : content ? [] : `${readable(path)}/`,
    ),
  )

/** The paths in which two commits differ. */
export const changedPaths = async (git: Git, cwd: string, from: string, to: string): Promise<string[]> =>
  (await differences(git, cwd, from, to)).filter((path) => !path.endsWith('/'))

/** Those, and the folders that are gone. A merge conflicts if one side moves a folder and the other adds a file to it. */
export const changedPlaces = async (git: Git, cwd: string, from: string, to: string): Promise<string[]> =>
  (await differences(git, cwd, from, to)).map((path) => (path.endsWith('/') ? path.slice(0, -1) : path))

/** Those that any commit on the way has changed, even if a later one has changed them back. */
export const touchedPaths = (git: Git, cwd: string, from: string, to: string): Promise<readonly string[]> =>
  remembered('touched', [from, to], async () => {
    const flags = ['--format=', '--name-only', '-z', '--no-renames', '--no-relative', '--no-show-signature']
    const everything = ['--diff-merges=separate', '--root', '--ignore-submodules=none']
    return [...new Set(fields(await git(cwd, ['log', ...flags, ...everything, to, `^${from}`, '--'])))]
  })
