import type { Spot } from '@shared/findings'
import { pictureTypeOf } from '@shared/picture-types'
import type { ChangedFile } from '@shared/review'
import { withContext } from '@/ui/diff/context'
import type { ShownLine, Stretch } from '@/ui/diff/context'
import type { Insert, Section } from '@/ui/diff/rows'
import { endsOf, findLine, placeOf } from './comments'
import type { FileDiff } from './use-file-diffs'

const LINE_HEIGHT = 20
const NOTE_HEIGHT = 88
export const PICTURE_HEIGHT = 340
/** Keeps the scroll of thousands of long files within the height that a page can have. */
const MOST_LINES_GUESSED = 150

/** A comment or a finding. A finding may be about the whole file. */
export interface Remark {
  id: string
  spot?: Spot
}

interface Parts {
  file: ChangedFile
  diff: FileDiff | undefined
  hasFailed: boolean
  isFolded: boolean
  isSplit: boolean
  expanded: readonly Stretch[]
  remarks: readonly Remark[]
}

export const isPicture = ({ path }: ChangedFile): boolean => pictureTypeOf(path) !== undefined

/** Whether it has unchanged lines to show. */
export const hasBothSides = ({ status }: ChangedFile): boolean => status !== 'added' && status !== 'deleted'

export const guessedHeight = ({ added, removed }: ChangedFile): number =>
  Math.max(NOTE_HEIGHT, Math.min(added + removed + 8, MOST_LINES_GUESSED) * LINE_HEIGHT)

function insertOf({ id, spot }: Remark, lines: ShownLine[], { places }: FileDiff): Insert {
  if (!spot) return { id, under: -1 }
  const place = places[id] ?? placeOf(spot)
  const found = endsOf(spot, place).map(([end, number]) => findLine(lines, end, number))
  if (found.length === 0 || found.includes(-1)) return { id, under: -1 }
  return { id, under: Math.max(...found), from: spot.start && Math.min(...found) }
}

function linesOf({ lines, lineCount, text, commented }: FileDiff, expanded: readonly Stretch[]): ShownLine[] {
  const shown = withContext(lines, lineCount ?? (lines.length === 0 ? text?.length : undefined), text, [
    ...expanded,
    ...commented,
  ])
  return shown.every(({ gap }) => gap) && lines.length === 0 ? [] : shown
}

function sectionOf({ file, diff, hasFailed, isFolded, isSplit, expanded, remarks }: Parts): Section {
  const bare = { path: file.path, lines: [], inserts: [], isSplit: false, ignoresWhitespace: false }
  if (isFolded) return bare
  if (!diff)
    return {
      ...bare,
      leadHeight: hasFailed ? NOTE_HEIGHT : isPicture(file) ? PICTURE_HEIGHT : guessedHeight(file),
    }
  const lines = linesOf(diff, expanded)
  const hasNote =
    diff.lines.length === 0 || diff.note !== undefined || (diff.text?.length === 0 && expanded.length > 0)
  return {
    path: file.path,
    lines,
    inserts: remarks.map((remark) => insertOf(remark, lines, diff)),
    isSplit: isSplit && hasBothSides(file),
    ignoresWhitespace: diff.ignoreWhitespace === true,
    leadHeight: isPicture(file) ? PICTURE_HEIGHT : hasNote ? NOTE_HEIGHT : undefined,
  }
}

function isSame(a: Parts, b: Parts): boolean {
  const plain = ({ file, diff, hasFailed, isFolded, isSplit, expanded, remarks }: Parts): unknown[] => [
    file.status,
    file.version,
    diff,
    hasFailed,
    isFolded,
    isSplit,
    expanded,
    remarks.length,
    ...remarks.map(({ id }) => id),
  ]
  const other = plain(b)
  return plain(a).every((value, at) => value === other[at])
}

/** Gives the same section for a file whose parts are the same, so that its rows are not worked out again. */
export function sectionMaker(): (all: readonly Parts[]) => Section[] {
  let known = new Map<string, { parts: Parts; section: Section }>()
  return (all) => {
    known = new Map(
      all.map((parts) => {
        const last = known.get(parts.file.path)
        return [
          parts.file.path,
          last && isSame(last.parts, parts) ? last : { parts, section: sectionOf(parts) },
        ]
      }),
    )
    return [...known.values()].map(({ section }) => section)
  }
}
