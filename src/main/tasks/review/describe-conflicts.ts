import { KiB } from '@shared/limits'
import type { Conflict } from '@shared/review'
import { readBlobs } from '../../git/cat-file'
import type { Git } from '../../git/git'
import { conflictHunks, withoutSide } from '../../git/merge-tree'
import type { Merge } from '../../git/merge-tree'

const MOST_PATHS = 100
const MOST_FILES_READ = 10
const MOST_HUNKS = 20
const LONGEST_SIDE = 2 * KiB

interface Trial {
  taskIds: string[]
  merge: Merge
  /** Whether a path that conflicts is these tasks' doing. */
  counts: (path: string) => boolean
}

/** The conflict of each trial, if it has one. All their files are read in one call. */
export async function describeConflicts(
  git: Git,
  root: string,
  trials: Trial[],
): Promise<(Conflict | undefined)[]> {
  const found = trials.map(({ taskIds, merge, counts }) => {
    const paths = [...new Set(merge.paths.filter(counts).map(withoutSide))].slice(0, MOST_PATHS)
    const files = paths.slice(0, MOST_FILES_READ).map((path) => ({ path, name: `${merge.tree}:${path}` }))
    return { taskIds, paths, files }
  })
  const texts = await readBlobs(
    git,
    root,
    found.flatMap(({ files }) => files.map(({ name }) => name)),
  )
  const hunksIn = new Map(Array.from(texts, ([name, text]) => [name, conflictHunks(text)]))
  return found.map(({ taskIds, paths, files }) => {
    const hunks = files.flatMap(({ path, name }) =>
      (hunksIn.get(name) ?? []).map(({ line, ours, theirs }) => ({
        path,
        line,
        ours: ours.slice(0, LONGEST_SIDE),
        theirs: theirs.slice(0, LONGEST_SIDE),
      })),
    )
    // A copy, since a slice would keep its whole file in memory.
    return paths.length > 0
      ? structuredClone({ taskIds, paths, hunks: hunks.slice(0, MOST_HUNKS) })
      : undefined
  })
}
