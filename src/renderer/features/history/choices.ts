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
  { transcript, state, sessionId, mayBeLive, forksIn, homeless }: Details,
  provider: ProviderInfo | undefined,
): Choices {
  const name = provider?.name ?? transcript.locator.provider
  const missing =
    provider?.installed === false ? `${name} is not installed. Hand it off to another agent.` : undefined
  const elsewhere =
    state === 'persisted'
      ? undefined
      : 'It is open outside this Muster, and two agents must not write to one conversation.'
  // In another folder, only a copy can go on.
  const stranded =
    homeless && forksIn.length === 0 ? `${homeless} Hand it off to go on in another task.` : undefined
  const resumeRefusal = sessionId ? undefined : (missing ?? elsewhere ?? stranded)
  const forkRefusal =
    missing ?? (forksIn.length > 0 ? undefined : `${name} cannot fork a conversation. Hand it off instead.`)
  const caution =
    mayBeLive && !homeless
      ? `It was written recently, and ${name} does not say whether it is still open. Resume it only if you have closed it.`
      : undefined
  return {
    safest: !resumeRefusal && !caution ? 'resume' : forkRefusal ? 'handOff' : 'fork',
    resumeRefusal,
    forkRefusal,
    caution,
    modes: {
      resume: homeless ? forksIn : provider?.canChat ? ['terminal', 'chat'] : ['terminal'],
      fork: forksIn,
    },
  }
}
