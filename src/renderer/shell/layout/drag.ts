import type { DragEvent } from 'react'
import { create } from 'zustand'
import type { Tab } from '../feature'
import type { Zone } from './layout'

const EDGE = 0.28

/** The tab that is being dragged, from a strip or from the sidebar. */
export const useDrag = create<{ tab?: Tab }>(() => ({}))

export const endDrag = (): void => useDrag.setState({ tab: undefined })

export function dragProps(tab: Tab | undefined): {
  draggable: boolean
  onDragStart: (event: DragEvent) => void
  onDragEnd: () => void
} {
  return {
    draggable: tab !== undefined,
    onDragStart({ dataTransfer }) {
      dataTransfer.setData('application/x-muster-tab', tab?.id ?? '')
      dataTransfer.effectAllowed = 'move'
      useDrag.setState({ tab })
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
