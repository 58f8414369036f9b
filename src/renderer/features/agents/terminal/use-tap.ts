import { useRef } from 'react'
import type { DOMAttributes } from 'react'

const MOST_DRIFT = 10

/** Handlers for a tap on something that takes touches for its own scrolling, and so gets no click. */
export function useTap(onTap: () => void): Pick<DOMAttributes<Element>, 'onPointerDown' | 'onPointerUp'> {
  const start = useRef({ x: 0, y: 0 })
  return {
    onPointerDown: ({ clientX: x, clientY: y }) => void (start.current = { x, y }),
    onPointerUp({ pointerType, clientX, clientY }) {
      const drift = Math.hypot(clientX - start.current.x, clientY - start.current.y)
      if (pointerType === 'touch' && drift < MOST_DRIFT) onTap()
    },
  }
}
