import { readdir } from 'node:fs/promises'
import { fields } from '../git/git'
import type { Git } from '../git/git'

const MOST_FOUND = 50
/** Each key of a mention asks again. */
const FRESH_MS = 5000

/** The paths that hold the query: in their file name first, then anywhere, then as scattered letters. */
function rankPaths(paths: string[], query: string): string[] {
  const wanted = query.toLowerCase()
  const isScattered = (path: string): boolean => {
    let from = 0
    for (const letter of wanted) if ((from = path.indexOf(letter, from) + 1) === 0) return false
    return true
  }
  const rankOf = (path: string): number => {
    const name = path.slice(path.lastIndexOf('/') + 1)
    return [name.startsWith(wanted), name.includes(wanted), path.includes(wanted), isScattered(path)].indexOf(
      true,
    )
  }
  return paths
    .map((path) => ({ path, rank: rankOf(path.toLowerCase()) }))
    .filter(({ rank }) => rank >= 0)
    .sort((a, b) => a.rank - b.rank || a.path.length - b.path.length)
    .slice(0, MOST_FOUND)
    .map(({ path }) => path)
}

/** Finds files in a folder for a mention: all that git does not ignore, or outside a repository the top level. */
export function createFileFinder(git: Git): (folder: string, query: string) => Promise<string[]> {
  const listed = new Map<string, Promise<string[]>>()
  return async (folder, query) => {
    let paths = listed.get(folder)
    if (!paths) {
      paths = git(folder, [
        'ls-files',
        '-z',
        '--cached',
        '--others',
        '--exclude-standard',
        '--deduplicate',
      ]).then(fields, () => readdir(folder))
      listed.set(folder, paths)
      setTimeout(() => listed.delete(folder), FRESH_MS).unref()
    }
    return rankPaths(await paths, query)
  }
}
