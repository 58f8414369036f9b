import { useCallback, useEffect, useLayoutEffect, useRef, useState } from 'react'
import type { RefObject, UIEvent, WheelEvent } from 'react'

const REJOIN_PX = 24

const distanceFromEnd = ({ scrollHeight, scrollTop, clientHeight }: Element): number =>
  scrollHeight - scrollTop - clientHeight

interface Following {
  isAway: boolean
  follow: () => void
  leave: () => void
  /** For the scrolling element. */
  handlers: { onScroll: (event: UIEvent) => void; onWheel: (event: WheelEvent) => void }
}

/** Keeps a list at its end until the reader scrolls up, however little, and again once they come back down. */
export function useFollowing(
  scroller: RefObject<HTMLElement | null>,
  contentHeight: number,
  /** False while the last row is not the last of the conversation. */
  hasEnd: boolean,
): Following {
  const isFollowing = useRef(true)
  const lastTop = useRef(0)
  const [isAway, setAway] = useState(false)

  const keepUp = useCallback(() => {
    const element = scroller.current
    if (!element) return
    if (!hasEnd) isFollowing.current = false
    if (!isFollowing.current) return setAway(distanceFromEnd(element) > 1)
    element.scrollTo(0, element.scrollHeight)
    lastTop.current = element.scrollTop
  }, [scroller, hasEnd])
  const follow = useCallback(() => {
    isFollowing.current = true
    setAway(false)
    keepUp()
  }, [keepUp])
  const leave = useCallback(() => void (isFollowing.current = false), [])

  useLayoutEffect(keepUp, [keepUp, contentHeight])
  useEffect(() => {
    const observer = new ResizeObserver(keepUp)
    if (scroller.current) observer.observe(scroller.current)
    return () => observer.disconnect()
  }, [scroller, keepUp])

  function onScroll({ currentTarget }: UIEvent): void {
    const { scrollTop } = currentTarget
    const distance = distanceFromEnd(currentTarget)
    if (scrollTop < lastTop.current) isFollowing.current = hasEnd && distance <= 1
    else if (scrollTop > lastTop.current && distance <= REJOIN_PX) isFollowing.current = hasEnd
    lastTop.current = scrollTop
    setAway(!isFollowing.current && distance > 1)
  }

  // Sooner than its scroll, which the next line of a stream would otherwise undo.
  function onWheel({ deltaY, currentTarget }: WheelEvent): void {
    if (deltaY < 0 && currentTarget.scrollTop > 0) leave()
  }

  return { isAway, follow, leave, handlers: { onScroll, onWheel } }
}
