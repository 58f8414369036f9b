import type { DatabaseSync, StatementSync } from 'node:sqlite'
import { isDeepStrictEqual } from 'node:util'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Change } from '@shared/model'
import type { ChangeLog } from './change-log'

interface TableKind<Row> {
  noun: 'project' | 'task' | 'session'
  updated: (row: Row) => Change
  removed: (row: Row) => Change
}

/** Records that clients can see. Reads come from memory; every write goes through the change log. */
export class Table<Row extends { id: string }> {
  private readonly entries = new Map<string, { position: number; row: Row }>()
  private readonly upsert: StatementSync
  private readonly delete: StatementSync

  constructor(
    database: DatabaseSync,
    private readonly log: ChangeLog,
    private readonly kind: TableKind<Row>,
  ) {
    const table = `${kind.noun}s`
    this.upsert = database.prepare(
      `INSERT INTO ${table} (id, data) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET data = excluded.data RETURNING position`,
    )
    this.delete = database.prepare(`DELETE FROM ${table} WHERE id = ?`)
    for (const { position, data } of database
      .prepare(`SELECT position, data FROM ${table} ORDER BY 1`)
      .all()) {
      const row = JSON.parse(String(data)) as Row
      this.entries.set(row.id, { position: Number(position), row })
    }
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
    const rest = [...this.entries.values()].filter(({ position }) => position > Number(cursor ?? 0))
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
  observe(id: string, changes: Partial<Row>): Row {
    const { row, change, ...steps } = this.prepare({ ...this.get(id), ...changes })
    if (!isDeepStrictEqual(row, this.find(id))) this.log.record(id, change, steps)
    return row
  }

  update(id: string, changes: Partial<Row>, alongside?: () => void): Row {
    return this.put({ ...this.get(id), ...changes }, alongside)
  }

  remove(id: string, alongside?: () => void): void {
    this.log.commit(id, {
      change: this.kind.removed(this.get(id)),
      write: () => {
        alongside?.()
        this.delete.run(id)
      },
      apply: () => this.entries.delete(id),
    })
  }

  private prepare(
    value: Row,
    alongside?: () => void,
  ): { row: Row; change: Change; write: () => void; apply: () => void } {
    const data = JSON.stringify(value)
    const row = JSON.parse(data) as Row
    let position = this.entries.get(row.id)?.position ?? 0
    return {
      row,
      change: this.kind.updated(row),
      write: () => {
        alongside?.()
        position = Number(this.upsert.get(row.id, data)?.position)
      },
      apply: () => this.entries.set(row.id, { position, row }),
    }
  }
}
