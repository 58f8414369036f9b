import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react'
import type { MouseEvent } from 'react'
import { useIsPhone } from '../phone'
import { findMark, firstChangeOf, markAt, nearMark } from './cursor'
import type { Mark, Position } from './cursor'
import type { Section } from './rows'

interface Pointed {
  path: string
  head?: Mark
  /** The other end, while lines are selected. */
  anchor?: Mark
}

export interface Selection {
  cursor: Position
  /** The user has put the cursor there. Otherwise it is on the file's first change. */
  isPlaced: boolean
  ends?: [number, number]
  isDragging: boolean
  /** With `isExtending`, the lines from the cursor to there are selected. */
  point: (to: Position, isExtending?: boolean) => void
  clear: () => void
  forget: () => void
  press: (at: Position, event: MouseEvent, part: 'text' | 'numbers' | 'plus') => void
  move: (at: Position) => void
  click: (at: Position, event: MouseEvent) => void
}

/** The cursor in a file's diff and the lines that are selected, by keyboard, mouse or touch. */
export function useSelection(
  section: Section,
  onPoint: (path: string) => void,
  onComment: ((section: Section, ends: [number, number]) => void) | undefined,
): Selection {
  const [pointed, setPointed] = useState<Pointed>()
  const [drag, setDrag] = useState<'numbers' | 'plus'>()
  /** A tap is followed by the events of a mouse. */
  const wasTouch = useRef(false)
  const underMouse = useRef(-1)
  const isPhone = useIsPhone()
  const { head, anchor } = pointed?.path === section.path ? pointed : ({} as Partial<Pointed>)
  const { cursor, ends } = useMemo((): Pick<Selection, 'cursor' | 'ends'> => {
    if (!head) return { cursor: firstChangeOf(section) }
    const [index, other] = [findMark(section, head), anchor ? findMark(section, anchor) : -1]
    if (index < 0) return { cursor: { section, index: nearMark(section, head) } }
    return { cursor: { section, index }, ends: other < 0 ? undefined : [other, index] }
  }, [section, head, anchor])

  function set(to: Position, from?: number): void {
    const { path } = to.section
    setPointed({
      path,
      head: markAt(to),
      anchor: from === undefined ? undefined : markAt({ ...to, index: from }),
    })
    onPoint(path)
  }
  const point = (to: Position, isExtending = false): void =>
    set(to, isExtending && onComment && to.section === section ? (ends?.[0] ?? cursor.index) : undefined)
  const isAmongSelected = (at: Position): boolean =>
    at.section === section &&
    ends !== undefined &&
    at.index >= Math.min(...ends) &&
    at.index <= Math.max(...ends)

  const release = useEffectEvent(() => {
    setDrag(undefined)
    if (drag !== 'plus') return
    set(cursor)
    onComment?.(section, ends ?? [cursor.index, cursor.index])
  })
  useEffect(() => {
    const onDown = ({ pointerType }: PointerEvent): void => void (wasTouch.current = pointerType === 'touch')
    const onUp = (): void => release()
    window.addEventListener('pointerdown', onDown, true)
    window.addEventListener('mouseup', onUp)
    return () => {
      window.removeEventListener('pointerdown', onDown, true)
      window.removeEventListener('mouseup', onUp)
    }
  }, [])

  return {
    cursor,
    ends,
    isPlaced: pointed?.path === section.path,
    isDragging: drag !== undefined,
    point,
    clear: () => set(cursor),
    forget: () => setPointed(undefined),
    press(at, event, part) {
      if (event.button !== 0 || isPhone || wasTouch.current) return
      if (part === 'text') return point(at)
      // Or the drag would select text.
      event.preventDefault()
      event.currentTarget.closest<HTMLElement>('[data-diff]')?.focus({ preventScroll: true })
      if (part !== 'plus' || !isAmongSelected(at)) point(at, event.shiftKey)
      underMouse.current = at.index
      setDrag(part)
    },
    move(at) {
      if (!drag || at.section !== section || at.index === underMouse.current) return
      underMouse.current = at.index
      point(at, true)
    },
    click(at, event) {
      // A screen reader clicks without pressing.
      if (event.detail === 0 && (event.target as Element).closest('button'))
        return onComment?.(at.section, [at.index, at.index])
      if (!(isPhone || wasTouch.current)) return
      if (!onComment || at.section.lines[at.index]?.kind === 'note') return point(at)
      const isSameFile = at.section === section && ends !== undefined
      const isAgain = isSameFile && ends.every((end) => end === at.index)
      set(at, isAgain ? undefined : isSameFile ? ends[0] : at.index)
    },
  }
}
