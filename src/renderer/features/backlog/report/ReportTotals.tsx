import type { ReactElement, ReactNode } from 'react'
import { formatDuration } from '@/features/start/races/format'
import { ChangeSize } from '@/ui/ChangeSize'
import { formatTokens } from '@/ui/format'
import type { Totals } from './sections'

function Figure({ name, children }: { name: string; children: ReactNode }): ReactElement {
  return (
    <div className="grow basis-24 bg-panel px-3.5 py-2.5 whitespace-nowrap">
      <dt className="text-xs text-faint">{name}</dt>
      <dd className="flex items-baseline gap-2 text-xl font-semibold tabular-nums">{children}</dd>
    </div>
  )
}

export function ReportTotals({
  landed,
  needsYou,
  toReview,
  added,
  removed,
  workMs,
  tokens,
}: Totals): ReactElement {
  return (
    <dl className="flex flex-wrap gap-px overflow-hidden rounded-lg border bg-line">
      <Figure name="Landed">
        {landed}
        <span className="text-xs font-normal">
          {added + removed > 0 && <ChangeSize changes={{ files: 1, added, removed }} />}
        </span>
      </Figure>
      <Figure name="Needs you">
        <span className={needsYou > 0 ? 'text-warn' : undefined}>{needsYou}</span>
      </Figure>
      <Figure name="To review">{toReview}</Figure>
      <Figure name="Agents’ time">{workMs ? formatDuration(workMs) : '–'}</Figure>
      <Figure name="Tokens">{tokens ? formatTokens(tokens) : '–'}</Figure>
    </dl>
  )
}
