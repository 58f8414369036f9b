import { useVirtualizer } from '@tanstack/react-virtual'
import { ArrowDown } from 'lucide-react'
import { memo, useCallback, useEffect, useEffectEvent, useLayoutEffect, useRef, useState } from 'react'
import type { ReactElement } from 'react'
import type { ChatItem } from '@shared/chat'
import { Button } from '@/ui/Button'
import { Item } from './Item'
import type { UserParts } from './Item'
import { highlightIn } from './find'
import { useFollowing } from './use-following'

const NEAR_EDGE_ROWS = 15
const USUAL_HEIGHTS = { user: 62, assistant: 80, reasoning: 30, tool: 30, plan: 120, notice: 32 }

interface RowProps {
  item: ChatItem
  parts?: UserParts
  isOpen: boolean | undefined
  isWaiting?: boolean
  query?: string
  onMarked: (first: Element) => void
  onToggle: (id: string, isOpen: boolean) => void
}

const Row = memo(function Row({
  item,
  parts,
  isOpen,
  isWaiting,
  query,
  onMarked,
  onToggle,
}: RowProps): ReactElement {
  const element = useRef<HTMLDivElement>(null)
  useEffect(
    () => (query && element.current ? highlightIn(element.current, query, onMarked) : undefined),
    [query, onMarked],
  )
  return (
    <div
      ref={element}
      data-item={item.kind}
      data-found={query && true}
      className="chat-column flow-root py-0.5 phone:px-3.5"
    >
      <Item
        item={item}
        parts={parts}
        isWaiting={isWaiting}
        isOpen={query ? true : isOpen}
        onToggle={(next) => onToggle(item.id, next)}
      />
    </div>
  )
})

interface Props {
  items: readonly ChatItem[]
  /** Called when the reader nears the first item. Give it only while there are earlier ones. */
  onNearStart?: () => void
  /** Give it only while there are later items: how to read on, and how to skip to the latest. */
  later?: { load: () => void; skip: () => void }
  /** An item to show, unfolded and with these words marked. */
  found?: { id: string; query: string }
  /** Goes to the end each time that this changes. */
  endRequest?: number
  /** The tools that wait for an answer. */
  waitingIds?: readonly string[]
  parts?: UserParts
}

/** A conversation to read. It draws only the rows in view, and stays at the end until the reader leaves it. */
export const ItemList = memo(function ItemList({
  items,
  onNearStart,
  later,
  found,
  endRequest,
  waitingIds,
  parts,
}: Props): ReactElement {
  const scroller = useRef<HTMLDivElement>(null)
  // Kept here, since a row that scrolls out of view is unmounted.
  const [folds, setFolds] = useState<Record<string, boolean>>({})
  const toggle = useCallback(
    (id: string, isOpen: boolean) => setFolds((all) => ({ ...all, [id]: isOpen })),
    [],
  )
  const list = useVirtualizer({
    count: items.length,
    getScrollElement: () => scroller.current,
    getItemKey: useCallback((index: number) => items[index]?.id ?? index, [items]),
    estimateSize: (index) => USUAL_HEIGHTS[items[index]?.kind ?? 'notice'],
    overscan: 4,
    paddingStart: 8,
    paddingEnd: 8,
    // This keeps the reader's place when earlier items arrive. Its own following would hold on to the end too hard.
    anchorTo: 'end',
    scrollEndThreshold: -1,
  })
  const rows = list.getVirtualItems()

  const height = list.getTotalSize()
  const { isAway, follow, leave, handlers } = useFollowing(scroller, height, !later)
  const goToEnd = useEffectEvent(follow)
  useLayoutEffect(() => goToEnd(), [endRequest])

  const reveal = useEffectEvent((id: string | undefined) => {
    const index = items.findIndex((item) => item.id === id)
    if (index < 0) return
    leave()
    list.scrollToIndex(index, { align: 'center' })
  })
  useEffect(() => reveal(found?.id), [found?.id])

  // Only once, or the row would pull the reader back each time that it is drawn again.
  const isMarkShown = useRef(false)
  useEffect(() => void (isMarkShown.current = false), [found?.id, found?.query])
  const showMark = useCallback((first: Element) => {
    if (!isMarkShown.current) first.scrollIntoView({ block: 'nearest' })
    isMarkShown.current = true
  }, [])

  // Items that arrived on the way to a found one would move it.
  const [reachedId, setReachedId] = useState<string>()
  if (found && found.id !== reachedId && rows.some(({ key }) => key === found.id)) setReachedId(found.id)
  const hasArrived = !found || found.id === reachedId

  const isNearEnd = hasArrived && (rows.at(-1)?.index ?? -Infinity) >= items.length - NEAR_EDGE_ROWS
  const loadLater = later?.load
  useEffect(() => {
    if (isNearEnd) loadLater?.()
  }, [isNearEnd, loadLater])

  // The first rows are also drawn for a moment on the way to the end.
  const isNearStart =
    hasArrived &&
    (rows[0]?.index ?? Infinity) < NEAR_EDGE_ROWS &&
    (isAway || items.length < NEAR_EDGE_ROWS * 4)
  useEffect(() => {
    if (isNearStart) onNearStart?.()
  }, [isNearStart, onNearStart])

  return (
    <div className="relative min-h-0 flex-1">
      <div
        ref={scroller}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        className="h-full [scrollbar-gutter:stable_both-edges] overflow-x-hidden overflow-y-auto outline-none [overflow-anchor:none]"
        {...handlers}
      >
        <div className="relative" style={{ height }}>
          {rows.map(({ index, key, start }) => {
            const item = items[index] as ChatItem
            return (
              <div
                key={key}
                ref={list.measureElement}
                data-index={index}
                className="absolute inset-x-0"
                style={{ top: start }}
              >
                <Row
                  item={item}
                  parts={parts}
                  isOpen={folds[item.id]}
                  isWaiting={waitingIds?.includes(item.id)}
                  query={found?.id === item.id ? found.query : undefined}
                  onMarked={showMark}
                  onToggle={toggle}
                />
              </div>
            )
          })}
        </div>
      </div>
      {(isAway || later) && (
        <Button
          className="absolute bottom-2 left-1/2 -translate-x-1/2 text-xs shadow-float enabled:hover:bg-panel!"
          onClick={later?.skip ?? follow}
        >
          <ArrowDown />
          Latest
        </Button>
      )}
    </div>
  )
})
