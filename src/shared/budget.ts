import { z } from 'zod'

export const MOST_TOKENS = 1e12
export const MOST_MINUTES = 365 * 24 * 60

/** Work stops at whichever is reached first. */
export const budgetSchema = z.strictObject({
  /** Input, cached or not, and output. */
  tokens: z.int().min(1).max(MOST_TOKENS).optional(),
  /** Of agents at work. Fractions are allowed. */
  minutes: z.number().positive().max(MOST_MINUTES).optional(),
})
export type Budget = z.infer<typeof budgetSchema>

export const spentSchema = z.object({ tokens: z.number(), ms: z.number() })
export type Spent = z.infer<typeof spentSchema>

/** The tokens of one session. */
export const tallySchema = z.object({
  conversationId: z.string().optional(),
  /** Earlier calls in that conversation are not the task's, or are in `earlier`. */
  since: z.number(),
  tokens: z.number(),
  /** Of its conversations before a clear or a rewind. */
  earlier: z.number(),
  countedAt: z.number(),
})
export type SessionTally = z.infer<typeof tallySchema>

/** An account that has reached its usage limit. */
export const accountLimitSchema = z.object({
  /** The profile or agent that reached it. */
  name: z.string(),
  until: z.number(),
  /** The agent gave no time that could be used, so `until` is when it is tried again. */
  isGuess: z.boolean().optional(),
})
export type AccountLimit = z.infer<typeof accountLimitSchema>
