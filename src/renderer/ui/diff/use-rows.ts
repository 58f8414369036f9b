import { defaultRangeExtractor, useVirtualizer } from '@tanstack/react-virtual'
import type { Range, Virtualizer } from '@tanstack/react-virtual'
import { useCallback, useEffectEvent, useLayoutEffect, useRef } from 'react'
import type { RefObject } from 'react'
import type { Layout, Row } from './rows'

const HEIGHTS = { header: 34, insert: 52, hunk: 28, line: 20 }

type Align = 'start' | 'center' | 'auto'

export interface Rows {
  list: Virtualizer<HTMLDivElement, Element>
  scrollTo: (index: number, align?: Align) => void
  isInView: (index: number) => boolean
}

function heightOf(row: Row): number {
  if (row.kind === 'lead') return row.section.leadHeight ?? 0
  if (row.kind !== 'lines') return HEIGHTS[row.kind]
  return row.section.lines[row.cells[0] ?? -1]?.kind === 'hunk' ? HEIGHTS.hunk : HEIGHTS.line
}

/** The rows in view. They stay where they are when others come or go above them. */
export function useRows({ rows, places }: Layout, scroller: RefObject<HTMLDivElement | null>): Rows {
  const list = useVirtualizer<HTMLDivElement, Element>({
    count: rows.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: (index) => heightOf(rows[index] as Row),
    // The header of the first file is always there, since it sticks to the top.
    rangeExtractor: useCallback(
      (range: Range) => {
        const indexes = defaultRangeExtractor(range)
        const header = places.get(rows[indexes[0] ?? -1]?.section.path ?? '')?.start
        return header === undefined || header === indexes[0] ? indexes : [header, ...indexes]
      },
      [rows, places],
    ),
    overscan: 12,
    // Only this mode holds rows by their keys. The threshold keeps it from following the end, as a chat would.
    anchorTo: 'end',
    scrollEndThreshold: -Infinity,
  })

  // By default, a row above the view that changes its height just after a scroll upwards would push the rest.
  list.shouldAdjustScrollPositionOnItemSizeChange = ({ index, start, end }) =>
    (rows[index]?.kind === 'lead' ? end - 1 : start + 1) < (list.scrollOffset ?? 0)

  /** The list aims at an index, which is another row once a file above has loaded. */
  const aim = useRef<{ key: string; align: Align }>(undefined)
  const headerOf = (row: Row): number =>
    list.measurementsCache[places.get(row.section.path)?.start ?? -1]?.size ?? 0

  function scrollTo(index: number, align: Align = 'auto'): void {
    const [row, item] = [rows[index], list.measurementsCache[index]]
    if (!row) return
    const clear = item && item.start - (row.kind === 'header' ? 0 : headerOf(row))
    if (align === 'auto' && clear !== undefined && clear < (scroller.current?.scrollTop ?? 0))
      return list.scrollToOffset(clear)
    const own = (aim.current = { key: row.key, align })
    list.scrollToIndex(index, {
      align,
      onSettled() {
        if (aim.current === own) aim.current = undefined
      },
    })
  }
  const aimAgain = useEffectEvent(() => {
    const { key, align } = aim.current ?? {}
    if (key !== undefined)
      scrollTo(
        rows.findIndex((row) => row.key === key),
        align,
      )
  })
  useLayoutEffect(() => aimAgain(), [rows])

  // A phone's keyboard takes room from the diff, and must not hide the field that called it up.
  const height = list.scrollRect?.height
  useLayoutEffect(() => {
    scroller.current?.querySelector('textarea:focus')?.scrollIntoView({ block: 'nearest' })
  }, [height, scroller])

  function isInView(index: number): boolean {
    const item = list.measurementsCache[index]
    const { scrollTop = 0, clientHeight = 0 } = scroller.current ?? {}
    return item !== undefined && item.end > scrollTop + 1 && item.start < scrollTop + clientHeight
  }
  return { list, scrollTo, isInView }
}
