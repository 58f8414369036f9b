import type { Discarded } from '@shared/review'
import { oneLine } from '@shared/text'

const LONGEST_QUOTE = 80

interface Hunk {
  /** How many lines of each file come before it. */
  oldStart: number
  newStart: number
  /** Each begins with `+`, `-` or a space. */
  lines: string[]
}

function hunkAt(patch: string, index: number): Hunk | undefined {
  const [header = '', ...rest] =
    patch
      .split(/(?:^|\n)(?=@@ )/)
      .filter((part) => part.startsWith('@@ '))
      [index]?.split('\n') ?? []
  const match = /^@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(header)
  if (!match) return undefined
  const [, oldFirst, oldCount = '1', newFirst, newCount = '1'] = match
  const lines: string[] = []
  let left = Number(oldCount) + Number(newCount)
  // With diff.suppressBlankEmpty, an unchanged empty line has no mark, and a last one is not even there.
  for (let at = 0; left > 0; at++) {
    const line = rest[at] || ' '
    if (line.startsWith('\\')) continue
    lines.push(line)
    left -= line.startsWith(' ') ? 2 : 1
  }
  // An empty range names the line before it.
  return {
    oldStart: Number(oldFirst) - Number(oldCount !== '0'),
    newStart: Number(newFirst) - Number(newCount !== '0'),
    lines,
  }
}

/**
 * The new content of a file with one hunk of its patch taken back. Nothing, if there is no such hunk. Lines that the
 * patch shows as unchanged stay as they are now, which matters where it ignores whitespace.
 */
export function withoutHunk(before: string, after: string, patch: string, index: number): string | undefined {
  const hunk = hunkAt(patch, index)
  if (!hunk) return undefined
  const [oldLines, newLines] = [before.split(/(?<=\n)/), after.split(/(?<=\n)/)]
  let { oldStart: old, newStart: fresh } = hunk
  const kept = newLines.slice(0, fresh)
  for (const [at, line] of hunk.lines.entries()) {
    const was = line.startsWith('+') ? '' : (oldLines[old++] ?? '')
    const now = line.startsWith('-') ? '' : (newLines[fresh++] ?? '')
    // A last line needs its end again once others come back after it.
    const needsEnd = !now.endsWith('\n') && at < hunk.lines.length - 1
    kept.push(line.startsWith(' ') ? now + ((needsEnd && /\r?\n$/.exec(was)?.[0]) || '') : was)
  }
  return kept.concat(newLines.slice(fresh)).join('')
}

/** Where a hunk's changes are in the new file, and how they begin. */
export function outlineOf(patch: string, index: number): Discarded['hunk'] {
  const hunk = hunkAt(patch, index)
  if (!hunk) return undefined
  let next = hunk.newStart + 1
  const changed = hunk.lines.flatMap((line) => {
    const number = line.startsWith('-') ? next : next++
    return line.startsWith(' ') ? [] : number
  })
  const [quoted = ''] = ['+', '-'].flatMap(
    (mark) => hunk.lines.find((line) => line.startsWith(mark) && line.slice(1).trim()) ?? [],
  )
  return {
    first: changed[0] ?? next,
    last: changed.at(-1) ?? next,
    quote: oneLine(quoted.slice(1), LONGEST_QUOTE),
  }
}
