import type { ReactElement } from 'react'
import { windowName } from '@shared/text'
import type { RateLimit } from '@shared/transcripts'
import { useProviderName } from '@/engine/selectors'
import { formatMoment } from '@/ui/format'

const isPast = (at: number): boolean => at <= Date.now()

function Limit({
  host,
  provider,
  windowMinutes,
  usedPercent,
  resetsAt,
  at,
}: RateLimit & { host: string }): ReactElement {
  const name = `${useProviderName(host, provider)}, ${windowName(windowMinutes)} limit`
  const hasReset = resetsAt !== undefined && isPast(resetsAt)
  const used = Math.min(100, Math.round(usedPercent))
  return (
    <li className="flex flex-col gap-1.5 rounded-lg border px-3 py-2.5">
      <span className="font-medium">{name}</span>
      <span role="meter" aria-label={name} aria-valuenow={used} className="h-1 rounded-full bg-selected">
        <span
          className={`block h-full rounded-full ${hasReset ? 'bg-line-strong' : used >= 90 ? 'bg-warn' : 'bg-accent'}`}
          style={{ width: `${used}%` }}
        />
      </span>
      <span className="text-xs text-faint">
        {used}% used as of {formatMoment(at)}
        {resetsAt !== undefined && ` · ${hasReset ? 'has reset since' : `resets ${formatMoment(resetsAt)}`}`}
      </span>
    </li>
  )
}

export function RateLimits({ host, limits }: { host: string; limits: RateLimit[] }): ReactElement | null {
  if (limits.length === 0) return null
  return (
    <ul
      aria-label="Rate limits"
      className="grid grid-cols-[repeat(auto-fill,minmax(min(18rem,100%),1fr))] gap-2"
    >
      {limits.map((limit) => (
        <Limit key={`${limit.provider} ${limit.windowMinutes}`} host={host} {...limit} />
      ))}
    </ul>
  )
}
