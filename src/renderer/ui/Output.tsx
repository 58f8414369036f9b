import { clsx } from 'clsx'
import { useLayoutEffect, useRef } from 'react'
import type { ReactElement } from 'react'

/** What a command printed, scrolled to its end, where the failure usually is. */
export function Output({ text, className }: { text: string; className?: string }): ReactElement {
  const box = useRef<HTMLPreElement>(null)
  useLayoutEffect(() => {
    if (box.current) box.current.scrollTop = box.current.scrollHeight
  }, [text])
  return (
    <pre
      ref={box}
      role="group"
      aria-label="Output"
      tabIndex={0}
      className={clsx('verbatim overflow-y-auto', className)}
    >
      {text}
    </pre>
  )
}
