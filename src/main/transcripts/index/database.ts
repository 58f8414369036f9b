import { chmodSync, rmSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'

/** An index of a format that cannot be brought to this one is simply built again. */
const FORMAT = 3
/** A message's row is its conversation's number times this, plus its own index. Later messages are not indexed. */
export const MESSAGES_A_CONVERSATION = 2 ** 20

const TOTALS = `CREATE TABLE totals (
    provider TEXT, lineage TEXT, conversation TEXT, ordinal INTEGER, data TEXT NOT NULL,
    PRIMARY KEY (provider, lineage, conversation, ordinal)
  ) STRICT`

/** Everything is read again, but what conversations that have been deleted since had spent stays counted. */
const FROM_EARLIER_FORMATS = `
  ${TOTALS};
  DELETE FROM conversations;
  DELETE FROM messages;
  INSERT INTO words (words) VALUES ('delete-all');
  PRAGMA user_version = ${FORMAT};
`

const SCHEMA = `
  CREATE TABLE conversations (
    number INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE, stamp TEXT NOT NULL, count INTEGER NOT NULL,
    title TEXT NOT NULL, stored TEXT NOT NULL, bookmark TEXT NOT NULL
  ) STRICT;
  CREATE INDEX conversations_by_title ON conversations (title);
  CREATE TABLE messages (row INTEGER PRIMARY KEY, role TEXT NOT NULL, text TEXT NOT NULL) STRICT;
  CREATE VIRTUAL TABLE words USING fts5(text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2');
  INSERT INTO words (words, rank) VALUES ('hashsize', 16777216);
  CREATE TABLE spending (
    key TEXT PRIMARY KEY, conversation TEXT NOT NULL, cwd TEXT NOT NULL, at INTEGER NOT NULL, model TEXT NOT NULL,
    input REAL NOT NULL, cached REAL NOT NULL, output REAL NOT NULL, cost REAL
  ) STRICT;
  CREATE INDEX spending_by_conversation ON spending (conversation);
  ${TOTALS};
  CREATE TABLE limits (provider TEXT, minutes REAL, percent REAL, resets REAL, at REAL, PRIMARY KEY (provider, minutes)) STRICT;
  PRAGMA user_version = ${FORMAT};
`

const formatIn = (database: DatabaseSync): unknown =>
  database.prepare('PRAGMA user_version').get()?.user_version

export function deleteIndex(path: string): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(path + suffix, { force: true })
}

/** Opens the index to write to it. One that is damaged is thrown away, since all of it can be read again. */
export function openIndex(path: string, mayRetry = true): DatabaseSync {
  const database = new DatabaseSync(path, { timeout: 5000 })
  try {
    chmodSync(path, 0o600)
    database.exec(
      'PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL; PRAGMA cache_size = -32768; PRAGMA journal_size_limit = 67108864',
    )
    if (formatIn(database) === 0) database.exec(`BEGIN; ${SCHEMA} COMMIT`)
    if ([1, 2].includes(Number(formatIn(database)))) database.exec(`BEGIN; ${FROM_EARLIER_FORMATS} COMMIT`)
    if (formatIn(database) !== FORMAT) throw new Error('It has another format.')
    return database
  } catch (error) {
    database.close()
    if (!mayRetry) throw error
    deleteIndex(path)
    return openIndex(path, false)
  }
}

/** Nothing, until there is an index. */
export function openIndexToRead(path: string): DatabaseSync | undefined {
  let database: DatabaseSync | undefined
  try {
    database = new DatabaseSync(path, { readOnly: true, timeout: 1000 })
    if (formatIn(database) === FORMAT) return database
  } catch {
    // Absent, or being made.
  }
  database?.close()
  return undefined
}
