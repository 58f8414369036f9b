import { setTimeout as delay } from 'node:timers/promises'
import type { Session } from '@shared/model'
import type { Transcripts } from './transcripts'

const IS_LIMIT =
  /usage limit|limit reached|hit your .{0,30}limit|out of (extra )?usage|quota|exhausted your capacity/i
const IS_OTHER_LIMIT =
  /\b(context|disk|storage|output tokens?|turns?|recursion|size) (window )?(limit|quota)/i
/** An agent writes its transcript a moment after it shows the failure. */
const TRANSCRIPT_DELAYS_MS = [300, 1500]

export const isLimit = (text: string): boolean => IS_LIMIT.test(text) && !IS_OTHER_LIMIT.test(text)

/** A reason that is no limit settles it. Some agents give none in a terminal. */
export const mayBeLimit = ({ conversationId }: Session, detail: string | undefined): boolean =>
  detail ? isLimit(detail) : conversationId !== undefined

/** When a usage limit resets, by an agent's own words. Agents give the time in the machine's zone. */
export async function resetTimeIn(text: string | undefined, now: number): Promise<number | undefined> {
  if (!text || !isLimit(text)) return undefined
  const seconds = /\|(\d{10})\b/.exec(text)?.[1]
  if (seconds) return Number(seconds) * 1000
  const when = /(?:resets?|try again)\b([^]{1,80})/i
    .exec(text)?.[1]
    ?.replace(/\(.*/s, '')
    .replace(/^ after/, ' in')
    .replace(/(\d[hm])(?=\d)/g, '$1 ')
  const [found] = when
    ? (await import('chrono-node/en')).parse(when, new Date(now), { forwardDate: true })
    : []
  if (!found) return undefined
  // A time that is given to the minute may be up to a minute early, and one that has just passed is not tomorrow's.
  const time = found.date().getTime() + (found.start.isCertain('second') ? 0 : 60_000)
  const yesterday = time - 24 * 3600_000
  return !found.start.isCertain('day') && yesterday > now ? yesterday : time
}

/** The usage limit that has made a turn fail, if one has. Its time is missing if the agent gives none. */
export async function limitBehind(
  transcripts: Transcripts,
  { provider, guest, conversationId }: Session,
  { at, detail, home }: { at: number; detail?: string; home?: string },
  signal: AbortSignal,
): Promise<{ resetsAt?: number } | undefined> {
  const told = detail && isLimit(detail) ? { resetsAt: await resetTimeIn(detail, at) } : undefined
  const locator = { provider: guest?.provider ?? provider, id: conversationId ?? '', home }
  // Many agents keep no transcript that can be read.
  const wanted = conversationId && (await transcripts.wanted(locator).catch(() => undefined))
  if (!wanted) return told
  for (const ms of TRANSCRIPT_DELAYS_MS) {
    await delay(ms, undefined, { ref: false, signal })
    const { text, resetsAt = 0 } =
      (await transcripts.library.call('lastFailure', wanted).catch(() => undefined)) ?? {}
    if (!text) continue
    if (!isLimit(text)) return told
    return { resetsAt: resetsAt > at ? resetsAt : (told?.resetsAt ?? (await resetTimeIn(text, at))) }
  }
  return told
}
