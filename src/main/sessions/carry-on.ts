import type { Session } from '@shared/model'
import type { Store } from '../store/store'
import type { Conversations } from './chat/conversations'
import type { PromptQueue } from './prompt-queue'
import type { Runs } from './runs'

const AFTER_CUT_OFF =
  'You were cut off before you had finished. Check where you had got to, and carry on with your work.'
const AFTER_FAILURE =
  'Your last turn ended in an error. Check where you had got to, and carry on with your work.'

interface Parts {
  store: Store
  sessions: { prompts: PromptQueue; runs: Runs; ensureAgentRuns(id: string): Promise<Session> }
  conversations: Conversations
}

/** What takes an agent on from its trouble. Nothing, if starting it again is enough. */
function promptFor(
  { sessions, conversations }: Parts,
  before: Session,
): { text: string; id?: string; imagesOf?: string } | undefined {
  const { id, trouble, state, conversationId, expectsTurn, mode } = before
  const sent = sessions.prompts.ofLastTurn(id)
  if (
    !trouble ||
    (state === 'exited' && (expectsTurn || (!sent && (trouble.kind === 'failed' || !conversationId))))
  )
    return undefined
  const item = mode === 'chat' && sent?.id ? conversations.of(id).find(sent.id) : undefined
  if (item?.kind === 'user' && item.status === 'not-sent') return { text: item.text, id: item.id }
  // Without a conversation, a new process knows nothing of what was asked.
  if (sent?.text && (trouble.kind === 'failed' || !conversationId))
    return { text: sent.text, imagesOf: sent.id }
  return { text: trouble.kind === 'failed' ? AFTER_FAILURE : AFTER_CUT_OFF }
}

export interface Manner {
  /** What the agent is told. */
  text?: string
  /** Nobody is there, so a prompt that the user has paused stays so. */
  isUnasked?: boolean
}

/** Gets an agent going again after a turn that did not finish, and then lets its paused prompts follow. */
export async function carryOn(parts: Parts, id: string, { text, isUnasked }: Manner): Promise<Session> {
  const { store, sessions, conversations } = parts
  const before = store.sessions.get(id)
  const sent = sessions.prompts.ofLastTurn(id)
  // A command may read its prompt from its arguments alone.
  const isFromScratch = before.state === 'exited' && before.mode === 'terminal' && !before.conversationId
  const first = isFromScratch && before.trouble && !sent?.id && sent?.text
  if (first) sessions.runs.repeatFirstPrompt(id, first)
  const prompt = first ? undefined : text ? { text } : promptFor(parts, before)
  const agent = await sessions.ensureAgentRuns(id)
  // Another call may have done it meanwhile.
  const isStillDue = text ?? (agent.id !== id || store.sessions.get(id).trouble)
  if (prompt && isStillDue && (agent.provider !== 'shell' || agent.guest?.exited === false)) {
    const images = prompt.imagesOf ? conversations.images(id).get(prompt.imagesOf) : undefined
    const next = sessions.prompts.draft(agent.id, prompt.text, images, prompt.id)
    const { queue = [] } = store.sessions.get(agent.id)
    // In one write, or after a kill the next Continue would queue it again.
    store.sessions.update(agent.id, { queue: [next.prompt, ...queue], trouble: undefined }, next.keep)
  }
  for (const one of new Set([id, agent.id])) sessions.runs.forgetTrouble(one)
  if (isUnasked) sessions.prompts.releaseSetAside(agent.id)
  else sessions.prompts.release(agent.id)
  return store.sessions.get(agent.id)
}
