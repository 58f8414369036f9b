import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import type { HTMLAttributes, ReactElement, ReactNode, RefObject } from 'react'
import { shiftAt } from './keep-place'
import type { Placed } from './keep-place'

interface Props<Item> {
  items: readonly Item[]
  keyOf: (item: Item) => string
  heightOf: (item: Item) => number
  /** The key of an item to scroll into view. */
  reveal?: string
  /** Does so again whenever this changes. */
  revealAgain?: unknown
  /** Keeps the rows in view where they are when others come or go above them. */
  keepsPlace?: boolean
  className?: string
  /** These two are for the element that scrolls. */
  attributes?: HTMLAttributes<HTMLDivElement>
  scrollerRef?: RefObject<HTMLDivElement | null>
  children: (item: Item) => ReactNode
}

/** A scrolling list that renders only the rows in view. */
export function VirtualList<Item>({
  items,
  keyOf,
  heightOf,
  reveal,
  revealAgain,
  keepsPlace,
  className,
  attributes,
  scrollerRef,
  children,
}: Props<Item>): ReactElement {
  const own = useRef<HTMLDivElement>(null)
  const scroller = scrollerRef ?? own
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => keyOf(items[index] as Item), [items, keyOf]),
    estimateSize: (index) => heightOf(items[index] as Item),
    overscan: 5,
  })
  const scrollTo = useEffectEvent((key: string | undefined) => {
    const index = items.findIndex((item) => keyOf(item) === key)
    if (index >= 0) list.scrollToIndex(index)
  })
  useEffect(() => scrollTo(reveal), [reveal, revealAgain])

  const drawn = useRef(items)
  const keepPlace = useEffectEvent(() => {
    const before = drawn.current
    drawn.current = items
    const element = scroller.current
    if (!keepsPlace || !element?.scrollTop) return
    const place = (item: Item): Placed => ({ key: keyOf(item), height: heightOf(item) })
    element.scrollTop += shiftAt(element.scrollTop, before.map(place), items.map(place))
  })
  useLayoutEffect(() => keepPlace(), [items])

  return (
    <div
      {...attributes}
      ref={scroller}
      className={clsx(
        'min-h-0 flex-1 overflow-y-auto outline-none',
        keepsPlace && '[overflow-anchor:none]',
        className,
      )}
    >
      <div className="relative" style={{ height: list.getTotalSize() }}>
        {list.getVirtualItems().map(({ index, key, start, size }) => (
          <div
            key={key}
            className="absolute inset-x-0 flex flex-col justify-end"
            style={{ top: start, height: size }}
          >
            {children(items[index] as Item)}
          </div>
        ))}
      </div>
    </div>
  )
}
