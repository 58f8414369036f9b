// How budgets and usage limits are written and read, in the window, the command and the engine's sentences.
import { MOST_MINUTES, MOST_TOKENS } from './budget'
import type { AccountLimit, Budget, Spent } from './budget'
import { MusterError } from './errors'
import { oneLine } from './text'

export const NOTHING_SPENT: Spent = { tokens: 0, ms: 0 }

const MINUTE_MS = 60_000
const SHOWN_LENGTH = 40
const FACTORS: Record<string, number> = { '': 1, k: 1e3, m: 1e6, b: 1e9 }
const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 })

export const inTokens = (tokens: number): string => compact.format(tokens)

/** As `parseMinutes` reads it. */
export function inTime(minutes: number): string {
  const seconds = Math.round(minutes * 60)
  const parts = [
    [Math.floor(seconds / 3600), 'h'],
    [Math.floor(seconds / 60) % 60, 'm'],
    [seconds % 60, 's'],
  ] as const
  return parts.flatMap(([count, unit]) => (count > 0 ? `${count}${unit}` : [])).join(' ') || '0s'
}

export function parseTokens(text: string): number {
  const [, count, unit = ''] = /^(\d{1,3}(?:,\d{3})+|\d+(?:\.\d+)?) ?([kmb])?$/i.exec(text.trim()) ?? []
  const tokens = Math.round(Number(count?.replaceAll(',', '')) * (FACTORS[unit.toLowerCase()] ?? 1))
  if (tokens >= 1 && tokens <= MOST_TOKENS) return tokens
  throw new MusterError(
    'invalid',
    `"${oneLine(text, SHOWN_LENGTH)}" is not a number of tokens from 1 to 1000B, such as 500k or 2M.`,
  )
}

export function parseMinutes(text: string): number {
  const [, hours = 0, whole = 0, seconds = 0] =
    /^(?:(\d+(?:\.\d+)?) ?h)? ?(?:(\d+(?:\.\d+)?) ?m(?:in)?)? ?(?:(\d+) ?s)?$/i.exec(text.trim()) ?? []
  const minutes = Number(hours) * 60 + Number(whole) + Number(seconds) / 60
  if (minutes > 0 && minutes <= MOST_MINUTES) return minutes
  throw new MusterError(
    'invalid',
    `"${oneLine(text, SHOWN_LENGTH)}" is not a time of up to a year, such as 45m, 2h or 1h 30m.`,
  )
}

/** One that limits nothing is none. */
export const unlessEmpty = (budget: Budget | null | undefined): Budget | undefined =>
  budget?.tokens || budget?.minutes ? budget : undefined

export const describeBudget = ({ tokens, minutes }: Budget): string =>
  [tokens && `${inTokens(tokens)} tokens`, minutes && inTime(minutes)].filter(Boolean).join(' or ')

/** Such as "120K of 500K tokens, 12m of 1h". */
export function describeUse({ tokens, minutes }: Budget, spent = NOTHING_SPENT): string {
  const used = spent.ms / MINUTE_MS
  return [
    tokens && `${inTokens(spent.tokens)} of ${inTokens(tokens)} tokens`,
    minutes && `${inTime(used >= 10 ? Math.floor(used) : used)} of ${inTime(minutes)}`,
  ]
    .filter(Boolean)
    .join(', ')
}

/** From 0. It is used up at 1. */
export const shareUsed = ({ tokens, minutes }: Budget = {}, spent = NOTHING_SPENT): number =>
  Math.max(tokens ? spent.tokens / tokens : 0, minutes ? spent.ms / (minutes * MINUTE_MS) : 0)

/** The sentence for a budget that is used up. */
export const overrunOf = (
  whose: 'Its' | 'The backlog’s',
  { budget, spent }: { budget?: Budget; spent?: Spent },
): string | undefined =>
  budget && shareUsed(budget, spent) >= 1
    ? `${whose} budget is used up: ${describeUse(budget, spent)}.`
    : undefined

const CLOCK = { hour: '2-digit', minute: '2-digit', timeZoneName: 'short' } as const
const times = new Intl.DateTimeFormat('en-GB', CLOCK)
const daysAndTimes = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', ...CLOCK })

/** With its zone, since it may be read on another machine. */
function momentOf(at: number, now: number): string {
  const isToday = new Date(at).toDateString() === new Date(now).toDateString()
  return (isToday ? times : daysAndTimes).format(at)
}

/** A sentence without its full stop. */
export const describeLimit = ({ name, until, isGuess }: AccountLimit, now: number): string =>
  `${name} is at its usage limit${isGuess ? ', and is tried again at' : ' until'} ${momentOf(until, now)}`
