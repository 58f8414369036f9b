import { useState } from 'react'
import type { HTMLAttributes } from 'react'
import { useEngine } from '@/engine/store'
import { attempt } from '@/ui/overlays'
import { moveToGap } from './reorder'

interface CardDrag {
  dragged?: string
  /** The index of the card that it would be put in front of. */
  gap?: number
  /** For the element that scrolls. */
  list: HTMLAttributes<HTMLDivElement>
  card(id: string): HTMLAttributes<HTMLDivElement>
}

/** Reorders the backlog by dragging. */
export function useCardDrag(ids: string[], rowHeight: number): CardDrag {
  const [dragged, setDragged] = useState<string>()
  const [gap, setGap] = useState<number>()
  function end(): void {
    setDragged(undefined)
    setGap(undefined)
  }
  function gapAt(list: HTMLElement, clientY: number): number {
    const y = clientY - list.getBoundingClientRect().top + list.scrollTop
    return Math.min(ids.length, Math.round(y / rowHeight))
  }
  return {
    dragged,
    gap,
    card: (id) => ({
      draggable: true,
      onDragStart({ dataTransfer }) {
        dataTransfer.setData('application/x-muster-card', id)
        dataTransfer.effectAllowed = 'move'
        setDragged(id)
      },
      onDragEnd: end,
    }),
    list: {
      onDragOver(event) {
        if (!dragged || !event.dataTransfer.types.includes('application/x-muster-card')) return
        event.preventDefault()
        setGap(gapAt(event.currentTarget, event.clientY))
      },
      onDragLeave({ currentTarget, relatedTarget }) {
        if (!currentTarget.contains(relatedTarget as Node | null)) setGap(undefined)
      },
      onDrop({ currentTarget, clientY }) {
        const task = useEngine.getState().tasks[dragged ?? '']
        if (task) attempt(() => moveToGap(task, ids, gapAt(currentTarget, clientY)))
        end()
      },
    },
  }
}
