// The unchanged lines that a patch leaves out, and those of them that the user has asked to see.
import type { DiffLine } from './lines'

/** Lines of the new file, both ends included. */
export type Stretch = [first: number, last: number]

export interface ShownLine extends DiffLine {
  /** The hunk of the patch that it heads or is part of, from 0. */
  hunk?: number
  /** On a row of the kind `hunk`: the lines that are hidden there. */
  gap?: Stretch
  /** No line of the file comes after that gap. */
  isLast?: boolean
}

export const WHOLE_FILE: Stretch = [1, Infinity]
const STEP = 20

/** What a gap shows when it is opened: below the lines above it, above the lines below it, or all. */
export function partOf([first, last]: Stretch, way: 'down' | 'up' | 'all'): Stretch {
  if (way === 'down') return [first, Math.min(last, first + STEP - 1)]
  return way === 'up' ? [Math.max(first, last - STEP + 1), last] : [first, last]
}

export const isShort = ([first, last]: Stretch): boolean => last - first < STEP

/** The number that a line of the old file, which no hunk has, has in the new one. */
export function numberAfter(lines: readonly DiffLine[], before: number): number {
  const above = lines.findLast((line) => line.kind === 'same' && (line.before ?? Infinity) < before)
  return before + (above?.after ?? 0) - (above?.before ?? 0)
}

/** `file` has the new file's lines. Until it is there, every gap stays closed. */
export function withContext(
  lines: readonly DiffLine[],
  lineCount: number | undefined,
  file: readonly string[] = [],
  wanted: readonly Stretch[] = [],
): ShownLine[] {
  const shown: ShownLine[] = []
  const isWanted = (number: number): boolean =>
    number <= file.length && wanted.some(([first, last]) => number >= first && number <= last)
  let [before, after] = [1, 1]
  let hunk = -1

  /** Passes the lines before `end`, and returns those that are still hidden just above it. */
  function passTo(end: number): Stretch | undefined {
    let gap: Stretch | undefined
    for (; after < end; after++, before++) {
      if (!isWanted(after)) {
        gap = [gap?.[0] ?? after, after]
        continue
      }
      if (gap) shown.push({ kind: 'hunk', text: '', gap })
      gap = undefined
      shown.push({ kind: 'same', text: file[after - 1] ?? '', before, after })
    }
    return gap
  }

  lines.forEach((line, index) => {
    if (line.kind !== 'hunk') {
      before = (line.before ?? before - 1) + 1
      after = (line.after ?? after - 1) + 1
      return void shown.push({ ...line, hunk })
    }
    // Only a hunk that begins with an unchanged line has others above it.
    const next = lines[index + 1]
    const gap = next?.kind === 'same' ? passTo(next.after ?? 0) : undefined
    shown.push({ ...line, hunk: ++hunk, gap })
  })
  const gap = passTo((lineCount ?? 0) + 1)
  return gap ? [...shown, { kind: 'hunk', text: '', gap, isLast: true }] : shown
}
