import type { DiffLine } from './lines'

/** The indexes of the lines on the left and the right of one row. */
export type Pair = [number | undefined, number | undefined]

/** Sets each run of removed lines beside the added ones that replace it. Any other line is on both sides. */
export function pairLines(lines: readonly DiffLine[]): Pair[] {
  const pairs: Pair[] = []
  let run: Record<'removed' | 'added', number[]> = { removed: [], added: [] }
  function endRun(): void {
    for (let at = 0; at < Math.max(run.removed.length, run.added.length); at++)
      pairs.push([run.removed[at], run.added[at]])
    run = { removed: [], added: [] }
  }
  lines.forEach(({ kind }, index) => {
    // "No newline at end of file" is about the line before it.
    const side = kind === 'note' ? lines[index - 1]?.kind : kind
    if (side === 'removed' || side === 'added') return void run[side].push(index)
    endRun()
    pairs.push([index, index])
  })
  endRun()
  return pairs
}
