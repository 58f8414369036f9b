import type { Result } from '@shared/contract'
import type { FileMark, FolderEntry } from '@shared/file-contract'
import { folderOf, foldersAround, nameOf } from '../paths'

export interface Row extends FolderEntry {
  path: string
  depth: number
  mark?: FileMark
  /** For a folder with a change somewhere in it. */
  holdsChanges?: boolean
  isOpen?: boolean
  /** Its name is a sentence about the folder that it is in. */
  isNote?: boolean
}

export const TOP = '.'

const { compare } = new Intl.Collator('en', { numeric: true })

/** The open folders that are in sight, which are those to read. */
export function foldersInSight(open: string[]): string[] {
  const all = new Set(open)
  return [TOP, ...open.filter((path) => foldersAround(path).every((folder) => all.has(folder)))]
}

/** Folders come first. A file that the task has deleted keeps its row. */
export function treeRows(
  folders: Result<'files.folders'>['folders'],
  marks: Result<'files.marks'>['marks'],
  open: string[],
): Row[] {
  const listed = new Map(folders.map((folder) => [folder.path, folder]))
  const marked = new Map(marks.map(({ path, mark }) => [path, mark]))
  const opened = new Set(open)
  const changed = new Set(marks.flatMap(({ path, mark }) => (mark === 'ignored' ? [] : foldersAround(path))))
  const deleted = new Set(
    marks.flatMap(({ path, mark }) => (mark === 'deleted' ? [path, ...foldersAround(path)] : [])),
  )
  const deletedIn = Map.groupBy(deleted, folderOf)
  const rows: Row[] = []

  function add(folder: string, depth: number, own?: FileMark): void {
    // It has not been read yet.
    if (!listed.has(folder || TOP) && own !== 'deleted') return
    const { entries = [], problem } = listed.get(folder || TOP) ?? {}
    const names = new Set(entries.map(({ name }) => name))
    const gone = (deletedIn.get(folder) ?? [])
      .map((path) => ({ name: nameOf(path), isFolder: deletedIn.has(path), isLink: false }))
      .filter(({ name }) => !names.has(name))
    const sorted = [...entries, ...gone].sort(
      (a, b) => Number(b.isFolder) - Number(a.isFolder) || compare(a.name, b.name),
    )
    for (const entry of sorted) {
      const path = folder ? `${folder}/${entry.name}` : entry.name
      const inherited = own === 'ignored' ? own : undefined
      const mark = names.has(entry.name) ? (marked.get(path) ?? inherited) : 'deleted'
      const isOpen = entry.isFolder && opened.has(path)
      rows.push({ ...entry, path, depth, mark, isOpen, holdsChanges: changed.has(path) })
      if (isOpen) add(path, depth + 1, mark)
    }
    if (problem)
      rows.push({ name: problem, path: `${folder}//`, depth, isFolder: false, isLink: false, isNote: true })
  }
  add('', 0)
  return rows
}
