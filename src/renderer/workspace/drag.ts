import type { DragEvent } from 'react'
import { create } from 'zustand'
import type { Zone } from './layout'

const EDGE = 0.28

/** The session that is being dragged, from a tab or from the sidebar. */
export const useDrag = create<{ sessionId?: string }>(() => ({}))

export const endDrag = (): void => useDrag.setState({ sessionId: undefined })

export function dragProps(sessionId: string | undefined): {
  draggable: boolean
  onDragStart: (event: DragEvent) => void
  onDragEnd: () => void
} {
  return {
    draggable: sessionId !== undefined,
    onDragStart({ dataTransfer }) {
      dataTransfer.setData('application/x-muster-session', sessionId ?? '')
      dataTransfer.effectAllowed = 'move'
      useDrag.setState({ sessionId })
    },
    onDragEnd: endDrag,
  }
}

export function zoneAt({ currentTarget, clientX, clientY }: DragEvent): Zone {
  const { left, top, width, height } = currentTarget.getBoundingClientRect()
  const [x, y] = [(clientX - left) / width, (clientY - top) / height]
  const distances: [Zone, number][] = [
    ['center', EDGE],
    ['left', x],
    ['right', 1 - x],
    ['top', y],
    ['bottom', 1 - y],
  ]
  return distances.reduce((nearest, next) => (next[1] < nearest[1] ? next : nearest))[0]
}
