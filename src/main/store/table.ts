import type { DatabaseSync, StatementSync } from 'node:sqlite'
import { isDeepStrictEqual } from 'node:util'
import type { z } from 'zod'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Change } from '@shared/model'
import type { ChangeLog } from './change-log'
import { parseStored } from './records'

interface TableKind<Row> {
  noun: 'project' | 'task' | 'session'
  schema: z.ZodType<Row>
  /** The id by which `of` finds it. */
  owner?: (row: Row) => string | undefined
  /** Fills in what follows from the rest, in every write. */
  derive?: (row: Row) => Row
  updated: (row: Row) => Change
  removed: (row: Row) => Change
}

/** Records that clients can see. Reads come from memory; every write goes through the change log. */
export class Table<Row extends { id: string }, Derived extends keyof Row = never> {
  /** How many stored rows did not fit the schema. They stay in the database, and are not loaded. */
  unreadable = 0
  private readonly entries = new Map<string, { position: number; row: Row }>()
  private readonly owned = new Map<string | undefined, Set<string>>()
  private readonly table: string
  private readonly upsert: StatementSync

  constructor(
    private readonly database: DatabaseSync,
    private readonly log: ChangeLog,
    private readonly kind: TableKind<Row>,
  ) {
    const table = (this.table = `${kind.noun}s`)
    this.upsert = database.prepare(
      `INSERT INTO ${table} (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data, is_removed = 0 RETURNING position`,
    )
    for (const { position, data } of database
      .prepare(`SELECT position, data FROM ${table} WHERE NOT is_removed ORDER BY 1`)
      .all()) {
      const [row] = parseStored(kind.schema, data)
      if (row) this.hold(Number(position), row)
      else this.unreadable++
    }
  }

  /** A project's tasks, or a task's sessions, oldest first. */
  of(ownerId: string): Row[] {
    return Array.from(this.owned.get(ownerId) ?? [], (id) => this.get(id))
  }

  /** Those that `hide` has taken out. `put` brings one back. */
  hidden(): Row[] {
    const rows = this.database
      .prepare(`SELECT data FROM ${this.table} WHERE is_removed ORDER BY position`)
      .all()
    return rows.flatMap(({ data }) => parseStored(this.kind.schema, data))
  }

  find(id: string): Row | undefined {
    return this.entries.get(id)?.row
  }

  get(id: string): Row {
    const row = this.find(id)
    if (!row) throw new MusterError('not_found', `There is no ${this.kind.noun} with the id "${id}".`)
    return row
  }

  all(): Row[] {
    return Array.from(this.entries.values(), ({ row }) => row)
  }

  page({ cursor, limit = LIMITS.pageSize }: { cursor?: string; limit?: number }): {
    rows: Row[]
    nextCursor?: string
  } {
    const rest = [...this.entries.values()]
      .filter(({ position }) => position > Number(cursor ?? 0))
      .sort((a, b) => a.position - b.position)
    const rows = rest.slice(0, limit).map(({ row }) => row)
    return rest.length > limit ? { rows, nextCursor: String(rest[limit - 1]?.position) } : { rows }
  }

  /** Writes nothing if the row is unchanged. `alongside` runs in the same transaction. */
  put(value: Row, alongside?: () => void): Row {
    const { row, change, ...steps } = this.prepare(value, alongside)
    // One that waits for the disk looks unchanged, and must not be acknowledged.
    if (alongside || this.log.failure || !isDeepStrictEqual(row, this.find(row.id)))
      this.log.commit(row.id, { change, ...steps })
    return row
  }

  /** For what Muster has seen happen, which a full disk must not hide. */
  observe(id: string, changes: Partial<Omit<Row, Derived>>): Row {
    const { row, change, ...steps } = this.prepare({ ...this.get(id), ...changes })
    if (!isDeepStrictEqual(row, this.find(id))) this.log.record(id, change, steps)
    return row
  }

  update(id: string, changes: Partial<Omit<Row, Derived>>, alongside?: () => void): Row {
    return this.put({ ...this.get(id), ...changes }, alongside)
  }

  /** Its records go with it. */
  remove(id: string, alongside?: () => void): void {
    this.drop(id, `DELETE FROM ${this.table} WHERE id = ?`, alongside)
  }

  /** To clients it is removed, but it stays in the database with its records. */
  hide(id: string): void {
    this.drop(id, `UPDATE ${this.table} SET is_removed = 1 WHERE id = ?`)
  }

  private drop(id: string, statement: string, alongside?: () => void): void {
    const row = this.get(id)
    const owner = this.kind.owner?.(row)
    this.log.commit(id, {
      change: this.kind.removed(row),
      write: () => {
        alongside?.()
        this.database.prepare(statement).run(id)
      },
      apply: () => {
        this.entries.delete(id)
        this.owned.get(owner)?.delete(id)
        if (this.owned.get(owner)?.size === 0) this.owned.delete(owner)
      },
    })
  }

  private hold(position: number, row: Row): void {
    const owner = this.kind.owner?.(row)
    this.entries.set(row.id, { position, row })
    this.owned.set(owner, (this.owned.get(owner) ?? new Set<string>()).add(row.id))
  }

  private prepare(
    value: Row,
    alongside?: () => void,
  ): { row: Row; change: Change; write: () => void; apply: () => void } {
    const data = JSON.stringify(this.kind.derive?.(value) ?? value)
    const row = JSON.parse(data) as Row
    let position = this.entries.get(row.id)?.position ?? 0
    return {
      row,
      change: this.kind.updated(row),
      write: () => {
        alongside?.()
        position = Number(this.upsert.get(row.id, data)?.position)
      },
      apply: () => this.hold(position, row),
    }
  }
}
