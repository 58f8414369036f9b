import type { DatabaseSync, StatementSync } from 'node:sqlite'
import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Change } from '@shared/model'
import { inTransaction, isStorageFailure } from './database'

const KEPT_CHANGES = 20_000
const PRUNE_EVERY = 500
const RETRY_MS = 500

export type LoggedChange = Change & { seq: number }

interface Entry {
  change: Change
  write?: () => void
  /** Brings the copy in memory up to date, before anybody hears of the change. */
  apply?: () => void
}

export class ChangeLog {
  /** Of a listener. The change itself has been made by then. */
  readonly failed = new Emitter<unknown>()
  readonly appended = new Emitter<LoggedChange>((error) => this.failed.emit(error))
  /** Writing works again, after it had failed. */
  readonly recovered = new Emitter()
  /** Why nothing can be written just now. */
  failure: string | undefined
  private readonly insert: StatementSync
  /** The latest of each subject that was announced but could not be written, oldest first. */
  private readonly unsaved = new Map<string, Entry & { seq: number }>()
  private newest: number
  private retry: NodeJS.Timeout | undefined

  constructor(
    private readonly database: DatabaseSync,
    private readonly kept = KEPT_CHANGES,
  ) {
    this.insert = database.prepare('INSERT INTO change_log (seq, subject, data) VALUES (?, ?, ?)')
    this.newest = Number(database.prepare('SELECT max(seq) AS seq FROM change_log').get()?.seq ?? 0)
  }

  get seq(): number {
    return this.newest
  }

  /** Writes a change and its entry in one transaction, or refuses it. Listeners hear of it after the commit. */
  commit(subject: string, entry: Entry): void {
    if (!this.save([subject, { ...entry, seq: this.newest + 1 }])) throw this.refusal()
    this.announce(entry)
  }

  /** For what stays out of the log. A full disk refuses it, and is reported, just as for a change. */
  writeUnlogged(write: () => void): void {
    // Whoever began the transaction deals with its failure.
    if (this.database.isTransaction) return write()
    try {
      inTransaction(this.database, write)
    } catch (error) {
      if (!isStorageFailure(error)) throw error
      this.noteFailure(error)
      throw this.refusal()
    }
  }

  /** For what is true whether or not it can be written, such as a state. On a full disk it is announced, and written later. */
  record(subject: string, change: Change, steps: Omit<Entry, 'change'> = {}): void {
    const entry = { ...steps, change }
    if (!this.save([subject, { ...entry, seq: this.newest + 1 }])) this.keep(subject, entry)
    else this.announce(entry)
  }

  /** Whether every change after `seq` is still in the log. */
  reaches(seq: number): boolean {
    const oldest = Number(this.database.prepare('SELECT min(seq) AS seq FROM change_log').get()?.seq ?? 1)
    return seq >= oldest - 1 && seq <= this.newest
  }

  /** With `coalesce`, only the last change of each subject. */
  after(seq: number, limit: number, coalesce = false): LoggedChange[] {
    const query = coalesce
      ? 'SELECT max(seq) AS seq, data FROM change_log WHERE seq > ? GROUP BY subject ORDER BY 1 LIMIT ?'
      : 'SELECT seq, data FROM change_log WHERE seq > ? ORDER BY seq LIMIT ?'
    const saved = this.database
      .prepare(query)
      .all(seq, limit)
      .map((row) => ({ ...(JSON.parse(String(row.data)) as Change), seq: Number(row.seq) }))
    const later = [...this.unsaved.values()].filter((entry) => entry.seq > seq)
    return [...saved, ...later.map((entry) => ({ ...entry.change, seq: entry.seq }))].slice(0, limit)
  }

  close(): void {
    if (this.unsaved.size > 0) this.save()
    clearInterval(this.retry)
  }

  private announce({ change, apply }: Entry): void {
    apply?.()
    this.appended.emit({ ...change, seq: ++this.newest })
  }

  private keep(subject: string, entry: Entry): void {
    this.unsaved.delete(subject)
    this.unsaved.set(subject, { ...entry, seq: this.newest + 1 })
    this.announce(entry)
  }

  /** What is waiting goes first. */
  private save(...fresh: [string, Entry & { seq: number }][]): boolean {
    try {
      inTransaction(this.database, () => {
        for (const [subject, { seq, change, write }] of [...this.unsaved, ...fresh]) {
          write?.()
          this.insert.run(seq, subject, JSON.stringify(change))
          if (seq % PRUNE_EVERY === 0)
            this.database.prepare('DELETE FROM change_log WHERE seq <= ?').run(seq - this.kept)
        }
      })
    } catch (error) {
      if (!isStorageFailure(error)) throw error
      this.noteFailure(error)
      return false
    }
    this.unsaved.clear()
    return true
  }

  private refusal(): MusterError {
    return new MusterError('failed', `That could not be saved: ${this.failure}.`)
  }

  private noteFailure(error: unknown): void {
    this.failure = messageOf(error).replace('database or disk is full', 'the disk is full')
    // The news of the failure is also what each retry writes.
    this.retry ??= setInterval(() => this.tryAgain(), RETRY_MS).unref()
  }

  private tryAgain(): void {
    const news: Entry = { change: { type: 'notices.updated' } }
    if (!this.save(['notices', { ...news, seq: this.newest + 1 }])) {
      if (!this.unsaved.has('notices')) this.keep('notices', news)
      return
    }
    clearInterval(this.retry)
    this.retry = this.failure = undefined
    this.announce(news)
    this.recovered.emit()
  }
}
