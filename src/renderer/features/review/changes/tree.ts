import type { ChangedFile } from '@shared/review'

/** A file, or a folder, whose `path` ends in a slash. */
export interface TreeRow {
  path: string
  name: string
  depth: number
  file?: ChangedFile
}

const { compare } = new Intl.Collator('en', { numeric: true })

/** Folders come first, and one that holds only another folder shares its row. */
export function treeRows(files: readonly ChangedFile[], parent = '', depth = 0): TreeRow[] {
  const folderOf = (path: string, within: string): string =>
    path.slice(0, path.indexOf('/', within.length) + 1)
  const groups = Map.groupBy(files, ({ path }) => folderOf(path, parent))
  const own = groups.get('') ?? []
  groups.delete('')
  const folders = [...groups]
    .sort(([a], [b]) => compare(a, b))
    .flatMap(([folder, inside]) => {
      const rows = treeRows(inside, folder, depth + 1)
      const [first] = rows
      const name = folder.slice(parent.length, -1)
      if (!first || first.file || rows.slice(1).some((row) => row.depth === first.depth))
        return [{ path: folder, name, depth }, ...rows]
      return [
        { path: first.path, name: `${name}/${first.name}`, depth },
        ...rows.slice(1).map((row) => ({ ...row, depth: row.depth - 1 })),
      ]
    })
  return [
    ...folders,
    ...own
      .sort((a, b) => compare(a.path, b.path))
      .map((file) => ({ path: file.path, name: file.path.slice(parent.length), depth, file })),
  ]
}

export const withoutFolded = (rows: readonly TreeRow[], folded: readonly string[]): TreeRow[] =>
  rows.filter(({ path }) => !folded.some((folder) => path !== folder && path.startsWith(folder)))
