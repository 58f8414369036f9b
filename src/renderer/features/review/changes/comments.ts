import { quoteOf } from '@shared/findings'
import type { Finding, Spot } from '@shared/findings'
import type { DiffLine } from '@/ui/diff/lines'
import { randomId } from '@/ui/random-id'

export interface Comment {
  spot: Spot
  text: string
  /** Set for a reviewer's finding. */
  reviewer?: string
}

/** The number that a spot's line has now. */
export type Place = number | 'outdated'
/** By the spot's id. */
export type Places = Record<string, Place>

const numberOf = ({ before, after }: DiffLine): number | undefined => after ?? before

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

/** A line that the reviewed files do not have is kept apart from its path too. */
export function describeFinding({ spot, path, line }: Finding, place: Place | undefined): string {
  if (spot) return describePlace(spot, place ?? spot.line)
  if (!path) return 'The whole change'
  return line ? `${path} (line ${line} was not found)` : path
}

export function commentsPrompt(
  own: readonly Comment[],
  places: Places,
  findings: readonly Finding[] = [],
): string {
  const signed = (text: string, reviewer?: string): string =>
    `${reviewer ? `From ${reviewer}’s review: ` : ''}${text.trim()}`
  const onLines = findings.flatMap(({ spot, text, reviewer }) => (spot ? { spot, text, reviewer } : []))
  return [
    'I have reviewed your changes. Address these comments:',
    ...worthSending([...own, ...onLines], places).map(
      ({ spot, text, reviewer }) =>
        `${describePlace(spot, places[spot.id] ?? 'outdated')}\n> ${spot.code.trim()}\n${signed(text, reviewer)}`,
    ),
    ...findings.flatMap((one) =>
      one.spot ? [] : `${describeFinding(one, undefined)}\n${signed(one.text, one.reviewer)}`,
    ),
  ].join('\n\n')
}
