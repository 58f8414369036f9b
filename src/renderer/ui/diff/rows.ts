import type { ShownLine } from './context'
import { pairLines } from './pairs'

/** Something shown under the line with this index, or above all of them at -1. */
export interface Insert {
  id: string
  under: number
  /** The first of the lines that it is about, if there are several. */
  from?: number
}

/** One file of a long diff. Its rows are worked out once, so a changed file is a new object. */
export interface Section {
  path: string
  lines: ShownLine[]
  isSplit: boolean
  ignoresWhitespace: boolean
  inserts: Insert[]
  /** The likely height of what stands above its lines, or in their place. */
  leadHeight?: number
}

export type Row = { key: string; section: Section } & (
  | { kind: 'header' | 'lead' }
  | { kind: 'insert'; insert: Insert }
  /** The indexes of its lines: one, or two in a split diff. */
  | { kind: 'lines'; cells: (number | undefined)[] }
)

/** It stays the same when other lines are shown or hidden. */
export function idOf({ kind, before, after, hunk, gap }: ShownLine, previous?: ShownLine): string {
  if (kind === 'hunk') return hunk === undefined ? `gap ${gap?.[1]}` : `hunk ${hunk}`
  return kind === 'note' ? `note ${previous && idOf(previous)}` : `${before} ${after}`
}

const known = new WeakMap<Section, Row[]>()

function buildRows(section: Section): Row[] {
  const { path, lines, isSplit, inserts, leadHeight } = section
  const byLine = Map.groupBy(inserts, ({ under }) => under)
  const under = (cells: (number | undefined)[]): Row[] =>
    [...new Set(cells)]
      .flatMap((index) => byLine.get(index ?? NaN) ?? [])
      .map((insert) => ({ key: insert.id, section, kind: 'insert', insert }))
  const grid = isSplit ? pairLines(lines) : lines.map((_, index) => [index])
  const rows: Row[] = [{ key: `${path}\0`, section, kind: 'header' }, ...under([-1])]
  if (leadHeight !== undefined) rows.push({ key: `${path}\0lead ${leadHeight}`, section, kind: 'lead' })
  const taken = new Set<string>()
  for (const cells of grid) {
    const index = cells[0] ?? cells[1] ?? 0
    const id = idOf(lines[index] as ShownLine, lines[index - 1])
    // A file that became a link has two patches, whose numbers repeat.
    const key = `${path}\0${taken.has(id) ? index : id}`
    taken.add(id)
    rows.push({ key, section, kind: 'lines', cells })
    if (inserts.length > 0) rows.push(...under(cells))
  }
  return rows
}

export function rowsOf(section: Section): Row[] {
  const rows = known.get(section) ?? buildRows(section)
  known.set(section, rows)
  return rows
}

export interface Layout {
  rows: Row[]
  /** By path: each section, and the index of its header. */
  places: Map<string, { section: Section; start: number }>
}

export function layOut(sections: readonly Section[]): Layout {
  const layout: Layout = { rows: [], places: new Map() }
  for (const section of sections) {
    layout.places.set(section.path, { section, start: layout.rows.length })
    for (const row of rowsOf(section)) layout.rows.push(row)
  }
  return layout
}

/** The row that has a line, or else the file's header. */
export function rowAt({ places }: Layout, path: string, index: number): number {
  const place = places.get(path)
  if (!place) return -1
  const own = rowsOf(place.section).findIndex((row) => row.kind === 'lines' && row.cells.includes(index))
  return place.start + Math.max(0, own)
}
