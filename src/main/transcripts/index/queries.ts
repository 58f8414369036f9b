import type { DatabaseSync } from 'node:sqlite'
import type { RateLimit, Tally, TranscriptMessage } from '@shared/transcripts'
import { SLOT_MS } from '../../providers/transcript'
import type { Bookmark, Known } from '../reading'
import { stampOf } from '../stored'
import type { Stored } from '../stored'
import { MESSAGES_A_CONVERSATION } from './database'
import { matchExpression } from './words'

const HITS_A_CONVERSATION = 3
const MOST_TITLE_HITS = 10
/** After skipping this many matches in one conversation, a new query that starts past it is faster. */
const MOST_PASSED_OVER = 200

export interface Found {
  stored: Stored
  known: Known
  text: string
  index?: number
  role?: TranscriptMessage['role']
}

export interface Spent extends Tally {
  day: string
  cwd: string
  model: string
}

export type Conversation = Pick<Found, 'stored' | 'known'>

const conversationIn = (row: Record<string, unknown>): Conversation => ({
  stored: JSON.parse(String(row.stored)) as Stored,
  known: (JSON.parse(String(row.bookmark)) as Bookmark).known,
})

export function indexedAs(database: DatabaseSync, stored: Stored): Known | undefined {
  const row = database
    .prepare('SELECT stored, bookmark FROM conversations WHERE key = ? AND stamp = ?')
    .get(stored.key, stampOf(stored))
  return row && conversationIn(row).known
}

export function tokensOf(database: DatabaseSync, provider: string, id: string): number | undefined {
  return (
    Number(
      database
        .prepare('SELECT sum(input + output) AS tokens FROM spending WHERE conversation = ?')
        .get(`${provider} ${id}`)?.tokens,
    ) || undefined
  )
}

function matchingRows(
  database: DatabaseSync,
  expression: string,
  limit: number,
  isWanted: (number: number) => boolean,
): number[] {
  const matches = database.prepare(
    'SELECT rowid FROM words WHERE words MATCH ? AND rowid < ? ORDER BY rowid DESC',
  )
  const rows: number[] = []
  for (let before: number | undefined = Number.MAX_SAFE_INTEGER; before !== undefined;) {
    const from: number = before
    let [current, seen] = [0, 0]
    before = undefined
    for (const { rowid } of matches.iterate(expression, BigInt(from))) {
      const number = Math.floor(Number(rowid) / MESSAGES_A_CONVERSATION)
      seen = number === current ? seen + 1 : 1
      current = number
      if (seen <= HITS_A_CONVERSATION && isWanted(number) && rows.push(Number(rowid)) >= limit) break
      if (seen < MOST_PASSED_OVER) continue
      before = number * MESSAGES_A_CONVERSATION
      break
    }
  }
  return rows
}

/** Titles first, then messages, newest conversation first. */
export function search(
  database: DatabaseSync,
  terms: string[],
  limit: number,
  passes?: (conversation: Conversation) => boolean,
): Found[] {
  if (terms.length === 0) return []
  const conversation = database.prepare(
    'SELECT title, stored, bookmark FROM conversations WHERE number = ? AND count > 0',
  )
  const verdicts = new Map<number, boolean>()
  function isWanted(number: number): boolean {
    if (passes && !verdicts.has(number)) {
      const row = conversation.get(number)
      verdicts.set(number, row !== undefined && passes(conversationIn(row)))
    }
    return verdicts.get(number) ?? true
  }
  const message = database.prepare(
    'SELECT role, text, stored, bookmark FROM messages, conversations WHERE row = ? AND number = ?',
  )
  // Prefix queries are slow for common words, so one runs only if whole words give too few hits.
  const whole = matchingRows(database, matchExpression(terms, false), limit, isWanted)
  const inMessages = (
    whole.length >= limit ? whole : matchingRows(database, matchExpression(terms), limit, isWanted)
  ).flatMap((at): Found[] => {
    const row = message.get(at, Math.floor(at / MESSAGES_A_CONVERSATION))
    return row
      ? [
          {
            ...conversationIn(row),
            text: String(row.text),
            role: row.role as Found['role'],
            index: at % MESSAGES_A_CONVERSATION,
          },
        ]
      : []
  })
  const titled = `SELECT number FROM conversations INDEXED BY conversations_by_title WHERE ${terms.map(() => 'instr(lower(title), lower(?))').join(' AND ')}`
  const byTitle: Found[] = []
  for (const { number } of database.prepare(`${titled} ORDER BY number DESC`).all(...terms)) {
    const row = isWanted(Number(number)) && conversation.get(Number(number))
    if (row && byTitle.push({ ...conversationIn(row), text: String(row.title) }) >= MOST_TITLE_HITS) break
  }
  const inTitles = byTitle.filter(
    ({ stored }) => !inMessages.some((found) => found.stored.key === stored.key),
  )
  return [...inTitles, ...inMessages].slice(0, limit)
}

/** Names the day of a slot as YYYY-MM-DD. With no time zone, it is this machine's. */
function dayNamer(timeZone: string | undefined): (slot: unknown) => string {
  const format = new Intl.DateTimeFormat('en', {
    timeZone,
    year: 'numeric',
    month: '2-digit',
    day: '2-digit',
  })
  const days = new Map<unknown, string>()
  return (slot) => {
    if (!days.has(slot))
      days.set(slot, format.format(Number(slot) * SLOT_MS).replace(/(\d+)\D(\d+)\D(\d+)/, '$3-$1-$2'))
    return days.get(slot) ?? ''
  }
}

export function spentSince(
  database: DatabaseSync,
  since: number,
  timeZone?: string,
): { spent: Spent[]; limits: RateLimit[] } {
  database.function('day_of', dayNamer(timeZone))
  const sums = 'sum(input) AS input, sum(cached) AS cached, sum(output) AS output, sum(cost) AS cost'
  const spent = database
    .prepare(
      `SELECT day_of(slot) AS day, cwd, model, sum(input) AS inputTokens, sum(cached) AS cachedTokens,
      sum(output) AS outputTokens, sum(cost) AS costUsd
      FROM (SELECT at / ${SLOT_MS} AS slot, cwd, model, ${sums} FROM spending WHERE at >= ? GROUP BY 1, 2, 3) GROUP BY 1, 2, 3`,
    )
    .all(since)
    .map((row) => ({ ...row, costUsd: row.costUsd ?? undefined }) as Spent)
  const limits = database
    .prepare(
      'SELECT provider, minutes AS windowMinutes, percent AS usedPercent, resets AS resetsAt, at FROM limits WHERE coalesce(resets, at + minutes * 60000) > ?',
    )
    .all(Date.now())
    .map((row) => ({ ...row, resetsAt: row.resetsAt ?? undefined }) as RateLimit)
  return { spent, limits }
}
