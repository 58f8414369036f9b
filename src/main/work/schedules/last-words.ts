import type { Session } from '@shared/model'
import type { Conversations } from '../../sessions/chat/conversations'
import type { TaskContext } from '../../tasks/context'
import type { Transcripts } from '../../transcripts/transcripts'

const REPLY_LENGTH = 2000

export interface ReplyParts {
  conversations: Conversations
  transcripts: Transcripts
}

const start = (text: string): string =>
  text.length > REPLY_LENGTH ? `${text.slice(0, REPLY_LENGTH - 1).toWellFormed()}…` : text
const end = (text: string): string =>
  text.length > REPLY_LENGTH ? `…${text.slice(1 - REPLY_LENGTH).toWellFormed()}` : text

/** What an agent said last. For a program that keeps no transcript, that is the end of its screen. */
export async function lastWordsOf(
  { sessions }: TaskContext,
  { conversations, transcripts }: ReplyParts,
  { id, mode, provider, conversationId }: Session,
): Promise<string | undefined> {
  if (mode === 'chat') return start(conversations.of(id).lastReply?.trim() ?? '') || undefined
  const home = sessions.runs.recipes.get(id)?.home
  const said = conversationId
    ? await transcripts
        .wanted({ provider, id: conversationId, home })
        .then((wanted) => transcripts.library.call('lastReply', wanted))
        .catch(() => undefined)
    : undefined
  if (said?.text) return start(said.text.trim())
  return end((await sessions.runs.terminal(id).read(0)).trim()) || undefined
}
