// Lays out what waits for what, from left to right. All of it is pure.

export const NODE = { width: 184, height: 70 }
const COLUMN_GAP = 44
const ROW_GAP = 16
const GROUP_GAP = 32
/** Each sweep places a layer by its neighbour: forwards, backwards, and forwards again. */
const SWEEPS = ['from', 'to', 'from', 'to', 'from'] as const

export interface Waiter {
  id: string
  after: string[]
}

export interface Point {
  x: number
  y: number
}

export interface Layout {
  /** By their top left corners, group by group and layer by layer. */
  nodes: (Point & { id: string })[]
  /** Points come in pairs, each of which is joined by a curve across a gap between layers. */
  edges: { from: string; to: string; points: Point[] }[]
  width: number
  height: number
}

/** A node, or the room that the edges from one take as they pass through a layer. `y` is its middle. */
interface Cell {
  id?: string
  layer: number
  y: number
  from: Cell[]
  to: Cell[]
}

const xOf = (layer: number): number => layer * (NODE.width + COLUMN_GAP)
const heightOf = ({ id }: Cell): number => (id === undefined ? 0 : NODE.height)

/** Each comes after all that it waits for. The engine allows no circle; what is in one would be left out. */
function cellsOf(waiters: Waiter[]): Map<string, Cell> {
  const cells = new Map<string, Cell>()
  const unplaced = new Map(waiters.map(({ id, after }) => [id, after.length]))
  const dependants = new Map<string, Waiter[]>(waiters.map(({ id }) => [id, []]))
  for (const waiter of waiters) for (const id of waiter.after) dependants.get(id)?.push(waiter)
  const ready = waiters.filter(({ after }) => after.length === 0)
  for (const { id, after } of ready) {
    const layer = Math.max(-1, ...after.map((other) => cells.get(other)?.layer ?? 0)) + 1
    cells.set(id, { id, layer, y: 0, from: [], to: [] })
    for (const next of dependants.get(id) ?? []) {
      unplaced.set(next.id, (unplaced.get(next.id) ?? 0) - 1)
      if (unplaced.get(next.id) === 0) ready.push(next)
    }
  }
  return cells
}

function join(from: Cell, to: Cell): Cell {
  from.to.push(to)
  to.from.push(from)
  return to
}

/** The cells that an edge goes through. Edges from one node share theirs, as a bundle. */
function route(from: Cell, to: Cell): Cell[] {
  const way = [from]
  let last = from
  while (last.layer < to.layer - 1) {
    last =
      last.to.find(({ id }) => id === undefined) ??
      join(last, { layer: last.layer + 1, y: 0, from: [], to: [] })
    way.push(last)
  }
  return [...way, join(last, to)]
}

/** The layers of all that is joined to a cell. */
function groupOf(start: Cell): Cell[][] {
  const found = new Set([start])
  const layers: Cell[][] = []
  for (const cell of found) {
    ;(layers[cell.layer] ??= []).push(cell)
    for (const other of [...cell.from, ...cell.to]) found.add(other)
  }
  return layers
}

/** Puts each cell as near to the middle of its neighbours as the others allow. Those that collide move as one block. */
function settle(layer: Cell[], side: 'from' | 'to'): void {
  for (const cell of layer)
    if (cell[side].length > 0) cell.y = cell[side].reduce((sum, { y }) => sum + y, 0) / cell[side].length
  layer.sort((a, b) => a.y - b.y)
  const offsets: number[] = []
  const blocks: { sum: number; count: number }[] = []
  let bottom = 0
  for (const cell of layer) {
    offsets.push(bottom + heightOf(cell) / 2)
    const block = { sum: cell.y - bottom - heightOf(cell) / 2, count: 1 }
    bottom += heightOf(cell) + ROW_GAP
    for (let last; (last = blocks.at(-1)) && last.sum / last.count > block.sum / block.count; blocks.pop()) {
      block.sum += last.sum
      block.count += last.count
    }
    blocks.push(block)
  }
  const shifts = blocks.flatMap(({ sum, count }) => Array<number>(count).fill(Math.round(sum / count)))
  layer.forEach((cell, index) => (cell.y = (shifts[index] ?? 0) + (offsets[index] ?? 0)))
}

/** Returns the group's lower edge. */
function arrange(layers: Cell[][], top: number): number {
  for (const side of SWEEPS)
    for (const layer of side === 'from' ? layers : layers.toReversed()) settle(layer, side)
  const cells = layers.flat()
  const shift = top - cells.reduce((least, cell) => Math.min(least, cell.y - heightOf(cell) / 2), Infinity)
  for (const cell of cells) cell.y += shift
  return cells.reduce((most, cell) => Math.max(most, cell.y + heightOf(cell) / 2), top)
}

const pointsAlong = (way: Cell[]): Point[] =>
  way
    .flatMap(({ layer, y }) => [
      { x: xOf(layer), y },
      { x: xOf(layer) + NODE.width, y },
    ])
    .slice(1, -1)

/** Groups that have nothing to do with each other lie one under another, in the order of their first members. */
export function layOut(given: Waiter[]): Layout {
  const known = new Set(given.map(({ id }) => id))
  const waiters = given.map(({ id, after }) => ({
    id,
    after: [...new Set(after)].filter((one) => known.has(one)),
  }))
  const cells = cellsOf(waiters)
  const ways = waiters.flatMap(({ id: to, after }) =>
    after.flatMap((from) => {
      const [start, end] = [cells.get(from), cells.get(to)]
      return start && end ? [{ from, to, way: route(start, end) }] : []
    }),
  )
  const placed = new Set<Cell>()
  let height = -GROUP_GAP
  for (const { id } of waiters) {
    const cell = cells.get(id)
    if (!cell || placed.has(cell)) continue
    const layers = groupOf(cell)
    height = arrange(layers, height + GROUP_GAP)
    for (const member of layers.flat()) placed.add(member)
  }
  const nodes = [...placed].flatMap(({ id, layer, y }) =>
    id === undefined ? [] : { id, x: xOf(layer), y: y - NODE.height / 2 },
  )
  return {
    nodes,
    edges: ways.map(({ from, to, way }) => ({ from, to, points: pointsAlong(way) })),
    width: nodes.reduce((most, { x }) => Math.max(most, x + NODE.width), 0),
    height: Math.max(0, height),
  }
}

/** The node that a key leads to. Sideways it follows an edge, and up and down it stays in its layer. */
export function moveInGraph(
  { nodes, edges }: Layout,
  selected: string | undefined,
  key: string,
): string | undefined {
  const own = nodes.find(({ id }) => id === selected)
  if (!own || key === 'Home') return nodes[0]?.id
  if (key === 'End') return nodes.at(-1)?.id
  const joined = new Set(edges.flatMap(({ from, to }) => (from === own.id ? to : to === own.id ? from : [])))
  const candidates = nodes.filter(
    ({ id, x, y }) =>
      ({
        ArrowUp: x === own.x && y < own.y,
        ArrowDown: x === own.x && y > own.y,
        ArrowLeft: x < own.x && joined.has(id),
        ArrowRight: x > own.x && joined.has(id),
      })[key],
  )
  const [nearest = own] = candidates.sort(
    (a, b) => Math.abs(a.x - own.x) - Math.abs(b.x - own.x) || Math.abs(a.y - own.y) - Math.abs(b.y - own.y),
  )
  return nearest.id
}
