import { clsx } from 'clsx'
import type { ReactElement, ReactNode } from 'react'
import { Button } from './Button'
import { StateIcon } from './StateIcon'
import type { Look } from './StateIcon'
import { attempt } from './overlays'

interface Props {
  look: Look
  actions: Record<string, (() => unknown) | undefined>
  /** Shown under the sentence. */
  details?: ReactNode
  children: ReactNode
}

const TINTS: Partial<Record<Look, string>> = { failed: 'bg-bad/6', waiting: 'bg-warn/6' }

export function Banner({ look, actions, details, children }: Props): ReactElement {
  return (
    <div role="status" className={clsx('shrink-0 border-b pr-3 pl-3.5', TINTS[look] ?? 'bg-panel')}>
      <div className="flex min-h-9.75 items-center gap-2 py-1 phone:flex-wrap phone:justify-end">
        <StateIcon look={look} />
        <p className="min-w-0 flex-1 wrap-anywhere select-text phone:basis-3/5">{children}</p>
        {Object.entries(actions).map(
          ([label, run]) =>
            run && (
              <Button key={label} className="h-6.5" onClick={() => attempt(run)}>
                {label}
              </Button>
            ),
        )}
      </div>
      {details && <div className="pb-2.5 pl-5.5">{details}</div>}
    </div>
  )
}
