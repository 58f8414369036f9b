import type { DatabaseSync, StatementSync } from 'node:sqlite'
import { KiB, MiB } from '@shared/limits'
import type { Progress, TranscriptMessage } from '@shared/transcripts'
import { isCompressed } from '../line-file'
import { fullText } from '../messages'
import { Reading, titleOf } from '../reading'
import type { Bookmark } from '../reading'
import { formatOf, listStored, stampOf } from '../stored'
import type { Home, Stored } from '../stored'
import { costsOf } from './costs'
import type { PlacedTotal } from './costs'
import { MESSAGES_A_CONVERSATION } from './database'
import { indexable } from './words'

const LONGEST_TOOL_TEXT = 16 * KiB
/** A larger file is read a slice at a time, after all the others. */
const SLICE_BYTES = 64 * MiB
const COMMIT_EVERY_MS = 1000

const STATEMENTS = {
  stamps: 'SELECT key, stamp FROM conversations',
  find: 'SELECT number, count, bookmark FROM conversations WHERE key = ?',
  taken: 'SELECT 1 FROM conversations WHERE number = ?',
  save: 'INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?)',
  remove: 'DELETE FROM conversations WHERE number = ?',
  addMessage: 'INSERT INTO messages VALUES (?, ?, ?)',
  addWords: 'INSERT INTO words (rowid, text) VALUES (?, ?)',
  dropWords: 'DELETE FROM words WHERE rowid BETWEEN ? AND ?',
  dropMessages: 'DELETE FROM messages WHERE row BETWEEN ? AND ?',
  // One model call can be recorded several times as it streams, so the highest counts are kept.
  spend: `INSERT INTO spending VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET input = max(input, excluded.input),
    cached = max(cached, excluded.cached), output = max(output, excluded.output), cost = coalesce(max(cost, excluded.cost), cost, excluded.cost)`,
  addTotal: 'INSERT OR REPLACE INTO totals VALUES (?, ?, ?, ?, ?)',
  totals: 'SELECT data FROM totals WHERE provider = ? AND lineage = ?',
  dropCosts: 'DELETE FROM spending WHERE key >= ? AND key < ?',
  limit: `INSERT INTO limits VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET percent = excluded.percent, resets = excluded.resets, at = excluded.at
    WHERE excluded.at >= at`,
}

type StoredTotal = PlacedTotal & { cwd: string }

/** Brings the index up to date, reading only what has changed. */
export class Indexer {
  private readonly sql: Record<keyof typeof STATEMENTS, StatementSync>
  private committedAt = 0
  private lastNumber = 0

  constructor(private readonly database: DatabaseSync) {
    this.sql = Object.fromEntries(
      Object.entries(STATEMENTS).map(([name, text]) => [name, database.prepare(text)]),
    ) as typeof this.sql
  }

  /** Resolves to the number of conversations that it had to read. */
  async sync(homes: Home[], onProgress: (progress: Progress) => void): Promise<number> {
    const { stored, problems } = listStored(homes)
    const stamps = new Map(this.sql.stamps.all().map(({ key, stamp }) => [String(key), stamp]))
    // Oldest first: rows in rising order are the cheapest to add, and a fork's copies then count towards its source.
    const queue = stored.filter((one) => stamps.get(one.key) !== stampOf(one)).reverse()
    queue.sort((a, b) => Number(a.size > SLICE_BYTES) - Number(b.size > SLICE_BYTES))
    for (const { key } of stored) stamps.delete(key)
    // If a folder could not be listed, its conversations may still exist, so nothing is removed.
    const gone = problems.length > 0 ? [] : [...stamps.keys()]
    const total = queue.length
    if (total + gone.length === 0) return 0

    let done = 0
    onProgress({ done, total })
    this.database.exec('BEGIN')
    this.committedAt = performance.now()
    try {
      for (const key of gone) this.forget(Number(this.sql.find.get(key)?.number), true)
      for (const one of queue) {
        if (await this.index(one)) done++
        else queue.push(one)
        if (this.commitIfDue()) onProgress({ done, total })
      }
      this.database.exec('COMMIT')
    } finally {
      if (this.database.isTransaction) this.database.exec('ROLLBACK')
    }
    return total
  }

  private commitIfDue(): boolean {
    if (performance.now() - this.committedAt < COMMIT_EVERY_MS) return false
    this.database.exec('COMMIT; BEGIN')
    this.committedAt = performance.now()
    return true
  }

