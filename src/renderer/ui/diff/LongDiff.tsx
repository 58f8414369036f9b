import { useEffect, useEffectEvent, useImperativeHandle, useLayoutEffect, useMemo, useRef } from 'react'
import type { CSSProperties, KeyboardEvent, ReactElement, ReactNode, Ref } from 'react'
import { onKeys } from '../keys'
import { attempt } from '../overlays'
import { useIsPhone } from '../phone'
import { HunkRow } from './HunkRow'
import { LineCell } from './LineCell'
import { SelectionBar } from './SelectionBar'
import { partOf } from './context'
import type { ShownLine, Stretch } from './context'
import { endOf, firstChangeOf, nextChange, startOf, stepped } from './cursor'
import type { Position } from './cursor'
import { lineNear, numberOf } from './lines'
import { layOut, rowAt, rowsOf } from './rows'
import type { Insert, Row, Section } from './rows'
import { isWithin, selectedLines } from './selection'
import { useLooks } from './use-looks'
import { useRows } from './use-rows'
import { useSelection } from './use-selection'

const PAGE_LINES = 25
/** Room to scroll the last lines out from under the selection’s bar. */
const BAR_HEIGHT = 64

export interface DiffHandle {
  /** The line of the new file that is nearest to the cursor, or to the first change of a file without it. */
  lineIn(path: string): number | undefined
}

interface Props {
  ref?: Ref<DiffHandle>
  label: string
  sections: readonly Section[]
  /** The file that is being read. Another one than `onCurrent` last named is scrolled to. */
  current: Section
  onCurrent: (path: string) => void
  /** Names the first and the last file in view. */
  onReach: (first: string, last: string) => void
  renderHeader: (section: Section) => ReactNode
  renderLead: (section: Section) => ReactNode
  renderInsert: (section: Section, insert: Insert) => ReactNode
  /** The id of an insert to scroll to. */
  reveal?: string
  onRevealed?: () => void
  onExpand: (path: string, lines: Stretch) => void
  onComment?: (path: string, lines: ShownLine[]) => void
  onDiscard?: (path: string, hunk: number) => unknown
}

