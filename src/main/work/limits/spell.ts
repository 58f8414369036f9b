// How long an account is left alone after it has reached its limit. All of it is pure.
import { z } from 'zod'
import { accountLimitSchema } from '@shared/budget'

const MINUTE_MS = 60_000
const LONGEST_PAUSE_MS = 60 * MINUTE_MS
/** No allowance is for more than a month. */
const FURTHEST_RESET_MS = 32 * 24 * 60 * MINUTE_MS
/** A limit that is reached this soon after its reset had not reset. */
export const RELAPSE_MS = 15 * MINUTE_MS
/** By then it is more likely an unpaid bill. */
export const MOST_RELAPSES = 12

export const spellSchema = accountLimitSchema.extend({
  account: z.string(),
  /** Some limits are for one model only. */
  model: z.string().optional(),
  at: z.number(),
  relapses: z.number(),
})
export type Spell = z.infer<typeof spellSchema>

export interface Hit extends Pick<Spell, 'account' | 'name' | 'model' | 'at'> {
  resetsAt?: number
}

const pause = (firstMinutes: number, doublings: number): number =>
  Math.min(LONGEST_PAUSE_MS, firstMinutes * MINUTE_MS * 2 ** doublings)

export function spellAfter(before: Spell | undefined, { resetsAt, ...hit }: Hit): Spell {
  const isPast = resetsAt !== undefined && resetsAt <= hit.at
  const stated = resetsAt && !isPast && resetsAt - hit.at <= FURTHEST_RESET_MS ? resetsAt : undefined
  const during = before && hit.at < before.until ? before : undefined
  if (during && !stated) return during

  const hasRelapsed = before && hit.at - before.until < RELAPSE_MS
  const { at, relapses } = during ?? { at: hit.at, relapses: hasRelapsed ? before.relapses + 1 : 0 }
  if (!stated) return { ...hit, relapses, until: at + pause(isPast ? 1 : 5, relapses), isGuess: true }
  const earliest = relapses > 0 ? at + pause(1, relapses - 1) : 0
  const until = Math.max(stated, earliest, during && !during.isGuess ? during.until : 0)
  return { ...hit, at, relapses, until }
}
