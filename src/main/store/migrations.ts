import FORMAT_3 from './format-3.sql?raw'

/** Entry N takes the database to format N + 1. A released entry is never edited. */
export const MIGRATIONS: readonly string[] = [
  `
  CREATE TABLE projects (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL) STRICT;
  CREATE TABLE tasks    (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL) STRICT;
  CREATE TABLE sessions (position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, data TEXT NOT NULL) STRICT;
  CREATE TABLE change_log (seq INTEGER PRIMARY KEY AUTOINCREMENT, subject TEXT NOT NULL, data TEXT NOT NULL) STRICT;
  CREATE TABLE notes (
    shelf TEXT NOT NULL, key TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL,
    PRIMARY KEY (shelf, key)
  ) STRICT;
  `,
  `
  CREATE TABLE chat_items (
    session_id TEXT NOT NULL, position INTEGER NOT NULL, id TEXT NOT NULL, data TEXT NOT NULL,
    PRIMARY KEY (session_id, position)
  ) STRICT;
  CREATE INDEX chat_items_by_id ON chat_items (id);
  `,
  FORMAT_3,
  `
  CREATE TABLE former_folders (path TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
  CREATE TABLE reviews (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    id TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (task_id, id)
  ) STRICT;
  CREATE TABLE findings (
    task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
    id TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (task_id, id)
  ) STRICT;
  `,
  `
  CREATE TABLE schedules (id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
  CREATE INDEX timeline_by_kind ON timeline (data ->> 'kind', data ->> 'at') WHERE json_valid(data);
  `,
]
