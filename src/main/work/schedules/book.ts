import { MusterError } from '@shared/errors'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import { rowSchema } from './row'
import type { Row } from './row'

const CHANGE = { type: 'schedules.updated' } as const

/** The stored schedules. Reads come from memory. */
export class Book {
  private readonly records: Records<Row>
  private readonly rows: Map<string, Row>

  constructor(private readonly store: Store) {
    this.records = store.records('schedules', rowSchema)
    this.rows = new Map(this.records.all().map((row) => [row.id, row]))
  }

  /** With those of removed projects, which come back with them. */
  all(): Row[] {
    return [...this.rows.values()]
  }

  listed(): Row[] {
    return this.all().filter(({ task }) => this.store.projects.find(task.projectId))
  }

  find(id: string): Row | undefined {
    return this.rows.get(id)
  }

  get(id: string): Row {
    const row = this.find(id)
    if (!row) throw new MusterError('not_found', `There is no schedule with the id "${id}".`)
    return row
  }

  /** A full disk refuses it. */
  put(row: Row): Row {
    this.store.log.commit(`schedule ${row.id}`, { change: CHANGE, ...this.stepsFor(row) })
    return row
  }

  /** For what has happened, or must take effect: a full disk only delays the writing. */
  note(row: Row): Row {
    this.store.log.record(`schedule ${row.id}`, CHANGE, this.stepsFor(row))
    return row
  }

  remove(id: string): void {
    this.store.log.commit(`schedule ${id}`, {
      change: CHANGE,
      write: () => this.records.delete(id),
      apply: () => this.rows.delete(id),
    })
  }

  private stepsFor(row: Row): { write: () => void; apply: () => void } {
    return { write: () => this.records.set(row.id, row), apply: () => this.rows.set(row.id, row) }
  }
}
