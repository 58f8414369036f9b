// Usage: rewrite-database.cjs DATABASE FROM TO MADE_AT SHIFT_MS
// Replaces a path, and moves the times around MADE_AT, in every table of any format. Node 20 has no SQLite, so Electron runs it.
const { DatabaseSync } = require('node:sqlite')

const WEEK_MS = 7 * 24 * 3600_000
const [path, from, to, madeAt, shiftMs] = process.argv.slice(2)

const moved = (time) => (Math.abs(time - Number(madeAt)) < WEEK_MS ? time + Number(shiftMs) : time)

function rewritten(value) {
  if (typeof value === 'number') return Number.isInteger(value) ? BigInt(moved(value)) : value
  if (typeof value !== 'string') return value
  return value.replaceAll(from, to).replace(/(?<=":)\d{13}\b/g, (time) => moved(Number(time)))
}

const database = new DatabaseSync(path, { enableForeignKeyConstraints: false })
database.function('rewritten', rewritten)
const names = (query) =>
  database
    .prepare(query)
    .all()
    .map(({ name }) => String(name))
for (const table of names(`SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'`))
  for (const column of names(`PRAGMA table_info("${table}")`))
    database.exec(
      `UPDATE "${table}" SET "${column}" = rewritten("${column}") WHERE "${column}" IS NOT rewritten("${column}")`,
    )
// Free pages would still hold the old path.
database.exec('VACUUM')
database.close()
