import type { DatabaseSync, SQLInputValue, SQLOutputValue, StatementSync } from 'node:sqlite'
import type { z } from 'zod'
import type { ChangeLog } from './change-log'

interface Columns {
  key: string
  /** For a table that holds many records for each task or session. */
  owner?: string
}

/** The tables that only the engine reads, and that therefore stay out of the change log. `migrations.ts` makes them. */
export const RECORD_TABLES = {
  meta: { key: 'key' },
  notices: { key: 'id' },
  client_state: { key: 'key' },
  devices: { key: 'id' },
  request_results: { key: 'key' },
  answers: { key: 'id' },
  trusted_configs: { key: 'project_id' },
  debris: { key: 'id' },
  stages: { key: 'id' },
  sequels: { key: 'key' },
  workflows: { key: 'id' },
  schedules: { key: 'id' },
  former_folders: { key: 'path' },
  process_trees: { owner: 'task_id', key: 'marker' },
  checkpoints: { owner: 'task_id', key: 'id' },
  review_marks: { owner: 'task_id', key: 'path' },
  reviews: { owner: 'task_id', key: 'id' },
  findings: { owner: 'task_id', key: 'id' },
  recipes: { key: 'session_id' },
  screens: { key: 'session_id' },
  conversations: { key: 'session_id' },
  turn_prompts: { key: 'session_id' },
  prompts: { owner: 'session_id', key: 'id' },
  images: { owner: 'session_id', key: 'prompt_id' },
} satisfies Record<string, Columns>
export type RecordTable = keyof typeof RECORD_TABLES

/** One table's records, or one owner's. A record that does not fit its schema counts as absent. */
export class Records<Value> {
  private readonly columns: Columns
  private readonly scope: string

  constructor(
    private readonly database: DatabaseSync,
    private readonly log: ChangeLog,
    private readonly table: RecordTable,
    private readonly schema: z.ZodType<Value>,
    private readonly owner: string[] = [],
    private readonly statements = new Map<string, StatementSync>(),
  ) {
    this.columns = RECORD_TABLES[table]
    this.scope = `FROM ${table} WHERE ${this.columns.owner ? `${this.columns.owner} = ?` : 'true'}`
  }

  of(ownerId: string): Records<Value> {
    return new Records(this.database, this.log, this.table, this.schema, [ownerId], this.statements)
  }

  get(key: string): Value | undefined {
    return this.read(`AND ${this.columns.key} = ?`, key)[0]
  }

  /** In the order in which they were first set. */
  all(): Value[] {
    return this.read('ORDER BY rowid')
  }

  newest(count: number): Value[] {
    return this.read('ORDER BY saved_at DESC, rowid DESC LIMIT ?', count)
  }

  set(key: string, value: Value): Value {
    const names = [this.columns.owner ?? [], this.columns.key, 'data', 'saved_at'].flat()
    this.write(
      `INSERT INTO ${this.table} (${names.join()}) VALUES (${names.map(() => '?').join()})
       ON CONFLICT DO UPDATE SET data = excluded.data, saved_at = excluded.saved_at`,
      key,
      JSON.stringify(value),
      Date.now(),
    )
    return value
  }

  delete(key: string): void {
    this.write(`DELETE ${this.scope} AND ${this.columns.key} = ?`, key)
  }

  deleteOlderThan(ageMs: number): void {
    this.write(`DELETE ${this.scope} AND saved_at < ?`, Date.now() - ageMs)
  }

  /** Deletes the oldest, until the rest fit. */
  trimTo(bytes: number): void {
    const sizes = `SELECT rowid AS own, sum(octet_length(data)) OVER (ORDER BY rowid DESC) AS total ${this.scope}`
    this.write(`DELETE FROM ${this.table} WHERE rowid IN (SELECT own FROM (${sizes}) WHERE total > ?)`, bytes)
  }

  private prepared(sql: string): StatementSync {
    const statement = this.statements.get(sql) ?? this.database.prepare(sql)
    this.statements.set(sql, statement)
    return statement
  }

  private read(rest: string, ...values: SQLInputValue[]): Value[] {
    const rows = this.prepared(`SELECT data ${this.scope} ${rest}`).all(...this.owner, ...values)
    return rows.flatMap(({ data }) => parseStored(this.schema, data))
  }

  private write(sql: string, ...values: SQLInputValue[]): void {
    this.log.writeUnlogged(() => this.prepared(sql).run(...this.owner, ...values))
  }
}

/** The value, or nothing if it is not what it should be. */
export function parseStored<Value>(schema: z.ZodType<Value>, data: SQLOutputValue | undefined): [Value] | [] {
  try {
    return [schema.parse(JSON.parse(String(data)))]
  } catch {
    return []
  }
}
