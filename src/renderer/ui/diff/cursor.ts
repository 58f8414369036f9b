// Where the keyboard is in a long diff, and where each key takes it.
import { isChange } from './lines'
import { idOf } from './rows'
import type { Section } from './rows'

/** A line of a file, or at -1 a file that shows none. */
export interface Position {
  section: Section
  index: number
}

/** A line, in a way that outlasts a change of the lines around it. */
export interface Mark {
  id: string
  index: number
  before?: number
  after?: number
}

export function markAt({ section: { lines }, index }: Position): Mark | undefined {
  const line = lines[index]
  return line && { id: idOf(line, lines[index - 1]), index, before: line.before, after: line.after }
}

/** -1 if that line is no longer shown. */
export const findMark = ({ lines }: Section, { id, index }: Mark): number =>
  lines[index] && idOf(lines[index], lines[index - 1]) === id
    ? index
    : lines.findIndex((line, at) => idOf(line, lines[at - 1]) === id)

/** For a line that is no longer shown as it was: one with its number, or else the one in its place. */
export function nearMark({ lines }: Section, { index, before, after }: Mark): number {
  const same = lines.findIndex((line) => (after ? line.after === after : before && line.before === before))
  return same < 0 ? Math.min(index, lines.length - 1) : same
}

export const startOf = (section: Section): Position => ({
  section,
  index: Math.min(0, section.lines.length - 1),
})
export const endOf = (section: Section): Position => ({ section, index: section.lines.length - 1 })
export const firstChangeOf = (section: Section): Position => ({
  section,
  index: Math.max(section.lines.findIndex(isChange), startOf(section).index),
})

/** It stops at a file's end, and from there goes on to the next. */
export function stepped(sections: readonly Section[], { section, index }: Position, step: number): Position {
  const next = Math.min(Math.max(index + step, 0), section.lines.length - 1)
  const other = next === index ? sections[sections.indexOf(section) + Math.sign(step)] : undefined
  if (!other) return { section, index: next }
  return step > 0 ? startOf(other) : endOf(other)
}

/** A file whose lines are not shown counts as one change. */
export function nextChange(sections: readonly Section[], from: Position, step: 1 | -1): Position {
  function search({ lines }: Section, beyond: number): number {
    const fits = (_: unknown, at: number): boolean =>
      (at - beyond) * step > 0 && isChange(lines[at]) && !isChange(lines[at - 1])
    return step > 0 ? lines.findIndex(fits) : lines.findLastIndex(fits)
  }
  const index = search(from.section, from.index)
  if (index >= 0) return { section: from.section, index }
  const section = sections[sections.indexOf(from.section) + step]
  return section ? { section, index: search(section, -step * Infinity) } : from
}
