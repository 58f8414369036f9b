import { useState } from 'react'
import type { ComponentProps, ReactElement, ReactNode } from 'react'
import { Button } from './Button'
import { attempt } from './overlays'

/** A button for something that takes a while. It cannot be pressed again meanwhile. */
export function ActionButton({
  run,
  look,
  children,
}: {
  run: () => Promise<unknown>
  look?: ComponentProps<typeof Button>['look']
  children: ReactNode
}): ReactElement {
  const [isRunning, setRunning] = useState(false)
  function start(): void {
    if (isRunning) return
    setRunning(true)
    attempt(() => run().finally(() => setRunning(false)))
  }
  return (
    <Button look={look} aria-busy={isRunning} aria-disabled={isRunning} onClick={start}>
      {children}
    </Button>
  )
}
