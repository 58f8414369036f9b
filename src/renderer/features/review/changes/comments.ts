import { quoteOf } from '@shared/findings'
import type { Finding, Spot, SpotLine } from '@shared/findings'
import { numberOf } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import { randomId } from '@/ui/random-id'

export interface Comment {
  spot: Spot
  text: string
  /** Set for a reviewer's finding. */
  reviewer?: string
}

/** The number that a spot's line has now, or those of its first and last line. */
export type Place = number | [start: number, end: number] | 'outdated'
/** By the spot's id. */
export type Places = Record<string, Place>

/** Of a longer passage, the two ends are quoted. */
const MOST_QUOTED = 20

type Shown = Record<'path' | 'from' | 'to' | 'version', string> & { ignoreWhitespace?: boolean }

function lineAt({ from, to }: Shown, line: DiffLine): SpotLine {
  const isRemoved = line.kind === 'removed'
  return { line: numberOf(line) ?? 1, isRemoved, code: quoteOf(line.text), tree: isRemoved ? from : to }
}

/** Where removed lines are among others, each has its mark. */
function passageOf(lines: readonly DiffLine[]): string[] {
  const removed = lines.filter(({ kind }) => kind === 'removed').length
  const marks: Partial<Record<DiffLine['kind'], string>> =
    removed > 0 && removed < lines.length ? { removed: '-', added: '+', same: ' ' } : {}
  const quoted = lines.map(({ kind, text }) =>
    kind === 'hunk' ? '…' : `${marks[kind] ?? ''}${quoteOf(text)}`,
  )
  return quoted.length > MOST_QUOTED + 1
    ? [...quoted.slice(0, MOST_QUOTED / 2), '…', ...quoted.slice(-MOST_QUOTED / 2)]
    : quoted
}

/** The spot of one line, or of several in the order in which they are shown. */
export function spotOver(shown: Shown, lines: readonly DiffLine[]): Spot {
  const { path, version, ignoreWhitespace } = shown
  const [first, last] = [lines[0], lines.at(-1)] as [DiffLine, DiffLine]
  return {
    id: randomId(),
    path,
    version,
    ignoreWhitespace,
    ...lineAt(shown, last),
    ...(first !== last && { start: lineAt(shown, first), passage: passageOf(lines) }),
  }
}

/** Where it was begun. */
export const placeOf = ({ start, line }: Spot): Place => (start ? [start.line, line] : line)

/** A spot's first and last line, or its only one, each with its number at that place. */
export function endsOf(spot: Spot, place: Place | undefined): [SpotLine, number][] {
  if (place === undefined || place === 'outdated') return []
  return typeof place === 'number'
    ? [[spot, place]]
    : [
        [spot.start ?? spot, place[0]],
        [spot, place[1]],
      ]
}

const bare = (text: string): string => text.replace(/\s+/g, '')

/** The index of a spot's line in a diff, or -1 if that does not show it. */
export function findLine(lines: readonly DiffLine[], { isRemoved, code }: SpotLine, number: number): number {
  // With whitespace ignored, a line that was only indented is not removed, and has the text that it has now.
  const isStill = (text: string): boolean =>
    quoteOf(`${code} `) === code ? bare(text).startsWith(bare(code)) : bare(text) === bare(code)
  return lines.findIndex(
    ({ kind, text, before, after }) =>
      (isRemoved ? before : after) === number &&
      (isRemoved && kind === 'same' ? isStill(text) : quoteOf(text) === code),
  )
}

/** An outdated line's number is kept apart from its path, so that nobody takes it for a place to go to. */
export function describePlace(spot: Spot, place: Place): string {
  const { path, start = spot, line, isRemoved } = spot
  const named = (end: SpotLine): string => `${end.isRemoved ? 'removed ' : ''}line ${end.line}`
  if (place === 'outdated') {
    if (start.isRemoved !== isRemoved) return `${path} (outdated, was ${named(start)} to ${named(spot)})`
    return `${path} (outdated, was ${spot.start ? `${isRemoved ? 'removed ' : ''}lines ${start.line}-${line}` : named(spot)})`
  }
  if (typeof place === 'number') return `${path}:${place}${isRemoved ? ' (removed)' : ''}`
  const [first, last] = place
  if (start.isRemoved === isRemoved) return `${path}:${first}-${last}${isRemoved ? ' (removed)' : ''}`
  return isRemoved
    ? `${path} (line ${first} to removed line ${last})`
    : `${path} (removed line ${first} to line ${last})`
}

/** Those with something to say, by file and line. */
export function worthSending(comments: readonly Comment[], places: Places = {}): Comment[] {
  const lineOf = (spot: Spot): number => endsOf(spot, places[spot.id])[0]?.[1] ?? (spot.start ?? spot).line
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
        `${describePlace(spot, places[spot.id] ?? 'outdated')}\n> ${spot.passage?.join('\n> ') ?? spot.code.trim()}\n${signed(text, reviewer)}`,
    ),
    ...findings.flatMap((one) =>
      one.spot ? [] : `${describeFinding(one, undefined)}\n${signed(one.text, one.reviewer)}`,
    ),
  ].join('\n\n')
}
