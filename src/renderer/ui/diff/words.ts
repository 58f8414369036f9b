// Finds the words that differ between a removed line and the added line that took its place.
import { diffArrays } from 'diff'
import type { Token } from './highlight'
import type { DiffLine } from './lines'

const LONGEST_COMPARED = 1000
const MOST_CHANGED_WORDS = 60
/** Two lines that share less of their text are different lines, and marks would only add noise. */
const LEAST_SHARED = 0.4
/** How many added lines are tried as a removed line's partner. */
const FEWEST_TRIED = 4
const MOST_TRIED = 40
/** In a longer change, lines are paired by their position. */
const MOST_MATCHED = 300

/** Offsets into a line's text, the end left out. */
export type Span = [start: number, end: number]
export type MarksOf = (index: number) => Span[]

/** Scripts that have no spaces are compared by character. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]\p{M}*|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}\p{M}_])+|\s+|.\p{M}*/gsu

const wordsOf = (text: string): string[] => (text.length > LONGEST_COMPARED ? [] : (text.match(WORD) ?? []))
const isBlank = (word: string): boolean => word.trim() === ''

function likeness(before: string[], after: string[]): number {
  const unused = new Map<string, number>()
  let [shared, total] = [0, 0]
  for (const word of before) unused.set(word, (unused.get(word) ?? 0) + 1)
  for (const word of [...before, ...after]) total += word.trim().length
  for (const word of after) {
    const count = unused.get(word) ?? 0
    unused.set(word, count - 1)
    if (count > 0) shared += 2 * word.trim().length
  }
  return total === 0 ? 0 : shared / total
}

/** Changes with only a space between them become one. */
function changedSpans(before: string, after: string, ignoresWhitespace: boolean): [Span[], Span[]] {
  const texts = [before, after] as const
  const spans: [Span[], Span[]] = [[], []]
  const offsets: [number, number] = [0, 0]
  const parts = diffArrays(wordsOf(before), wordsOf(after), { maxEditLength: MOST_CHANGED_WORDS }) ?? []
  for (const { added, removed, value } of parts) {
    const text = value.join('')
    for (const side of [0, 1] as const) {
      if (side === 0 ? added : removed) continue
      const [start, end] = [offsets[side], offsets[side] + (text.trimEnd() || text).length]
      offsets[side] += text.length
      if (!(added || removed) || (ignoresWhitespace && isBlank(text))) continue
      const last = spans[side].at(-1)
      if (last && isBlank(texts[side].slice(last[1], start))) last[1] = end
      else spans[side].push([start, end])
    }
  }
  return spans
}

/** Pairs in order, each removed line with the nearby added one that is most like it. */
function partners(removed: string[][], added: string[][]): [number, number][] {
  const isLong = removed.length > MOST_MATCHED
  const tried = isLong ? 1 : Math.min(MOST_TRIED, FEWEST_TRIED + Math.max(0, added.length - removed.length))
  let next = 0
  return removed.flatMap((words, own): [number, number][] => {
    if (isLong) next = own
    const scores = added.slice(next, next + tried).map((other) => likeness(words, other))
    const best = Math.max(...scores)
    const partner = next + scores.indexOf(best)
    if (best < LEAST_SHARED) return []
    const rivals = isLong ? [] : removed.slice(own + 1, own + FEWEST_TRIED)
    const isSpokenFor =
      removed.length - own > added.length - next &&
      rivals.some((rival) => likeness(rival, added[partner] ?? []) > best)
    if (isSpokenFor) return []
    next = partner + 1
    return [[own, partner]]
  })
}

/** A run of changed lines is paired up when one of them is first asked for. */
export function wordMarker(lines: readonly DiffLine[], ignoresWhitespace = false): MarksOf {
  const partnerOf = new Map<number, number | undefined>()
  const known = new Map<number, Span[]>()
  const isInRun = (index: number): boolean => ['added', 'removed', 'note'].includes(lines[index]?.kind ?? '')
  const textOf = (index: number): string => lines[index]?.text ?? ''

  function pairAround(index: number): void {
    let start = index
    while (isInRun(start - 1)) start--
    const run: number[] = []
    for (let at = start; isInRun(at); at++) run.push(at)
    for (const at of run) partnerOf.set(at, undefined)
    const { removed, added } = Object.groupBy(run, (at) => lines[at]?.kind ?? 'note')
    if (!removed || !added) return
    const wordsAt = (at: number): string[] => wordsOf(textOf(at))
    for (const [own, other] of partners(removed.map(wordsAt), added.map(wordsAt))) {
      const [old = -1, fresh = -1] = [removed[own], added[other]]
      partnerOf.set(old, fresh).set(fresh, old)
    }
  }

  return (index) => {
    if (!isInRun(index)) return []
    if (!partnerOf.has(index)) pairAround(index)
    const partner = partnerOf.get(index)
    if (partner !== undefined && !known.has(index)) {
      const [old, fresh] = lines[index]?.kind === 'removed' ? [index, partner] : [partner, index]
      const [before, after] = changedSpans(textOf(old), textOf(fresh), ignoresWhitespace)
      known.set(old, before).set(fresh, after)
    }
    return known.get(index) ?? []
  }
}

/** Cuts a line's tokens so that each marked span is one piece. */
export function withMarks(
  tokens: readonly Token[],
  marks: readonly Span[],
): (Token & { isMarked?: boolean })[] {
  const whole = tokens.map(({ text }) => text).join('')
  function between(from: number, to: number): Token[] {
    let end = 0
    return tokens.flatMap(({ text, className }) => {
      const start = (end += text.length) - text.length
      const part = text.slice(Math.max(0, from - start), Math.max(0, to - start))
      return part ? { text: part, className } : []
    })
  }
  return [
    ...marks.flatMap(([start, end], at) => [
      ...between(marks[at - 1]?.[1] ?? 0, start),
      { text: whole.slice(start, end), isMarked: true },
    ]),
    ...between(marks.at(-1)?.[1] ?? 0, whole.length),
  ]
}
