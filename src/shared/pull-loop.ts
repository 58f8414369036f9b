import { z } from 'zod'

export const PULL_ROUNDS = 5

/** `waiting` is for GitHub or a slot, `resting` for people, and `halted` for the user. */
export const loopStandingSchema = z.enum(['fixing', 'waiting', 'resting', 'green', 'halted'])

export const heldCommentSchema = z.object({ id: z.string(), author: z.string() })

export const pullLoopSchema = z.object({
  /** It is merged once it is green. */
  merges: z.boolean(),
  /** How many prompts the agent has been sent, and may be. */
  round: z.number(),
  rounds: z.number(),
  standing: loopStandingSchema,
  /** What it is doing, or waiting for. */
  text: z.string(),
  /** Comments that wait for the user, since their authors are not known to have write access. */
  held: z.array(heldCommentSchema),
})
export type PullLoop = z.infer<typeof pullLoopSchema>
