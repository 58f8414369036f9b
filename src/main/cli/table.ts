import { oneLine } from '@shared/text'

const CELL_LENGTH = 40
const LAST_CELL_LENGTH = 100

/** Each row as one line, with its cells in columns. */
export function inColumns(rows: string[][]): string[] {
  const cells = rows.map((row) =>
    row.map((cell, column) => oneLine(cell, column === row.length - 1 ? LAST_CELL_LENGTH : CELL_LENGTH)),
  )
  const widths = cells.reduce(
    (most, row) => row.map((cell, column) => Math.max(cell.length, most[column] ?? 0)),
    [0],
  )
  return cells.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}
