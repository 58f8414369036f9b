import { RefreshCw } from 'lucide-react'
import type { ReactElement } from 'react'
import { useCounting } from './counting'

export function CountingStatus(): ReactElement | null {
  if (!useCounting(({ projectIds }) => projectIds.length > 0)) return null
  return (
    <span
      title="Counts, stages and conflicts may be out of date until this is done."
      className="flex min-w-0 items-center gap-1.5"
    >
      <RefreshCw className="size-3" />
      <span className="truncate">Counting changes…</span>
    </span>
  )
}
