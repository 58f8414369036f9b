import { useEffect, useRef } from 'react'
import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { isFrontWindow } from '@/ui/frame'
import { newsOf } from './news'

/** Long enough for a screen reader to pick a sentence up. */
const LINGER_MS = 5000

/** Tells a screen reader what a glance at the sidebar would. */
export function Announcer(): ReactElement {
  const region = useRef<HTMLDivElement>(null)
  useEffect(
    () =>
      useEngine.subscribe((now, before) => {
        if (!isFrontWindow()) return
        for (const textContent of newsOf(now, before)) {
          const sentence = Object.assign(document.createElement('p'), { textContent })
          region.current?.append(sentence)
          setTimeout(() => sentence.remove(), LINGER_MS)
        }
      }),
    [],
  )
  return <div ref={region} data-announcer aria-live="polite" className="sr-only top-0" />
}
