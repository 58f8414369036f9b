import { useVirtualizer } from '@tanstack/react-virtual'
import { Undo2 } from 'lucide-react'
import { useCallback, useEffect, useMemo, useRef, useState } from 'react'
import type { CSSProperties, ReactElement, ReactNode } from 'react'
import { Revealed } from '../Revealed'
import { onKeys } from '../keys'
import { attempt } from '../overlays'
import { useLoaded } from '../use-loaded'
import { LineCell } from './LineCell'
import type { DiffLine } from './lines'
import { rowsOf } from './rows'
import type { Insert, Row } from './rows'

const LINE_HEIGHT = 20
const PAGE_LINES = 25

interface Props {
  path: string
  lines: DiffLine[]
  isSplit: boolean
  inserts: Insert[]
  renderInsert: (insert: Insert) => ReactNode
  /** The id of an insert to scroll to. */
  reveal?: string
  onRevealed?: () => void
  onComment?: (line: DiffLine) => void
  /** Hunks count from 0. */
  onDiscard?: (hunk: number) => unknown
}

const isChange = (line: DiffLine | undefined): boolean => line?.kind === 'added' || line?.kind === 'removed'

/** A highlighted diff of any length, of which only the rows in view exist. A cursor lets the keyboard pick a line. */
export function LongDiff({
  path,
  lines,
  isSplit,
  inserts,
  renderInsert,
  reveal,
  onRevealed,
  onComment,
  onDiscard,
}: Props): ReactElement {
  const rows = useMemo(() => rowsOf(lines, isSplit, inserts), [lines, isSplit, inserts])
  const hunks = useMemo(() => lines.flatMap(({ kind }, index) => (kind === 'hunk' ? index : [])), [lines])
  const syntax = useLoaded('syntax', () => import('./highlight')).value
  const tokensOf = useMemo(() => syntax?.highlighter(path, lines), [syntax, path, lines])
  const [pointed, setPointed] = useState(() => lines.findIndex(isChange))
  const cursor = Math.min(pointed, lines.length - 1)
  const scroller = useRef<HTMLDivElement>(null)
  const list = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => LINE_HEIGHT,
    overscan: 12,
  })
  useEffect(() => {
    const index = reveal ? rows.findIndex(({ key }) => key === reveal) : -1
    if (index < 0) return
    list.scrollToIndex(index, { align: 'center' })
    onRevealed?.()
  }, [reveal, onRevealed, rows, list])
  const last = lines.findLast(({ kind }) => kind !== 'note')
  const digits = String(Math.max(last?.before ?? 0, last?.after ?? 0, 100)).length

  function moveTo(index: number): void {
    const next = Math.max(0, Math.min(index, lines.length - 1))
    setPointed(next)
    list.scrollToIndex(rows.findIndex(({ cells }) => cells.includes(next)))
  }
  const startsChange = (line: DiffLine, index: number): boolean =>
    isChange(line) && !isChange(lines[index - 1])
  const moveIfFound = (index: number): unknown => index >= 0 && moveTo(index)
  function comment(): void {
    const line = lines[cursor]
    moveTo(cursor)
    if (line?.before ?? line?.after) onComment?.(line)
  }

  function hunkRow(index: number, { text }: DiffLine): ReactElement {
    return (
      <div
        data-line="hunk"
        className={`flex h-7 min-w-0 flex-1 items-center gap-2 bg-accent/6 pr-1.5 pl-3 text-faint -outline-offset-1 outline-accent ${index === cursor ? 'group-focus/diff:outline' : ''}`}
      >
        <span className="mr-auto truncate">
          <Revealed text={text} />
        </span>
        {onDiscard && (
          <button
            type="button"
            className="flex h-5.5 shrink-0 items-center gap-1 rounded px-1.5 font-sans hover:bg-selected hover:text-ink"
            onClick={() => {
              scroller.current?.focus()
              attempt(() => onDiscard(hunks.indexOf(index)))
            }}
          >
            <Undo2 />
            Discard hunk
          </button>
        )}
      </div>
    )
  }

  function draw({ key, cells }: Row): ReactNode {
    const insert = cells.length === 0 && inserts.find(({ id }) => id === key)
    if (insert) return renderInsert(insert)
    const [first = -1] = cells
    if (lines[first]?.kind === 'hunk') return hunkRow(first, lines[first])
    return cells.map((index = -1, side) => {
      const line = lines[index]
      if (!line) return <div key={side} className="flex-1 basis-0 bg-panel" />
      return (
        <LineCell
          key={side}
          line={line}
          numbers={[line.before, line.after].filter((_, own) => !isSplit || own === side)}
          tokens={tokensOf?.(index)}
          hasCursor={index === cursor}
          onPoint={() => setPointed(index)}
          onComment={onComment && (() => onComment(line))}
        />
      )
    })
  }

  return (
    <div
      ref={scroller}
      role="region"
      aria-label={`Diff of ${path}`}
      tabIndex={0}
      data-diff
      className="group/diff min-h-0 flex-1 overflow-y-auto font-mono text-xs leading-5 [tab-size:4] outline-none [font-variant-ligatures:none]"
      style={{ '--number-width': `${digits + 1.5}ch` } as CSSProperties}
      onKeyDown={onKeys({
        ArrowDown: () => moveTo(cursor + 1),
        ArrowUp: () => moveTo(cursor - 1),
        PageDown: () => moveTo(cursor + PAGE_LINES),
        PageUp: () => moveTo(cursor - PAGE_LINES),
        Home: () => moveTo(0),
        End: () => moveTo(lines.length),
        n: () => moveIfFound(lines.findIndex((line, index) => index > cursor && startsChange(line, index))),
        p: () =>
          moveIfFound(lines.findLastIndex((line, index) => index < cursor && startsChange(line, index))),
        c: comment,
        Enter: comment,
        Delete: () => hunks.length > 0 && onDiscard?.(hunks.findLastIndex((index) => index <= cursor)),
      })}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start }) => (
          <div
            key={key}
            ref={list.measureElement}
            data-index={index}
            className="absolute inset-x-0 flex divide-x"
            style={{ top: start }}
          >
            {draw(rows[index] as Row)}
          </div>
        ))}
      </div>
    </div>
  )
}
