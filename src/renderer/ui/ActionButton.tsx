import { useState } from 'react'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './Button'
import { attempt } from './overlays'

/** A button for something that takes a while. It cannot be pressed again meanwhile. */
export function ActionButton({
  run,
  children,
}: {
  run: () => Promise<unknown>
  children: ReactNode
}): ReactElement {
  const [isRunning, setRunning] = useState(false)
  function start(): void {
    if (isRunning) return
    setRunning(true)
    attempt(() => run().finally(() => setRunning(false)))
  }
  return (
    <Button aria-busy={isRunning} aria-disabled={isRunning} onClick={start}>
      {children}
    </Button>
  )
}
