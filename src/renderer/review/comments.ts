import type { DiffLine } from '../diff/lines'
import { randomId } from '../ui/random-id'
import type { Anchor } from './anchor'

const LONGEST_QUOTE = 300

/** The line that a comment is about, as it was when the comment was begun. */
export interface Spot {
  id: string
  path: string
  line: number
  /** Then `line` counts in the old file. */
  isRemoved: boolean
  code: string
  /** The tree that `line` counts in. A comment that an earlier release stored has none of these three. */
  tree?: string
  version?: string
  anchor?: Anchor
}

export interface Comment {
  spot: Spot
  text: string
}

/** The number that a spot's line has now. */
export type Place = number | 'outdated'
/** By the spot's id. */
export type Places = Record<string, Place>

const numberOf = ({ before, after }: DiffLine): number | undefined => after ?? before
export const quoteOf = (text: string): string => text.slice(0, LONGEST_QUOTE)

export function spotAt(
  { path, from, to, version }: Record<'path' | 'from' | 'to' | 'version', string>,
  line: DiffLine,
): Spot {
  const isRemoved = line.kind === 'removed'
  const tree = isRemoved ? from : to
  return {
    id: randomId(),
    path,
    line: numberOf(line) ?? 1,
    isRemoved,
    code: quoteOf(line.text),
    tree,
    version,
  }
}

/** The index of a spot's line in a diff, or -1 if that does not show it. */
export const findLine = (lines: readonly DiffLine[], { isRemoved, code }: Spot, place: Place): number =>
  lines.findIndex(
    (line) =>
      numberOf(line) === place && (line.kind === 'removed') === isRemoved && quoteOf(line.text) === code,
  )

/** An outdated line's number is kept apart from its path, so that nobody takes it for a place to go to. */
export function describePlace({ path, line, isRemoved }: Spot, place: Place): string {
  if (place === 'outdated') return `${path} (outdated, was ${isRemoved ? 'removed ' : ''}line ${line})`
  return `${path}:${place}${isRemoved ? ' (removed)' : ''}`
}

/** Those with something to say, by file and line. */
export function worthSending(comments: readonly Comment[], places: Places = {}): Comment[] {
  const lineOf = ({ id, line }: Spot): number => (typeof places[id] === 'number' ? places[id] : line)
  return comments
    .filter(({ text }) => text.trim())
    .sort(({ spot: a }, { spot: b }) => a.path.localeCompare(b.path) || lineOf(a) - lineOf(b))
}

export function commentsPrompt(comments: readonly Comment[], places: Places): string {
  return [
    'I have reviewed your changes. Address these comments:',
    ...worthSending(comments, places).map(
      ({ spot, text }) =>
        `${describePlace(spot, places[spot.id] ?? 'outdated')}\n> ${spot.code.trim()}\n${text.trim()}`,
    ),
  ].join('\n\n')
}
