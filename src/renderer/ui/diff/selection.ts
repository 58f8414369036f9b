import type { Section } from './rows'

/** Whether a line is among those from one to another. In a split diff, those on one side leave out the other. */
export function isWithin(
  { lines, isSplit }: Pick<Section, 'lines' | 'isSplit'>,
  ends: [number, number],
  index: number,
): boolean {
  if (index < Math.min(...ends) || index > Math.max(...ends)) return false
  if (!isSplit) return true
  const kinds = ends.map((end) => lines[end]?.kind)
  const kind = lines[index]?.kind
  if (kind === 'removed') return kinds.includes('removed')
  return kind !== 'added' || kinds.includes('added') || !kinds.includes('removed')
}

/** The selected lines, from the first to the last that is a line of the file. Gaps between them are kept. */
export function selectedLines(
  section: Pick<Section, 'lines' | 'isSplit'>,
  ends: [number, number],
): Section['lines'] {
  const first = Math.max(0, Math.min(...ends))
  const lines = section.lines
    .slice(first, Math.max(...ends) + 1)
    .filter(({ before, after, gap }, at) => (before ?? after ?? gap) && isWithin(section, ends, first + at))
  return lines.slice(
    lines.findIndex(({ gap }) => !gap),
    lines.findLastIndex(({ gap }) => !gap) + 1,
  )
}
