import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import { formatTokens, tokensOf } from '@/ui/format'
import type { Group } from './days'

const MOST_BARS = 8
const PARTS = [
  { name: 'Cached input', fill: 'bg-accent/25', of: ({ cachedTokens }: Group) => cachedTokens },
  { name: 'Other input', fill: 'bg-accent/60', of: (group: Group) => group.inputTokens - group.cachedTokens },
  { name: 'Output', fill: 'bg-accent', of: ({ outputTokens }: Group) => outputTokens },
]

const describe = (group: Group): string => `${group.label}: ${tokensOf(group).toLocaleString('en')} tokens`
const largestOf = (groups: Group[]): Group | undefined =>
  groups.toSorted((a, b) => tokensOf(b) - tokensOf(a))[0]

function Bar({ group, most, isUpright }: { group: Group; most: number; isUpright?: boolean }): ReactElement {
  const share = tokensOf(group) > 0 ? `max(2px, ${(100 * tokensOf(group)) / most}%)` : 0
  return (
    <div
      className={clsx(
        'flex overflow-hidden',
        isUpright ? 'w-full max-w-12 flex-col-reverse rounded-t-xs' : 'h-4 rounded-r-xs',
      )}
      style={isUpright ? { height: share } : { width: share }}
    >
      {PARTS.map(({ name, fill, of }) => (
        <div key={name} className={fill} style={{ flexGrow: of(group) }} />
      ))}
    </div>
  )
}

export function Legend(): ReactElement {
  return (
    <p aria-hidden className="flex flex-wrap gap-x-4 text-xs text-faint">
      {PARTS.map(({ name, fill }) => (
        <span key={name} className="flex items-center gap-1.5">
          <span className={`size-2 rounded-xs ${fill}`} />
          {name}
        </span>
      ))}
    </p>
  )
}

export function DayChart({ days }: { days: Group[] }): ReactElement {
  const peak = largestOf(days)
  const most = peak ? tokensOf(peak) : 0
  return (
    <div
      role="img"
      aria-label={`Tokens by day. ${peak ? `The most on ${describe(peak)}.` : ''}`}
      className="text-xs text-faint tabular-nums"
    >
      <p>{formatTokens(most)}</p>
      <div className={clsx('flex h-40 border-y [border-top-style:dashed]', days.length <= 100 && 'gap-0.5')}>
        {days.map((day) => (
          <div
            key={day.key}
            title={describe(day)}
            className="flex min-w-0 flex-1 items-end justify-center hover:bg-hover"
          >
            <Bar group={day} most={most} isUpright />
          </div>
        ))}
      </div>
      <p className="mt-1 flex justify-between">
        <span>{days[0]?.label}</span>
        <span>Today</span>
      </p>
    </div>
  )
}

/** The first of `groups`, which come largest first. */
export function ShareChart({ name, groups }: { name: string; groups: Group[] }): ReactElement {
  const shown = groups.slice(0, MOST_BARS)
  const most = Math.max(...shown.map(tokensOf))
  return (
    <div
      role="img"
      aria-label={`Tokens by ${name}. ${shown.map(describe).join('. ')}.`}
      className="flex flex-col gap-2"
    >
      {shown.map((group) => (
        <div
          key={group.key}
          title={describe(group)}
          className="grid grid-cols-[min(11rem,40%)_1fr_3rem] items-center gap-3 text-xs"
        >
          <span className="truncate text-soft">{group.label}</span>
          <Bar group={group} most={most} />
          <span className="text-right text-faint tabular-nums">{formatTokens(tokensOf(group))}</span>
        </div>
      ))}
    </div>
  )
}
