import { anchorAt, findAnchor } from '@shared/anchor'
import type { Anchor } from '@shared/anchor'
import type { Params, Result } from '@shared/contract'
import { quoteOf } from '@shared/findings'
import type { Spot, SpotLine } from '@shared/findings'
import { diffLines } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import type { Place, Places } from './comments'

/** Git knows the empty tree in every repository. Compared with it, a file's patch is the whole file. */
const EMPTY_TREES: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
}

type Comparison = Pick<Params<'review.diff'>, 'from' | 'to' | 'path' | 'oldPath' | 'ignoreWhitespace'>

export const againstNothing = (tree: string, path: string): Comparison => ({
  from: EMPTY_TREES[tree.length] ?? '',
  to: tree,
  path,
})

export interface Sources {
  patchOf: (comparison: Comparison) => Promise<string>
  keepAnchor: (id: string, anchor: Anchor, isOfStart: boolean) => void
}

/** Where each spot's line is in the files of `changes`. */
export async function findPlaces(
  spots: readonly Spot[],
  { from, to, files }: Pick<Result<'review.changes'>, 'from' | 'to' | 'files'>,
  { patchOf, keepAnchor }: Sources,
): Promise<Places> {
  const diffs = new Map<string, Promise<DiffLine[]>>()
  function diffOf(comparison: Comparison): Promise<DiffLine[]> {
    const key = JSON.stringify(comparison)
    // What cannot be read has no lines, so its comments are outdated and can still be sent.
    const diff = diffs.get(key) ?? patchOf(comparison).then(diffLines, () => [])
    diffs.set(key, diff)
    return diff
  }
  async function read(tree: string, path: string): Promise<string[]> {
    const diff = await diffOf(againstNothing(tree, path))
    return diff.flatMap(({ kind, text }) => (kind === 'added' ? text : []))
  }

  async function makeAnchor({ id, path, start }: Spot, end: SpotLine): Promise<Anchor | undefined> {
    const { line, code, tree } = end
    const file = tree ? await read(tree, path) : []
    if (!hasAt(file, line, code)) return undefined
    const anchor = anchorAt(file, line)
    keepAnchor(id, anchor, end === start)
    return anchor
  }

  async function lineOf(spot: Spot, end: SpotLine): Promise<number | undefined> {
    const { path, ignoreWhitespace } = spot
    const { line, code, tree } = end
    const changed = files.find((file) => file.path === path)
    if (end.isRemoved) {
      // The old file does not change, so the line keeps its number for as long as it stays removed.
      const diff = await diffOf({ from: tree ?? from, to, path, oldPath: changed?.oldPath, ignoreWhitespace })
      return diff.some(
        ({ kind, before, text }) => kind === 'removed' && before === line && quoteOf(text) === code,
      )
        ? line
        : undefined
    }
    // It is made at once, even if it is not needed yet, because the engine does not keep a tree for good.
    const anchor = end.anchor ?? (await makeAnchor(spot, end))
    if (changed && changed.version === spot.version) return line
    const file = await read(to, path)
    if (anchor) return findAnchor(file, anchor)
    // An earlier release kept only the number and the text, which prove nothing where another line has that text.
    const isSole = file.filter((text) => quoteOf(text) === code).length === 1
    return !tree && isSole && hasAt(file, line, code) ? line : undefined
  }

  /** Several lines are placed by their two ends, so lines can come and go between them. */
  async function placeNow(spot: Spot): Promise<Place> {
    const { start } = spot
    const [first, last] = await Promise.all([start && lineOf(spot, start), lineOf(spot, spot)])
    if (!start || last === undefined) return last ?? 'outdated'
    return first === undefined || (start.isRemoved === spot.isRemoved && first >= last)
      ? 'outdated'
      : [first, last]
  }

  return Object.fromEntries(
    await Promise.all(spots.map(async (spot) => [spot.id, await placeNow(spot)] as const)),
  )
}

function hasAt(file: readonly string[], line: number, code: string): boolean {
  const text = file[line - 1]
  return text !== undefined && quoteOf(text) === code
}
