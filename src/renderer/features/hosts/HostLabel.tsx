import { Server } from 'lucide-react'
import type { ReactElement } from 'react'
import { LOCAL } from '@/engine/store'

/** Names the host of something that is on another machine. */
export function HostLabel({ host = LOCAL }: { host?: string }): ReactElement | null {
  if (host === LOCAL) return null
  return (
    <span
      data-host-label
      title={`On ${host}`}
      className="inline-flex max-w-32 shrink-0 items-center gap-1 rounded bg-selected px-1 text-xs font-normal text-soft"
    >
      <Server className="size-3!" />
      <span className="truncate">{host}</span>
    </span>
  )
}
