import type { DiffLine } from './lines'
import { pairLines } from './pairs'

/** Something shown under the line with this index, or above all of them at -1. */
export interface Insert {
  id: string
  under: number
}

/** `cells` are the indexes of its lines: one, or two in a split diff. An insert has none. */
export interface Row {
  key: string
  cells: (number | undefined)[]
}

export function rowsOf(lines: readonly DiffLine[], isSplit: boolean, inserts: readonly Insert[]): Row[] {
  const byLine = Map.groupBy(inserts, ({ under }) => under)
  const under = (cells: Row['cells']): Row[] =>
    [...new Set(cells)]
      .flatMap((index) => byLine.get(index ?? NaN) ?? [])
      .map(({ id }) => ({ key: id, cells: [] }))
  const grid = isSplit ? pairLines(lines) : lines.map((_, index) => [index])
  return [...under([-1]), ...grid.flatMap((cells) => [{ key: cells.join(), cells }, ...under(cells)])]
}
