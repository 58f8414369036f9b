import type { ReactElement } from 'react'
import { localTimeZone } from '@shared/cron'

export const zoneName = (timeZone: string): string => timeZone.replaceAll('_', ' ')

/** In the user's own time. */
export const formatRun = (at: number): string =>
  new Date(at).toLocaleString(undefined, {
    weekday: 'short',
    day: 'numeric',
    month: 'short',
    year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : 'numeric',
    hour: 'numeric',
    minute: '2-digit',
    second: at % 60_000 === 0 ? undefined : '2-digit',
  })

export function NextRuns({ runs, timeZone }: { runs: number[]; timeZone: string }): ReactElement {
  const label = timeZone === localTimeZone() ? 'Next runs' : 'Next runs, in your time'
  return (
    <div className="flex flex-col gap-1 text-xs">
      <p aria-hidden className="text-faint">
        {label}
      </p>
      <ol aria-label={label} className="flex flex-wrap gap-1 text-soft tabular-nums">
        {runs.map((at) => (
          <li key={at} className="rounded border px-1.5 py-0.5">
            <time dateTime={new Date(at).toISOString()}>{formatRun(at)}</time>
          </li>
        ))}
      </ol>
    </div>
  )
}