/** The highlighted diffs of any number of files, of which only the rows in view exist. A cursor lets the keyboard pick lines. */
export function LongDiff({
  ref,
  label,
  sections,
  current,
  onCurrent,
  onReach,
  renderHeader,
  renderLead,
  renderInsert,
  reveal,
  onRevealed,
  onExpand,
  onComment,
  onDiscard,
}: Props): ReactElement {
  const layout = useMemo(() => layOut(sections), [sections])
  const { rows, places } = layout
  const scroller = useRef<HTMLDivElement>(null)
  const { list, scrollTo, isInView } = useRows(layout, scroller)
  const looksOf = useLooks()
  const isPhone = useIsPhone()
  const named = useRef<string>(undefined)
  const selection = useSelection(current, name, onComment && commentOn)
  const { cursor, ends } = selection
  const rowOf = ({ section, index }: Position): number => rowAt(layout, section.path, index)
  const focus = (): void => scroller.current?.focus({ preventScroll: true })

  function name(path: string): void {
    if (path === named.current) return
    named.current = path
    onCurrent(path)
  }
  const goToCurrent = useEffectEvent(() => {
    if (current.path === named.current) return
    named.current = current.path
    selection.forget()
    scrollTo(places.get(current.path)?.start ?? -1, 'start')
  })
  useLayoutEffect(() => goToCurrent(), [current.path])

  /** A file that is folded while it is being read far down would leave the view to some later one. */
  const drawn = useRef(current)
  const stayWithFile = useEffectEvent(() => {
    const { path, lines } = drawn.current
    drawn.current = current
    if (path !== current.path || lines.length <= current.lines.length) return
    const header = places.get(path)?.start ?? 0
    const end = list.measurementsCache[header + rowsOf(current).length - 1]?.end ?? 0
    if (end <= (list.scrollOffset ?? 0)) scrollTo(header, 'start')
  })
  useLayoutEffect(() => stayWithFile(), [current])

  /** The file at the top is the one being read, unless the cursor is in view in another. */
  function followScroll(): void {
    const top = rows[list.getVirtualItemForOffset((scroller.current?.scrollTop ?? 0) + 2)?.index ?? -1]
    if (top && top.section !== current && !(selection.isPlaced && isInView(rowOf(cursor))))
      name(top.section.path)
  }

  // It takes the keyboard from a pane that held it meanwhile, and hands it back when it goes.
  useLayoutEffect(() => {
    const element = scroller.current
    const holder = element?.closest<HTMLElement>('[data-diff-holder]')
    if (holder === document.activeElement) element?.focus()
    return () => {
      if (element?.contains(document.activeElement)) holder?.focus()
    }
  }, [])

  const seek = useEffectEvent(() => {
    const index = reveal ? rows.findIndex(({ key }) => key === reveal) : -1
    const row = rows[index]
    if (row?.kind !== 'insert') return
    selection.point({ section: row.section, index: row.insert.under })
    scrollTo(index, isInView(index - 1) ? 'auto' : 'center')
    onRevealed?.()
  })
  useEffect(() => seek(), [reveal, rows])

  const items = list.getVirtualItems()
  const [firstPath, lastPath] = [items[0], items.at(-1)].map((item) => rows[item?.index ?? -1]?.section.path)
  useEffect(() => {
    if (firstPath && lastPath) onReach(firstPath, lastPath)
  }, [firstPath, lastPath, onReach])

  useImperativeHandle(ref, () => ({
    lineIn(path) {
      const section = places.get(path)?.section
      if (!section) return undefined
      const { index } = section === current ? cursor : firstChangeOf(section)
      return lineNear(section.lines, index)
    },
  }))

  function moveTo(to: Position, isExtending = false): void {
    if (isExtending && to.section !== current) return
    selection.point(to, isExtending)
    scrollTo(rowOf(to))
  }
  function commentOn(section: Section, between: [number, number]): void {
    const lines = selectedLines(section, between)
    if (lines.length > 0) onComment?.(section.path, lines)
  }
  function comment(): void {
    const between = ends ?? [cursor.index, cursor.index]
    moveTo({ section: current, index: Math.max(...between) })
    commentOn(current, between)
  }
  function expand(way: 'up' | 'down'): void {
    const { lines, path } = current
    const gap = (
      way === 'up'
        ? lines.findLast((line, at) => line.gap && at <= cursor.index)
        : lines.find((line, at) => line.gap && at >= cursor.index)
    )?.gap
    if (gap) onExpand(path, partOf(gap, way))
  }
  /** Only what can be seen is discarded. */
  function discard(): unknown {
    const hunk = current.lines[cursor.index]?.hunk
    if (hunk === undefined) return undefined
    return isInView(rowOf(cursor)) ? onDiscard?.(current.path, hunk) : moveTo(cursor)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const step = (lines: number) => () => moveTo(stepped(sections, cursor, lines), event.shiftKey)
    const gap = current.lines[cursor.index]?.gap
    onKeys({
      ArrowDown: step(1),
      ArrowUp: step(-1),
      PageDown: step(PAGE_LINES),
      PageUp: step(-PAGE_LINES),
      Home: () => moveTo(startOf(event.shiftKey ? current : (sections[0] ?? current)), event.shiftKey),
      End: () => moveTo(endOf(event.shiftKey ? current : (sections.at(-1) ?? current)), event.shiftKey),
      n: () => moveTo(nextChange(sections, cursor, 1)),
      p: () => moveTo(nextChange(sections, cursor, -1)),
      u: () => expand('up'),
      d: () => expand('down'),
      c: comment,
      Enter: gap && !ends ? () => onExpand(current.path, gap) : comment,
      Delete: discard,
      Escape: ends && selection.clear,
    })(event)
  }

  function drawLines(section: Section, cells: (number | undefined)[]): ReactNode {
    const { path, lines, isSplit, inserts } = section
    const { tokensOf, marksOf } = looksOf(section)
    const isCurrent = section === current
    const [first = -1] = cells
    if (lines[first]?.kind === 'hunk') {
      const fromButton =
        <Given,>(act: (path: string, given: Given) => unknown) =>
        (given: Given) => {
          focus()
          if (!isCurrent) selection.point({ section, index: first })
          attempt(() => act(path, given))
        }
      return (
        <HunkRow
          line={lines[first]}
          hasCursor={isCurrent && first === cursor.index}
          onExpand={fromButton(onExpand)}
          onDiscard={onDiscard && fromButton(onDiscard)}
        />
      )
    }
    return cells.map((index = -1, side) => {
      const [line, at] = [lines[index], { section, index }]
      if (!line) return <div key={side} className="flex-1 basis-0 bg-panel" />
      return (
        <LineCell
          key={side}
          line={line}
          numbers={
            isPhone && !isSplit
              ? [numberOf(line)]
              : [line.before, line.after].filter((_, own) => !isSplit || own === side)
          }
          tokens={tokensOf?.(index)}
          marks={marksOf(index)}
          hasCursor={isCurrent && index === cursor.index}
          isSelected={isCurrent && ends !== undefined && isWithin(section, ends, index)}
          isCommented={inserts.some(
            ({ from, under }) => from !== undefined && isWithin(section, [from, under], index),
          )}
          canComment={onComment !== undefined}
          onPress={(event, part) => selection.press(at, event, part)}
          onMove={() => selection.move(at)}
          onClick={(event) => selection.click(at, event)}
        />
      )
    })
  }

  function draw(row: Row): ReactNode {
    if (row.kind === 'lines') return drawLines(row.section, row.cells)
    if (row.kind === 'insert') return renderInsert(row.section, row.insert)
    return (row.kind === 'header' ? renderHeader : renderLead)(row.section)
  }

  function drawSection([section, own]: [Section, typeof items]): ReactElement {
    const header = places.get(section.path)?.start ?? 0
    const top = list.measurementsCache[header]?.start ?? 0
    const end = list.measurementsCache[header + rowsOf(section).length - 1]?.end ?? top
    return (
      <div
        key={section.path}
        data-file={section.path}
        className="absolute inset-x-0"
        style={
          { top, height: end - top, '--number-width': `${looksOf(section).digits + 1.5}ch` } as CSSProperties
        }
      >
        {own.map(({ index, key, start }) => {
          const row = rows[index] as Row
          const isHeader = row.kind === 'header'
          return (
            <div
              key={key}
              ref={list.measureElement}
              data-index={index}
              className={isHeader ? 'sticky top-0 z-10' : 'absolute inset-x-0 flex divide-x'}
              style={isHeader ? undefined : { top: start - top }}
              onMouseDown={
                row.kind === 'lines' || section === current
                  ? undefined
                  : () => selection.point({ section, index: -1 })
              }
            >
              {draw(row)}
            </div>
          )
        })}
      </div>
    )
  }

  const selected = ends && !selection.isDragging ? selectedLines(current, ends) : []
  // So that the last file can come to the top, like any other.
  const lastTop =
    sections.length > 1
      ? list.measurementsCache[places.get(sections.at(-1)?.path ?? '')?.start ?? 0]?.start
      : undefined
  return (
    <div className="relative flex min-h-0 flex-1 flex-col">
      <div
        ref={scroller}
        role="region"
        aria-label={label}
        tabIndex={0}
        data-diff
        className="group/diff isolate min-h-0 flex-1 overflow-x-hidden overflow-y-auto font-mono text-xs leading-5 [container-type:size] [overflow-anchor:none] [tab-size:4] outline-none [font-variant-ligatures:none] phone:leading-6"
        onKeyDown={onKeyDown}
        onScroll={followScroll}
      >
        <div
          className="relative"
          style={{
            height: list.getTotalSize() + (selected.length > 0 ? BAR_HEIGHT : 0),
            minHeight: lastTop && `calc(${lastTop}px + 100cqh)`,
          }}
        >
          {[...Map.groupBy(items, ({ index }) => (rows[index] as Row).section)].map(drawSection)}
        </div>
      </div>
      {selected.length > 0 && (
        <SelectionBar
          lines={selected}
          onComment={comment}
          onClear={() => {
            focus()
            selection.clear()
          }}
        />
      )}
    </div>
  )
}
