import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { Usage } from '@shared/chat'
import { Tooltip } from '@/ui/Tooltip'
import { formatMoment, formatTokens } from '@/ui/format'
import { useHasPassed } from './use-has-passed'

const NEARLY_FULL = 85

interface Props {
  label: string
  percent: number
  tip: string
  className?: string
}

function Meter({ label, percent, tip, className }: Props): ReactElement {
  const used = Math.min(100, Math.max(0, Math.ceil(percent)))
  const isHigh = used >= NEARLY_FULL
  return (
    <Tooltip side="top" content={() => tip}>
      <span
        role="meter"
        aria-label={label}
        aria-valuenow={used}
        aria-valuetext={tip}
        className={clsx('flex items-center gap-1.5', isHigh ? 'text-warn' : className)}
      >
        <span className="h-1 w-7 overflow-hidden rounded-full bg-line-strong">
          <span
            className={clsx('block h-full', isHigh ? 'bg-warn' : 'bg-accent')}
            style={{ width: `${used}%` }}
          />
        </span>
        {used}% of {label}
      </span>
    </Tooltip>
  )
}

/** It goes when its window resets, since its figure then no longer holds. */
function Allowance({
  name,
  usedPercent,
  resetsAt,
}: NonNullable<Usage['rateLimits']>[number]): ReactElement | null {
  if (useHasPassed(resetsAt)) return null
  const reset = resetsAt ? `, until ${formatMoment(resetsAt)}` : ''
  return (
    <Meter
      label={`${name} limit`}
      percent={usedPercent}
      tip={`${Math.ceil(usedPercent)}% of your ${name} limit when this agent last reported${reset}`}
      className="@max-xl:hidden"
    />
  )
}

/** How full the context is, and the account's rate limits. */
export function Meters({
  usage: { contextTokens, contextWindow, rateLimits = [] },
}: {
  usage: Usage
}): ReactElement {
  const fullest = rateLimits.toSorted((a, b) => b.usedPercent - a.usedPercent).slice(0, 2)
  return (
    <>
      {rateLimits
        .filter((one) => fullest.includes(one))
        .map((allowance) => (
          <Allowance key={allowance.name} {...allowance} />
        ))}
      {contextTokens && contextWindow ? (
        <Meter
          label="context"
          percent={(contextTokens / contextWindow) * 100}
          tip={`${formatTokens(contextTokens)} of ${formatTokens(contextWindow)} tokens`}
        />
      ) : (
        Boolean(contextTokens) && <span>{formatTokens(contextTokens ?? 0)} in context</span>
      )}
    </>
  )
}
