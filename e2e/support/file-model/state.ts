import { NO_COMMIT } from './commit'
import type { Commit } from './commit'
import { asStored, describeFile, isSame, isSameToGit, matchesRule, pathsIn, replacing } from './files'
import type { Files } from './files'
import { mergeFiles } from './merge'

export const TASKS = ['A', 'B', 'C'] as const
export type TaskName = (typeof TASKS)[number]
export type Actor = TaskName | 'user'
export const ACTORS = [...TASKS, 'user'] as const

export interface Checkout {
  status: 'live' | 'archived' | 'deleted'
  /** All that is on disk, or in its archive. */
  files: Files
  ignored: string[]
  index: Files
  head: Commit
  /** The newest commit under it that is not its own work. */
  base: Commit
  branch: string
  /** Whose branch it is based on. */
  on: TaskName | 'main'
  /** Its base has been changed, and it has yet to move on to the new one. */
  follows: boolean
}

export interface State extends Record<Actor, Checkout> {
  main: Commit
  /** Origin's main, and the repository's copy of that. */
  origin: Commit
  fetched: Commit
}

export const DELETED: Checkout = {
  status: 'deleted',
  files: {},
  ignored: [],
  index: {},
  head: NO_COMMIT,
  base: NO_COMMIT,
  branch: '',
  on: 'main',
  follows: false,
}

/** What `git add --all` would stage. */
export const visible = ({ files, ignored }: Checkout): Files =>
  replacing({}, Object.keys(files), (path) => (ignored.includes(path) ? undefined : asStored(files[path])))

/** Its index once its last commit has those files. What was staged stays so, if it can. */
export function indexOn({ head, index }: Checkout, committed: Files): Files {
  const { merged, conflicts } = mergeFiles(head.files, committed, index)
  return conflicts.length > 0 ? committed : merged
}

/** Changes a checkout as Muster may: whatever was ignored stays so, even if its rule goes. */
export function changing(state: State, actor: Actor, change: Partial<Checkout>): State {
  const next = { ...state[actor], ...change }
  const ignored = pathsIn(next.files).filter(
    (path) => next.ignored.includes(path) || (!next.index[path] && matchesRule(next.files, path)),
  )
  return { ...state, [actor]: { ...next, ignored } }
}

export function fileDifferences(place: string, expected: Files, found: Files): string[] {
  return pathsIn(expected, found)
    .filter((path) => !(expected[path]?.isLoose ? isSameToGit : isSame)(expected[path], found[path]))
    .map(
      (path) =>
        `${place} ${path}: expected ${describeFile(expected[path])}, found ${describeFile(found[path])}`,
    )
}

export function checkoutDifferences(actor: Actor, expected: Checkout, found: Checkout): string[] {
  if (expected.status !== found.status)
    return [`${actor}: expected ${expected.status}, found ${found.status}`]
  if (expected.on !== found.on) return [`${actor}: expected on ${expected.on}, found on ${found.on}`]
  // An archive is judged by what a restore makes of it.
  if (found.status !== 'live') return []
  const ignoring = pathsIn(found.files)
    .filter(
      (path) => expected.files[path] && expected.ignored.includes(path) !== found.ignored.includes(path),
    )
    .map((path) => `${actor} ${path}: is ${found.ignored.includes(path) ? 'now' : 'not'} ignored`)
  return [
    ...ignoring,
    ...fileDifferences(`${actor}'s files:`, expected.files, found.files),
    ...fileDifferences(`${actor}'s index:`, expected.index, found.index),
    ...fileDifferences(`${actor}'s head:`, expected.head.files, found.head.files),
    ...fileDifferences(`${actor}'s base:`, expected.base.files, found.base.files),
  ]
}

/** A commit that is missing has been dropped, or squashed into somebody else's. */
const missingCommits = (name: string, expected: Commit, found: Commit) =>
  [...expected.history].filter((one) => one.id && !found.holds(one)).map(({ id }) => `${name} lacks ${id}`)

const branchDifferences = (name: string, expected: Commit, found: Commit) => [
  ...fileDifferences(`${name}:`, expected.files, found.files),
  ...missingCommits(name, expected, found),
  ...(expected.id && expected !== found ? [`${name}: expected at ${expected.id}, found at ${found.id}`] : []),
]

export const differences = (expected: State, found: State): string[] => [
  ...branchDifferences('main', expected.main, found.main),
  ...branchDifferences('origin’s main', expected.origin, found.origin),
  ...missingCommits('origin/main', expected.fetched, found.fetched),
  ...ACTORS.flatMap((actor) => checkoutDifferences(actor, expected[actor], found[actor])),
]
