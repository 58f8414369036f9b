import type { DatabaseSync } from 'node:sqlite'

/** Values by key that only the engine reads, and that therefore stay out of the change log. */
export class Shelf<Value> {
  constructor(
    private readonly database: DatabaseSync,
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
    this.database
      .prepare('INSERT OR REPLACE INTO notes VALUES (?, ?, ?, ?)')
      .run(this.name, key, JSON.stringify(value), Date.now())
    return value
  }

  delete(key: string): void {
    this.database.prepare('DELETE FROM notes WHERE shelf = ? AND key = ?').run(this.name, key)
  }

  clear(): void {
    this.database.prepare('DELETE FROM notes WHERE shelf = ?').run(this.name)
  }

  deleteOlderThan(ageMs: number): void {
    this.database
      .prepare('DELETE FROM notes WHERE shelf = ? AND saved_at < ?')
      .run(this.name, Date.now() - ageMs)
  }
}
