export interface Placed {
  key: string
  height: number
}

function withTops(rows: Placed[]): (Placed & { top: number })[] {
  let end = 0
  return rows.map((row) => ({ ...row, top: (end += row.height) - row.height }))
}

/** How far the rows at `scrollTop` have moved. One that has left its neighbour is not followed. */
export function shiftAt(scrollTop: number, before: Placed[], after: Placed[]): number {
  const now = new Map(
    withTops(after).map(({ key, top }, index) => [key, { top, next: after[index + 1]?.key }]),
  )
  for (const [index, { key, top, height }] of withTops(before).entries()) {
    const moved = now.get(key)
    if (moved && top + height > scrollTop && moved.next === before[index + 1]?.key) return moved.top - top
  }
  return 0
}
