import { readdirSync, statSync } from 'node:fs'
import type { Dirent } from 'node:fs'
import { join, sep } from 'node:path'
import { codeOf, messageOf } from '@shared/errors'
import { PROVIDERS } from '../providers/index'
import type { About, DatabaseFormat, LineFormat, TranscriptFormat } from '../providers/transcript'
import { isFolder } from '../store/files'
import { asOnDisk } from '../store/paths'

/** One of an agent's folders. */
export interface Home {
  provider: string
  path: string
  /** Whether this is the agent's default folder. */
  isUsual: boolean
  /** Where its conversations are. */
  roots: string[]
}

/** A conversation on disk, as far as a listing tells. */
export interface Stored {
  home: Home
  path: string
  /** Unique, also among the conversations of one database. */
  key: string
  idStart: string
  updatedAt: number
  size: number
  about: About
}

export function formatOf(provider: string): TranscriptFormat {
  const format = PROVIDERS.find(({ id }) => id === provider)?.transcripts
  if (!format) throw new Error(`Muster cannot read the conversations of "${provider}".`)
  return format
}

/** Changes whenever the conversation does. */
export const stampOf = ({ updatedAt, size }: Stored): string => `${updatedAt} ${size}`

type Complain = (path: string, error: unknown) => void

function listFiles(
  home: Home,
  format: LineFormat,
  wanted: (idStart: string) => boolean,
  complain: Complain,
): Stored[] {
  const found: Stored[] = []

  function visit(root: string, below: string, entry: Dirent, depth: number): void {
    const relative = below + entry.name
    const path = root + sep + (sep === '/' ? relative : relative.replaceAll('/', sep))
    if (entry.isDirectory() || (entry.isSymbolicLink() && isFolder(path)))
      return depth > 0 ? walk(root, `${relative}/`, depth - 1) : undefined
    const { idStart, parentId } = format.identify(relative) ?? {}
    const stats = idStart && wanted(idStart) ? statSync(path) : undefined
    if (idStart && stats?.isFile())
      found.push({
        home,
        path,
        key: path,
        idStart,
        updatedAt: Math.floor(stats.mtimeMs),
        size: stats.size,
        about: { parentId },
      })
  }

  function walk(root: string, below: string, depth: number): void {
    const guarded = (path: string, work: () => void): void => {
      try {
        work()
      } catch (error) {
        complain(join(root, path), error)
      }
    }
    guarded(below, () => {
      for (const entry of readdirSync(join(root, below), { withFileTypes: true }))
        guarded(below + entry.name, () => visit(root, below, entry, depth))
    })
  }

  for (const root of home.roots) walk(root, '', format.depth)
  return found
}

function listDatabase(home: Home, format: DatabaseFormat, complain: Complain): Stored[] {
  const path = format.file(home.path)
  try {
    if (!statSync(path).isFile()) return []
    return format.list(path).map(({ updatedAt, ...about }) => ({
      home,
      path,
      key: `${path}#${about.id}`,
      idStart: about.id,
      updatedAt,
      size: 0,
      about: { ...about, cwd: about.cwd && asOnDisk(about.cwd) },
    }))
  } catch (error) {
    complain(path, error)
    return []
  }
}

/** Every conversation in these homes, newest first, or those that might have one `id`. What cannot be read hides nothing else. */
export function listStored(homes: Home[], id?: string): { stored: Stored[]; problems: string[] } {
  const problems: string[] = []
  const complain: Complain = (path, error) => {
    if (codeOf(error) !== 'ENOENT')
      problems.push(`Could not read ${path}: ${messageOf(error).replace(/, \w+ '.*'$/, '')}`)
  }
  const wanted = (idStart: string): boolean => id === undefined || id.startsWith(idStart)
  const stored = homes.flatMap((home) => {
    const format = formatOf(home.provider)
    return format.kind === 'lines'
      ? listFiles(home, format, wanted, complain)
      : listDatabase(home, format, complain).filter(({ idStart }) => wanted(idStart))
  })
  return { stored: stored.sort((a, b) => b.updatedAt - a.updatedAt || (a.key < b.key ? -1 : 1)), problems }
}
