import { existsSync, statSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import { MiB } from '@shared/limits'
import { inTransaction, isDamage, openDatabase } from './database'
import { asideOf, moveFile } from './files'
import { MIGRATIONS } from './migrations'

/** A larger one is read through only after a crash, since that would slow every start. */
const ALWAYS_CHECKED_BYTES = 64 * MiB
const RECORDS = ['projects', 'tasks', 'sessions']
/** An old record of intent could undo what a lost row had finished. */
const NOT_COPIED = ['debris', 'change_log', 'sqlite_sequence']
/** A run of this many unreadable rows is taken for the end of a table. */
const MOST_SKIPPED = 2000

function isWhole(path: string): boolean {
  const hadCrashed = existsSync(`${path}-wal`)
  // Read only, so that closing it does not write its log into it.
  const database = new DatabaseSync(path, { readOnly: true })
  try {
    const isThorough = hadCrashed || statSync(path).size < ALWAYS_CHECKED_BYTES
    if (isThorough && database.prepare('PRAGMA quick_check(1)').get()?.quick_check !== 'ok') return false
    const tables = database.prepare('SELECT name FROM sqlite_schema').all()
    return !RECORDS.some(
      (table) =>
        tables.some(({ name }) => name === table) &&
        database.prepare(`SELECT 1 FROM ${table} WHERE NOT json_valid(data)`).get(),
    )
  } catch (error) {
    // Any other failure is for the real opening to report.
    return !isDamage(error)
  } finally {
    database.close()
  }
}

function formatOf(database: DatabaseSync): number {
  try {
    const format = Number(database.prepare('PRAGMA user_version').get()?.user_version)
    return format >= 2 ? format : MIGRATIONS.length
  } catch {
    return MIGRATIONS.length
  }
}

function copyReadableRows(from: DatabaseSync, to: DatabaseSync, table: string): void {
  const columns = to
    .prepare(`PRAGMA table_info(${table})`)
    .all()
    .map(({ name }) => String(name))
  const insert = to.prepare(
    `INSERT OR IGNORE INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`,
  )
  const next = from.prepare(`SELECT rowid AS own, * FROM ${table} WHERE rowid > ? ORDER BY rowid LIMIT 1`)
  for (let after = 0, skipped = 0; skipped < MOST_SKIPPED;) {
    try {
      const row = next.get(after++)
      if (!row) return
      after = Math.max(after, Number(row.own))
      JSON.parse(String(row.data))
      insert.run(...columns.map((name) => row[name] ?? null))
      skipped = 0
    } catch {
      skipped++
    }
  }
}

/** Moves a damaged database aside, untouched, and starts a new one from the rows that can still be read. Returns where it went. */
export function salvageIfDamaged(path: string): string | undefined {
  if (!existsSync(path) || isWhole(path)) return undefined
  const aside = asideOf(path)
  for (const suffix of ['-wal', '-shm', ''])
    if (existsSync(path + suffix)) moveFile(path + suffix, aside + suffix)
  const from = new DatabaseSync(aside, { readOnly: true })
  // In its own format, so that the usual migrations follow.
  const to = openDatabase(path, MIGRATIONS.slice(0, formatOf(from)))
  const tables = to
    .prepare("SELECT name FROM sqlite_schema WHERE type = 'table'")
    .all()
    .map(({ name }) => String(name))
  to.exec('PRAGMA foreign_keys = OFF')
  for (const table of tables.filter((name) => !NOT_COPIED.includes(name))) {
    try {
      inTransaction(to, () => copyReadableRows(from, to, table))
    } catch {
      // Not even the table can be found.
    }
  }
  for (const { table, rowid } of to.prepare('PRAGMA foreign_key_check').all())
    to.prepare(`DELETE FROM ${String(table)} WHERE rowid = ?`).run(rowid ?? null)
  const isFormat2 = tables.includes('notes')
  if (isFormat2) to.exec("DELETE FROM notes WHERE shelf = 'journal'")
  // `seq` starts over.
  to.exec(`UPDATE ${isFormat2 ? 'notes' : 'meta'} SET data = json_set(data, '$.epoch', lower(hex(randomblob(16))))
    WHERE key = 'identity'${isFormat2 ? " AND shelf = 'meta'" : ''}`)
  from.close()
  to.close()
  return aside
}
