import { rmSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { MusterError, messageOf } from '@shared/errors'
import { MIGRATIONS } from './migrations'

const SQLITE = { readOnly: 8, inputOutput: 10, corrupt: 11, full: 13, cannotOpen: 14, notADatabase: 26 }

const isOneOf = (error: unknown, ...codes: number[]): boolean =>
  error instanceof Error && 'errcode' in error && codes.includes(Number(error.errcode) & 0xff)

export const isDamage = (error: unknown): boolean => isOneOf(error, SQLITE.corrupt, SQLITE.notADatabase)
export const isStorageFailure = (error: unknown): boolean => isOneOf(error, ...Object.values(SQLITE))

export function inTransaction<Value>(database: DatabaseSync, work: () => Value): Value {
  if (database.isTransaction) return work()
  database.exec('BEGIN IMMEDIATE')
  try {
    const value = work()
    database.exec('COMMIT')
    return value
  } catch (error) {
    // A full disk rolls back by itself.
    if (database.isTransaction) database.exec('ROLLBACK')
    throw error
  }
}

function migrate(database: DatabaseSync, path: string, migrations: readonly string[]): void {
  const format = Number(database.prepare('PRAGMA user_version').get()?.user_version)
  if (format > migrations.length) {
    throw new MusterError(
      'unsupported',
      `${path} was written by a newer Muster (format ${format}; this one reads up to ${migrations.length}). Update Muster to open it.`,
    )
  }
  database.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL')
  for (const [from, migration] of migrations.entries()) {
    if (from < format) continue
    // A new database has nothing to keep.
    if (format > 0) {
      const backup = `${path}.format-${from}.bak`
      rmSync(backup, { force: true })
      database.prepare('VACUUM INTO ?').run(backup)
    }
    inTransaction(database, () => database.exec(`${migration}; PRAGMA user_version = ${from + 1}`))
  }
}

/** Opens the database and brings it to the current format, with a backup before each step. */
export function openDatabase(path: string, migrations = MIGRATIONS): DatabaseSync {
  let database: DatabaseSync | undefined
  try {
    database = new DatabaseSync(path)
    migrate(database, path, migrations)
    return database
  } catch (error) {
    database?.close()
    if (error instanceof MusterError) throw error
    throw new MusterError('failed', `Could not open ${path}: ${messageOf(error)}.`)
  }
}
