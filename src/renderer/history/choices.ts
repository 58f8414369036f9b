import type { Result } from '@shared/contract'
import type { Mode, ProviderInfo } from '@shared/model'

export type Details = Result<'transcripts.get'>

export interface Choices {
  /** The way on that cannot give the conversation a second writer. */
  safest: 'resume' | 'fork' | 'handOff'
  resumeRefusal?: string
  forkRefusal?: string
  /** Why a resume needs a second thought. */
  caution?: string
  modes: Record<'resume' | 'fork', Mode[]>
}

/** How a conversation can be continued, and why not. */
export function choicesFor(
  { transcript, state, sessionId, mayBeLive, forksIn }: Details,
  provider: ProviderInfo | undefined,
): Choices {
  const name = provider?.name ?? transcript.locator.provider
  const missing =
    provider?.installed === false ? `${name} is not installed. Hand it off to another agent.` : undefined
  const elsewhere =
    state === 'persisted'
      ? undefined
      : 'It is open outside this Muster, and two agents must not write to one conversation.'
  const resumeRefusal = sessionId ? undefined : (missing ?? elsewhere)
  const forkRefusal =
    missing ?? (forksIn.length > 0 ? undefined : `${name} cannot fork a conversation. Hand it off instead.`)
  const caution = mayBeLive
    ? `It was written recently, and ${name} does not say whether it is still open. Resume it only if you have closed it.`
    : undefined
  return {
    safest: !resumeRefusal && !caution ? 'resume' : forkRefusal ? 'handOff' : 'fork',
    resumeRefusal,
    forkRefusal,
    caution,
    modes: { resume: provider?.canChat ? ['terminal', 'chat'] : ['terminal'], fork: forksIn },
  }
}
