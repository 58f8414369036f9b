import { anchorAt, findAnchor } from '@shared/anchor'
import type { Anchor } from '@shared/anchor'
import type { Params, Result } from '@shared/contract'
import { quoteOf } from '@shared/findings'
import type { Spot } from '@shared/findings'
import { diffLines } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import { findLine } from './comments'
import type { Places } from './comments'

/** Git knows the empty tree in every repository. Compared with it, a file's patch is the whole file. */
const EMPTY_TREES: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
}

type Comparison = Pick<Params<'review.diff'>, 'from' | 'to' | 'path' | 'oldPath'>

export interface Sources {
  patchOf: (comparison: Comparison) => Promise<string>
  keepAnchor: (id: string, anchor: Anchor) => void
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
    const diff = await diffOf({ from: EMPTY_TREES[tree.length] ?? '', to: tree, path })
    return diff.flatMap(({ kind, text }) => (kind === 'added' ? text : []))
  }

  async function makeAnchor({ id, path, line, code, tree }: Spot): Promise<Anchor | undefined> {
    const file = tree ? await read(tree, path) : []
    if (!hasAt(file, line, code)) return undefined
    const anchor = anchorAt(file, line)
    keepAnchor(id, anchor)
    return anchor
  }

  async function lineOf(spot: Spot): Promise<number | undefined> {
    const { path, line, code, tree } = spot
    const changed = files.find((file) => file.path === path)
    if (spot.isRemoved) {
      // The old file does not change, so the line keeps its number for as long as it stays removed.
      const diff = await diffOf({ from: tree ?? from, to, path, oldPath: changed?.oldPath })
      return findLine(diff, spot, line) < 0 ? undefined : line
    }
    // It is made at once, even if it is not needed yet, because the engine does not keep a tree for good.
    const anchor = spot.anchor ?? (await makeAnchor(spot))
    if (changed && changed.version === spot.version) return line
    const file = await read(to, path)
    if (anchor) return findAnchor(file, anchor)
    // An earlier release kept only the number and the text, which prove nothing where another line has that text.
    const isSole = file.filter((text) => quoteOf(text) === code).length === 1
    return !tree && isSole && hasAt(file, line, code) ? line : undefined
  }

  return Object.fromEntries(
    await Promise.all(spots.map(async (spot) => [spot.id, (await lineOf(spot)) ?? 'outdated'] as const)),
  )
}

function hasAt(file: readonly string[], line: number, code: string): boolean {
  const text = file[line - 1]
  return text !== undefined && quoteOf(text) === code
}
