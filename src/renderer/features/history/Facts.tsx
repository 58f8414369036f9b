import type { ReactElement } from 'react'
import type { Transcript } from '@shared/transcripts'
import { useProviderName } from '@/engine/selectors'
import { ASLEEP, WORDS } from '@/engine/session-look'
import { AsleepMark, StateIcon, TONES } from '@/ui/StateIcon'
import { formatMoment, formatTokens } from '@/ui/format'
import { useIsAsleep, useRuntimeState } from './watch'

interface Props {
  host: string
  transcript: Transcript
  /** Where it took place, unless a heading says so. */
  place?: string
}

/** One line about a conversation, with the state of the agent that has it open. */
export function Facts({ host, transcript: { locator, updatedAt, tokens }, place }: Props): ReactElement {
  const state = useRuntimeState(host, locator)
  const isAsleep = useIsAsleep(host, locator)
  const facts = [
    useProviderName(host, locator.provider),
    formatMoment(updatedAt),
    tokens && `${formatTokens(tokens)} tokens`,
    place,
  ]
  return (
    <span className="flex items-center gap-1.5 text-xs text-faint">
      <span className="mr-auto truncate">{facts.filter(Boolean).join(' · ')}</span>
      {state !== 'persisted' && (
        <>
          {isAsleep && <AsleepMark title={ASLEEP} />}
          <StateIcon look={state} />
          <span data-live className={`shrink-0 ${TONES[state]}`}>
            {WORDS[state]}
          </span>
        </>
      )}
    </span>
  )
}
