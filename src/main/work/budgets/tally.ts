// Adds up what agents say of their tokens. All of it is pure.
import type { SessionTally } from '@shared/budget'
import type { Session } from '@shared/model'

/** A clear or a rewind begins another conversation, which may repeat the calls that have been counted. */
export function tallyFor(
  before: SessionTally | undefined,
  { conversationId, createdAt }: Pick<Session, 'conversationId' | 'createdAt'>,
): SessionTally {
  if (!before) return { conversationId, since: createdAt, tokens: 0, earlier: 0, countedAt: createdAt }
  if (!conversationId || conversationId === before.conversationId) return before
  if (!before.conversationId) return { ...before, conversationId }
  const { countedAt, earlier, tokens } = before
  return { conversationId, since: countedAt, tokens: 0, earlier: earlier + tokens, countedAt }
}

/** What has been spent is never given back. */
export const withCount = (tally: SessionTally, tokens: number, now: number): SessionTally =>
  tokens > tally.tokens ? { ...tally, tokens, countedAt: now } : tally

export const totalOf = (tallies: Record<string, SessionTally>): number =>
  Object.values(tallies).reduce((sum, { tokens, earlier }) => sum + tokens + earlier, 0)
