import type { Tally } from '@shared/transcripts'

const compact = new Intl.NumberFormat('en', { notation: 'compact' })
const times = new Intl.DateTimeFormat(undefined, { timeStyle: 'short' })
const dayAndTime = new Intl.DateTimeFormat(undefined, {
  day: 'numeric',
  month: 'short',
  hour: 'numeric',
  minute: '2-digit',
})
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' })

export const tokensOf = ({ inputTokens, outputTokens }: Tally): number => inputTokens + outputTokens
export const formatTokens = (count: number): string => compact.format(count)
export const formatCost = (usd: number): string => (usd < 0.01 ? '<$0.01' : `$${usd.toFixed(2)}`)

/** As short as is clear from today. */
export function formatMoment(at: number): string {
  const [then, now] = [new Date(at), new Date()]
  if (Number.isNaN(then.getTime())) return 'an unknown time'
  if (then.toDateString() === now.toDateString()) return times.format(then)
  return (then.getFullYear() === now.getFullYear() || at > now.getTime() ? dayAndTime : dates).format(then)
}
