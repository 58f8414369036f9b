import { asStored, describeFile, isSame, isSameToGit, matchesRule, pathsIn, replacing } from './files'
import type { Files } from './files'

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
  head: Files
  /** The commit of main that it stands on. */
  base: Files
  isOnMain: boolean
}

export type State = Record<Actor, Checkout> & { main: Files }

export const DELETED: Checkout = {
  status: 'deleted',
  files: {},
  ignored: [],
  index: {},
  head: {},
  base: {},
  isOnMain: false,
}

/** What `git add --all` would stage. */
export const visible = ({ files, ignored }: Checkout): Files =>
  replacing({}, Object.keys(files), (path) => (ignored.includes(path) ? undefined : asStored(files[path])))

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

function checkoutDifferences(actor: Actor, expected: Checkout, found: Checkout): string[] {
  if (expected.status !== found.status)
    return [`${actor}: expected ${expected.status}, found ${found.status}`]
  // An archive is judged by what a restore makes of it.
  if (found.status !== 'live') return []
  const ignoring = pathsIn(found.files)
    .filter(
      (path) => expected.files[path] && expected.ignored.includes(path) !== found.ignored.includes(path),
    )
    .map((path) => `${actor} ${path}: is ${found.ignored.includes(path) ? 'now' : 'not'} ignored`)
  const parts = (['files', 'index', 'head', 'base'] as const).flatMap((part) =>
    fileDifferences(`${actor}'s ${part}:`, expected[part], found[part]),
  )
  return [...ignoring, ...parts]
}

export const differences = (expected: State, found: State): string[] => [
  ...fileDifferences('main:', expected.main, found.main),
  ...ACTORS.flatMap((actor) => checkoutDifferences(actor, expected[actor], found[actor])),
]
