import type { ReactElement } from 'react'
import { Notice } from '@/ui/Notice'

const MOST_NAMED = 20

/** Names the files that a snapshot could not hold. */
export function LeftOut({
  paths = [],
  children,
}: {
  paths?: string[]
  children: string
}): ReactElement | null {
  if (paths.length === 0) return null
  return (
    <Notice kind="warning" className="m-2 shrink-0 text-xs">
      {children} <span className="font-mono">{paths.slice(0, MOST_NAMED).join(', ')}</span>
      {paths.length > MOST_NAMED && ' and more'}
    </Notice>
  )
}
