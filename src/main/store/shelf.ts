import type { DatabaseSync, SQLInputValue } from 'node:sqlite'
import type { ChangeLog } from './change-log'

/** Values by key that only the engine reads, and that therefore stay out of the change log. */
export class Shelf<Value> {
  constructor(
    private readonly database: DatabaseSync,
    private readonly log: ChangeLog,
    private readonly name: string,
  ) {}

  get(key: string): Value | undefined {
    const row = this.database
      .prepare('SELECT data FROM notes WHERE shelf = ? AND key = ?')
      .get(this.name, key)
    return row && (JSON.parse(String(row.data)) as Value)
  }

  all(): Value[] {
    const rows = this.database
      .prepare('SELECT data FROM notes WHERE shelf = ? ORDER BY saved_at')
      .all(this.name)
    return rows.map((row) => JSON.parse(String(row.data)) as Value)
  }

  newest(count: number): Value[] {
    const rows = this.database
      .prepare('SELECT data FROM notes WHERE shelf = ? ORDER BY saved_at DESC, rowid DESC LIMIT ?')
      .all(this.name, count)
    return rows.map((row) => JSON.parse(String(row.data)) as Value)
  }

  set(key: string, value: Value): Value {
    this.write('INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)', key, JSON.stringify(value), Date.now())
    return value
  }

  delete(key: string): void {
    this.write('DELETE FROM notes WHERE shelf = ? AND key = ?', key)
  }

  clear(): void {
    this.write('DELETE FROM notes WHERE shelf = ?')
  }

  deleteOlderThan(ageMs: number): void {
    this.write('DELETE FROM notes WHERE shelf = ? AND saved_at < ?', Date.now() - ageMs)
  }

  private write(statement: string, ...values: SQLInputValue[]): void {
    this.log.writeUnlogged(() => this.database.prepare(statement).run(this.name, ...values))
  }
}
