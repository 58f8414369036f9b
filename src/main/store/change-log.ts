import type { DatabaseSync, StatementSync } from 'node:sqlite'
import { Emitter } from '@shared/emitter'
import type { Change } from '@shared/model'
import { inTransaction } from './database'

const KEPT_CHANGES = 20_000
const PRUNE_EVERY = 500

export type LoggedChange = Change & { seq: number }

export class ChangeLog {
  readonly appended = new Emitter<LoggedChange>()
  private readonly insert: StatementSync
  private newest: number

  constructor(
    private readonly database: DatabaseSync,
    private readonly kept = KEPT_CHANGES,
  ) {
    this.insert = database.prepare('INSERT INTO change_log (subject, data) VALUES (?, ?)')
    this.newest = Number(database.prepare('SELECT max(seq) AS seq FROM change_log').get()?.seq ?? 0)
  }

  get seq(): number {
    return this.newest
  }

  /** Runs `write` and logs its change in one transaction. Listeners hear of it after the commit. */
  record(subject: string, change: Change, write?: () => void): void {
    this.newest = inTransaction(this.database, () => {
      write?.()
      const seq = Number(this.insert.run(subject, JSON.stringify(change)).lastInsertRowid)
      if (seq % PRUNE_EVERY === 0)
        this.database.prepare('DELETE FROM change_log WHERE seq <= ?').run(seq - this.kept)
      return seq
    })
    this.appended.emit({ ...change, seq: this.newest })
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
    return this.database
      .prepare(query)
      .all(seq, limit)
      .map((row) => ({ ...(JSON.parse(String(row.data)) as Change), seq: Number(row.seq) }))
  }
}