  /** Picks an unused conversation number near its time in seconds, so that row order is newest last. */
  private freeNumber({ updatedAt }: Stored, hint: number): number {
    let number = Math.min(Math.max(1, Math.floor(updatedAt / 1000)), 2 ** 32)
    if (this.sql.taken.get(number)) number = Math.max(number, hint)
    while (this.sql.taken.get(number)) number++
    return number
  }

  private forget(number: number, isWhole = false): void {
    const range = [number * MESSAGES_A_CONVERSATION, (number + 1) * MESSAGES_A_CONVERSATION - 1]
    this.sql.dropWords.run(...range)
    this.sql.dropMessages.run(...range)
    if (isWhole) this.sql.remove.run(number)
  }

  /** A fork's cost depends on its source's, and either may be read first, so all of a lineage is worked out afresh. */
  private countCosts(provider: string, lineage: string): void {
    const { sql } = this
    const totals = sql.totals
      .all(provider, lineage)
      .map(({ data }) => JSON.parse(String(data)) as StoredTotal)
    const name = `${provider} cost ${lineage}`
    // "!" is the character after the space.
    sql.dropCosts.run(`${name} `, `${name}!`)
    for (const [index, { total, at, model, costUsd }] of costsOf(totals).entries())
      sql.spend.run(
        `${name} ${index}`,
        `${provider} ${total.conversationId}`,
        total.cwd,
        Math.floor(at),
        model,
        0,
        0,
        0,
        costUsd,
      )
  }

  /** Resolves to false if there is more of it to read. */
  private async index(stored: Stored): Promise<boolean> {
    const { sql } = this
    const { provider } = stored.home
    const row = sql.find.get(stored.key)
    const number = row ? Number(row.number) : (this.lastNumber = this.freeNumber(stored, this.lastNumber))
    let count = Number(row?.count ?? 0)
    const lineages = new Set<string>()

    const add = (message: TranscriptMessage): void => {
      if (count >= MESSAGES_A_CONVERSATION || reading.bookmark.known.parentId !== undefined) return
      const at = number * MESSAGES_A_CONVERSATION + count++
      const text = fullText(message).slice(0, message.role.startsWith('tool') ? LONGEST_TOOL_TEXT : undefined)
      if (!text) return
      sql.addMessage.run(at, message.role, text)
      sql.addWords.run(at, indexable(text))
    }
    const reading: Reading = new Reading(
      stored,
      {
        message: add,
        restart: () => {
          if (count > 0) this.forget(number)
          count = 0
        },
        spend: ({ key, at, model, input, cached, output, costUsd }) => {
          const { id = stored.idStart, parentId, cwd = '' } = reading.bookmark.known
          if (input + output > 0 || costUsd)
            sql.spend.run(
              `${provider} ${key}`,
              `${provider} ${parentId || id}`,
              cwd,
              Math.floor(at || stored.updatedAt),
              model,
              input,
              cached,
              output,
              costUsd || null,
            )
        },
        total: (total) => {
          const { id: conversationId = stored.idStart, cwd = '' } = reading.bookmark.known
          const data: StoredTotal = { ...total, at: total.at || stored.updatedAt, conversationId, cwd }
          sql.addTotal.run(provider, total.lineage, conversationId, total.ordinal, JSON.stringify(data))
          lineages.add(total.lineage)
        },
        limit: ({ windowMinutes, usedPercent, resetsAt = null, at }) =>
          void sql.limit.run(provider, windowMinutes, usedPercent, resetsAt, at),
      },
      row && formatOf(provider).kind === 'lines' ? (JSON.parse(String(row.bookmark)) as Bookmark) : undefined,
    )

    const canPause = !isCompressed(stored.path) && !formatOf(provider).rewrites
    const sliceEnd = canPause ? reading.bookmark.offset + SLICE_BYTES : Infinity
    // An unreadable file is tried again when it changes. A fault of the index itself ends the run.
    await reading
      .advance((offset) => offset > sliceEnd)
      .catch((error: unknown) => {
        if (error instanceof Error && 'errcode' in error && formatOf(provider).kind === 'lines') throw error
        reading.bookmark.skipped++
      })
    for (const lineage of lineages) this.countCosts(provider, lineage)
    const { bookmark } = reading
    const isDone = bookmark.offset <= sliceEnd
    sql.save.run(
      number,
      stored.key,
      isDone ? stampOf(stored) : '',
      count,
      titleOf(bookmark.known),
      JSON.stringify(stored),
      JSON.stringify(bookmark),
    )
    return isDone
  }
}
