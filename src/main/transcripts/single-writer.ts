import { MusterError } from '@shared/errors'
import { LATEST_CONVERSATION } from '../providers/provider'
import type { Provider } from '../providers/provider'
import type { Runtimes } from './runtimes'
import type { Transcripts } from './transcripts'

/** Asked before every launch on a stored conversation, so that none gets a second writer. */
export async function refuseIfHeld(
  { runtimes, transcripts }: { runtimes: Runtimes; transcripts: Transcripts },
  sessionId: string,
  provider: Provider,
  id: string,
  home?: string,
): Promise<void> {
  if (!provider.transcripts || id === LATEST_CONVERSATION) return
  const { homes } = await transcripts.wanted({ provider: provider.id, id, home })
  const holder = await runtimes.findNow(homes, provider.id, id)
  if (!holder || holder.sessionId === sessionId) return
  const where = holder.sessionId ? 'in another session' : 'outside this Muster'
  throw new MusterError(
    'conflict',
    `That conversation is open ${where}, and two agents must not write to it. Close it there, or fork it from History.`,
  )
}
