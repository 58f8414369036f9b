import { diffArrays } from 'diff'

/** A longer comparison would take too long. */
const MOST_CHANGED_LINES = 2000

interface Edit {
  start: number
  end: number
  text: string
}

const linesOf = (text: string): string[] => text.split(/(?<=\n)/).filter(Boolean)

function editsOf(base: string[], changed: string): Edit[] | undefined {
  const parts = diffArrays(base, linesOf(changed), { maxEditLength: MOST_CHANGED_LINES })
  if (!parts) return undefined
  const edits: Edit[] = []
  let line = 0
  let open: Edit | undefined
  for (const { added, removed, value } of parts) {
    if (!added && !removed) open = undefined
    else if (!open) edits.push((open = { start: line, end: line, text: '' }))
    if (!added) line += value.length
    if (open) Object.assign(open, { end: line, text: open.text + (added ? value.join('') : '') })
  }
  return edits
}

/**
 * Applies two sets of edits to the text that both started from, or gives nothing if they overlap. Unlike git's merge,
 * it takes edits of neighbouring lines. Where both insert at one place, `first` comes first.
 */
export function mergeLines(base: string, first: string, second: string): string | undefined {
  if (first === base || first === second) return second
  if (second === base) return first
  const lines = linesOf(base)
  const [own, other] = [editsOf(lines, first), editsOf(lines, second)]
  if (!own || !other || [base, first, second].some((text) => text.includes('\0'))) return undefined

  const pieces: string[] = []
  let last: Edit | undefined
  for (const edit of [...own, ...other].sort((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start === last?.start && edit.end === last.end && edit.text === last.text) continue
    if (edit.start < (last?.end ?? 0)) return undefined
    pieces.push(lines.slice(last?.end ?? 0, edit.start).join(''), edit.text)
    last = edit
  }
  const filled = [...pieces, lines.slice(last?.end ?? 0).join('')].filter(Boolean)
  // A last line without its line end would run into the next.
  return filled.slice(0, -1).every((piece) => piece.endsWith('\n')) ? filled.join('') : undefined
}
