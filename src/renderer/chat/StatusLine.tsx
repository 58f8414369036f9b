import type { ReactElement } from 'react'
import type { Lock, Usage } from '@shared/chat'
import type { Session } from '@shared/model'
import { Elapsed } from '../state/Elapsed'
import { StateIcon, TONES } from '../state/StateIcon'
import { WORDS, lookOf } from '../state/describe'
import { formatCost, formatTokens } from '../usage/format'

const LOCK_WORDS: Record<Lock, string | undefined> = {
  preparing: 'Preparing',
  turn: undefined,
  compacting: 'Compacting',
  changing: 'Applying a change',
}

function describeUsage({ inputTokens, outputTokens, costUsd, contextTokens, contextWindow }: Usage): string {
  const context =
    contextTokens &&
    (contextWindow
      ? `${Math.ceil((contextTokens / contextWindow) * 100)}% of context`
      : `${formatTokens(contextTokens)} in context`)
  return [
    inputTokens && `${formatTokens(inputTokens)} in`,
    outputTokens && `${formatTokens(outputTokens)} out`,
    costUsd && formatCost(costUsd),
    context,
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
      <span data-usage className="ml-auto pl-2 tabular-nums @max-md:hidden">
        {usage && describeUsage(usage)}
      </span>
    </div>
  )
}
