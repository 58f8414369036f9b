import type { DiffLine } from '../diff/lines'
import { randomId } from '../ui/random-id'

const LONGEST_QUOTE = 300

/** The line that a comment is about, as it was when the comment was begun. */
export interface Spot {
  id: string
  path: string
  line: number
  /** Then `line` counts in the old file. */
  isRemoved: boolean
  code: string
}

export interface Comment {
  spot: Spot
  text: string
}

const numberOf = ({ before, after }: DiffLine): number | undefined => after ?? before
const quoteOf = ({ text }: DiffLine): string => text.slice(0, LONGEST_QUOTE)

export function spotAt(path: string, line: DiffLine): Spot {
  const isRemoved = line.kind === 'removed'
  return { id: randomId(), path, line: numberOf(line) ?? 1, isRemoved, code: quoteOf(line) }
}

/** The index of the nearest line that still has the same text, or -1. */
export function findSpot(lines: readonly DiffLine[], { line, isRemoved, code }: Spot): number {
  let best = { index: -1, distance: Infinity }
  lines.forEach((other, index) => {
    const distance = Math.abs((numberOf(other) ?? Infinity) - line)
    if (distance < best.distance && (other.kind === 'removed') === isRemoved && quoteOf(other) === code)
      best = { index, distance }
  })
  return best.index
}

export const placeOf = ({ path, line, isRemoved }: Spot): string =>
  `${path}:${line}${isRemoved ? ' (removed)' : ''}`

/** Those with something to say, by file and line. */
export const worthSending = (comments: readonly Comment[]): Comment[] =>
  comments
    .filter(({ text }) => text.trim())
    .sort(({ spot: a }, { spot: b }) => a.path.localeCompare(b.path) || a.line - b.line)

export function commentsPrompt(comments: readonly Comment[]): string {
  return [
    'I have reviewed your changes. Address these comments:',
    ...worthSending(comments).map(
      ({ spot, text }) => `${placeOf(spot)}\n> ${spot.code.trim()}\n${text.trim()}`,
    ),
  ].join('\n\n')
}
