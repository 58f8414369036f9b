import { clsx } from 'clsx'
import { Unplug } from 'lucide-react'
import type { ReactElement } from 'react'
import { LOCAL } from '@/engine/store'
import { Button } from '@/ui/Button'
import { attempt } from '@/ui/overlays'
import { NextTry } from './NextTry'
import { retryHost } from './actions'
import { useHostStatus } from './link-status'

interface Props {
  host: string
  /** What the lost link means in this place. */
  consequence: string
  className?: string
}

/** Says that a host is not connected, for as long as that is so. */
export function LostBar({ host, consequence, className }: Props): ReactElement | null {
  const status = useHostStatus(host)
  if (status.state === 'connected') return null
  return (
    <div
      role="status"
      data-lost
      className={clsx('flex min-h-10 shrink-0 items-center gap-2 border-b bg-panel px-3 py-1.5', className)}
    >
      <Unplug className="text-warn" />
      <p title={status.problem} className="min-w-0 flex-1 wrap-anywhere text-soft">
        <span className="font-medium text-ink">{host === LOCAL ? 'The engine' : host} is not connected.</span>{' '}
        {consequence} <NextTry status={status} />
      </p>
      {host !== LOCAL && (
        <Button aria-disabled={status.state === 'connecting'} onClick={() => attempt(() => retryHost(host))}>
          Retry
        </Button>
      )}
    </div>
  )
}
