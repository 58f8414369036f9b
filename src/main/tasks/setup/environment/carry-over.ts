import { readdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { delimiter, join, relative, resolve, sep } from 'node:path'
import { parseEnv } from 'node:util'
import type { Environment, EnvironmentChanges } from '../../../processes/environment'
import { readConfigText } from '../../../store/config-file'

export interface Folders {
  /** The user's own folder. */
  source: string
  /** Its counterpart in a worktree, and that worktree's root. */
  checkout: string
  root: string
}

const literally = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')

function pathMover({ source, checkout, root }: Folders): (value: string) => string {
  const prefix = relative(root, checkout)
  const [from, to] =
    prefix && source.endsWith(sep + prefix)
      ? [resolve(source, relative(checkout, root)), root]
      : [source, checkout]
  // In a repository of dot files, every tool's own folder would look like the project's.
  if ((homedir() + sep).startsWith(from + sep)) return (value) => value
  // The worktree comes first, since it may lie inside the project. Its `.git` is only a file.
  const paths = new RegExp(
    `(?<![\\w.])(?:${literally(to)}|${literally(from)}(?![\\\\/]\\.git(?![\\w.-])))(?=$|[\\\\/:;,"'\\s])`,
    'g',
  )
  return (value) => value.replace(paths, () => to)
}

function variablesIn(path: string): NodeJS.Dict<string> {
  try {
    return parseEnv(readConfigText(path))
  } catch {
    // A folder, such as a Python environment, or no text.
    return {}
  }
}

/** A set-up often gives a task its own database in its `.env`, which the project's value would override. */
function ownDotenvValues(changes: EnvironmentChanges, { source, checkout }: Folders): Environment {
  const values: Environment = {}
  for (const file of readdirSync(source).filter((name) => /^\.env(\.|$)/.test(name))) {
    if (/\.(example|sample|template)$/.test(file)) continue
    const own = variablesIn(join(checkout, file))
    for (const [name, value] of Object.entries(variablesIn(join(source, file))))
      if (changes[name] === value && own[name] !== undefined) values[name] = own[name]
  }
  return values
}

/** Makes what was loaded in the user's folder fit a worktree, so that nothing there works on the user's files. */
export function carryOver(
  changes: EnvironmentChanges,
  before: Environment,
  folders: Folders,
): EnvironmentChanges {
  const move = pathMover(folders)
  const moved = Object.entries({ ...changes, ...ownDotenvValues(changes, folders) }).map(([name, value]) => {
    if (value === null || name.toUpperCase() !== 'PATH') return [name, value && move(value)] as const
    const known = new Set(before.PATH?.split(delimiter))
    const entries = value.split(delimiter).map((entry) => (known.has(entry) ? entry : move(entry)))
    return ['PATH', entries.join(delimiter)] as const
  })
  return Object.fromEntries(moved)
}
