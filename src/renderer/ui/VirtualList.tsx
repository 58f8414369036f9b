import { useVirtualizer } from '@tanstack/react-virtual'
import { clsx } from 'clsx'
import { useCallback, useEffect, useEffectEvent, useRef } from 'react'
import type { ReactElement, ReactNode } from 'react'

interface Props<Item> {
  items: readonly Item[]
  keyOf: (item: Item) => string
  heightOf: (item: Item) => number
  /** The key of an item to scroll into view. */
  reveal?: string
  className?: string
  children: (item: Item) => ReactNode
}

/** A scrolling list that renders only the rows in view. */
export function VirtualList<Item>({
  items,
  keyOf,
  heightOf,
  reveal,
  className,
  children,
}: Props<Item>): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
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
  useEffect(() => scrollTo(reveal), [reveal])

  return (
    <div ref={scroller} className={clsx('min-h-0 flex-1 overflow-y-auto outline-none', className)}>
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
