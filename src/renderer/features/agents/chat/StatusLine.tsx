import type { ReactElement } from 'react'
import type { Lock, Usage } from '@shared/chat'
import type { Session } from '@shared/model'
import { WORDS, lookOf } from '@/engine/session-look'
import { Elapsed } from '@/ui/Elapsed'
import { StateIcon, TONES } from '@/ui/StateIcon'
import { formatCost, formatTokens } from '@/ui/format'
import { Meters } from './Meters'

const LOCK_WORDS: Record<Lock, string | undefined> = {
  preparing: 'Preparing',
  turn: undefined,
  compacting: 'Compacting',
  changing: 'Applying a change',
}

function describeUsage({ inputTokens, outputTokens, costUsd }: Usage): string {
  return [
    inputTokens && `${formatTokens(inputTokens)} in`,
    outputTokens && `${formatTokens(outputTokens)} out`,
    costUsd && formatCost(costUsd),
  ]
    .filter(Boolean)
    .join(' · ')
}

/** What the agent is doing, and what it has used. Its height never changes, so the conversation stays still. */
export function StatusLine({ session }: { session: Session }): ReactElement {
  const { state, lock, detail, since, usage } = session
  const look = lookOf(session)
  const lockWord = lock && LOCK_WORDS[lock]
  // A turn that did not finish has a bar of its own.
  const isQuiet =
    state === 'exited' || (state === 'idle' && (session.trouble || look === 'idle' || look === 'done'))
  const isWorthSaying = lockWord ?? !isQuiet
  return (
    <div className="flex h-7 shrink-0 items-center gap-2 text-xs whitespace-nowrap text-faint">
      {isWorthSaying && (
        <>
          <StateIcon look={look} />
          <span role="status" className={TONES[look]}>
            {lockWord ?? WORDS[look]}
          </span>
          {state === 'busy' && <Elapsed since={since} />}
          {state === 'busy' && <span className="truncate">{detail}</span>}
        </>
      )}
      <span data-usage className="ml-auto flex items-center gap-3 pl-2 tabular-nums">
        {usage && (
          <span className={usage.rateLimits?.length ? '@max-4xl:hidden' : '@max-md:hidden'}>
            {describeUsage(usage)}
          </span>
        )}
        {usage && <Meters usage={usage} />}
      </span>
    </div>
  )
}
