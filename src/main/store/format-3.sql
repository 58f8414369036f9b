-- Each kind of record gets a table of its own, in place of its shelf in `notes`.
-- A key that names a task or session is checked at the commit, since a record is written before its owner's row.

ALTER TABLE projects ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN is_removed INTEGER NOT NULL DEFAULT 0;

CREATE TABLE meta (key TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TABLE notices (id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TABLE client_state (key TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TABLE devices (id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TABLE request_results (key TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE INDEX request_results_by_age ON request_results (saved_at);
CREATE TABLE answers (id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE INDEX answers_by_age ON answers (saved_at);

-- The record of intent outlasts the tasks that it is about.
CREATE TABLE debris (id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TABLE stages (id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TABLE sequels (key TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;

CREATE TABLE trusted_configs (
  project_id TEXT PRIMARY KEY REFERENCES projects (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  data TEXT NOT NULL, saved_at INTEGER NOT NULL
) STRICT;

CREATE TABLE checkpoints (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  id TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (task_id, id)
) STRICT;
CREATE TABLE review_marks (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  path TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (task_id, path)
) STRICT;
CREATE TABLE timeline (
  position INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  data TEXT NOT NULL
) STRICT;
CREATE INDEX timeline_by_task ON timeline (task_id, position);
CREATE TABLE process_trees (
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  marker TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (task_id, marker)
) STRICT;
CREATE TABLE workflows (
  id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL,
  task_id TEXT AS (data ->> 'taskId') STORED REFERENCES tasks (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  session_id TEXT AS (data ->> 'sessionId') STORED REFERENCES sessions (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED
) STRICT;
CREATE INDEX workflows_by_task ON workflows (task_id);
CREATE INDEX workflows_by_session ON workflows (session_id);

CREATE TABLE recipes (
  session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  data TEXT NOT NULL, saved_at INTEGER NOT NULL
) STRICT;
CREATE TABLE screens (
  session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  data TEXT NOT NULL, saved_at INTEGER NOT NULL
) STRICT;
CREATE TABLE turn_prompts (
  session_id TEXT PRIMARY KEY REFERENCES sessions (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  data TEXT NOT NULL, saved_at INTEGER NOT NULL
) STRICT;
CREATE TABLE prompts (
  session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  id TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (session_id, id)
) STRICT;
CREATE TABLE images (
  session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  prompt_id TEXT NOT NULL, data TEXT NOT NULL, saved_at INTEGER NOT NULL, PRIMARY KEY (session_id, prompt_id)
) STRICT;

-- A chat can speak before its session is stored, so these two cascade by a trigger.
CREATE TABLE conversations (session_id TEXT PRIMARY KEY, data TEXT NOT NULL, saved_at INTEGER NOT NULL) STRICT;
CREATE TRIGGER chats_go_with_their_session AFTER DELETE ON sessions BEGIN
  DELETE FROM conversations WHERE session_id = old.id;
  DELETE FROM chat_items WHERE session_id = old.id;
END;

DELETE FROM notes WHERE NOT json_valid(data);

INSERT OR IGNORE INTO projects (id, data, is_removed)
  SELECT data ->> '$.project.id', data -> '$.project', 1 FROM notes WHERE shelf = 'removed-projects';
INSERT OR IGNORE INTO tasks (id, data, is_removed)
  SELECT task.value ->> 'id', task.value, 1 FROM notes, json_each(notes.data, '$.tasks') AS task
  WHERE shelf = 'removed-projects';

INSERT INTO meta SELECT key, data, saved_at FROM notes WHERE shelf = 'meta';
INSERT INTO notices SELECT key, data, saved_at FROM notes WHERE shelf = 'notices' ORDER BY saved_at;
INSERT INTO client_state SELECT key, data, saved_at FROM notes WHERE shelf = 'client';
INSERT INTO devices SELECT key, data, saved_at FROM notes WHERE shelf = 'devices' ORDER BY saved_at;
INSERT INTO request_results SELECT key, data, saved_at FROM notes WHERE shelf = 'requests' ORDER BY saved_at;
INSERT INTO answers SELECT key, data, saved_at FROM notes WHERE shelf = 'answers' ORDER BY saved_at, rowid;
INSERT INTO debris SELECT key, data, saved_at FROM notes WHERE shelf = 'journal' ORDER BY saved_at;
INSERT INTO conversations SELECT key, data, saved_at FROM notes WHERE shelf = 'conversations';
INSERT INTO trusted_configs SELECT key, data, saved_at FROM notes
  WHERE shelf = 'trusted-configs' AND key IN (SELECT id FROM projects);
INSERT INTO recipes SELECT key, data, saved_at FROM notes WHERE shelf = 'recipes' AND key IN (SELECT id FROM sessions);
INSERT INTO screens SELECT key, data, saved_at FROM notes WHERE shelf = 'screens' AND key IN (SELECT id FROM sessions);
INSERT INTO process_trees SELECT data ->> 'taskId', key, data, saved_at FROM notes
  WHERE shelf = 'trees' AND data ->> 'taskId' IN (SELECT id FROM tasks);
INSERT INTO checkpoints SELECT tasks.id, key, notes.data, saved_at FROM tasks JOIN notes ON shelf = 'checkpoints ' || tasks.id;
INSERT INTO review_marks SELECT tasks.id, key, notes.data, saved_at FROM tasks JOIN notes ON shelf = 'review ' || tasks.id;
INSERT INTO images SELECT sessions.id, key, notes.data, saved_at FROM sessions JOIN notes ON shelf = 'images ' || sessions.id;
INSERT OR IGNORE INTO prompts SELECT sessions.id, notes.key, notes.data, saved_at
  FROM sessions, json_each(sessions.data, '$.queue') AS queued
  JOIN notes ON shelf = 'prompts' AND notes.key = queued.value ->> 'id';

UPDATE tasks SET data = json_set(data,
  '$.lifecycle', CASE
    WHEN data ->> 'archived' THEN json_object(
      'state', 'archived',
      'at', coalesce(data -> 'archivedAt', data -> 'createdAt') + 0,
      'dropped', json(coalesce(data -> 'dropped', '[]')))
    WHEN data ->> 'missing' THEN json_object('state', 'missing')
    ELSE json_object('state', 'active') END,
  '$.stage', 'idle', '$.reason', '', '$.stageSince', data ->> 'createdAt', '$.unread', json('false'));
UPDATE tasks SET data = json_set(data, '$.isInBase', json('true'))
  WHERE data ->> '$.landing.state' = 'landed' AND NOT coalesce(data ->> '$.changes.files', 0);
INSERT INTO timeline (task_id, data)
  SELECT id, json_object('at', data ->> 'createdAt', 'kind', 'created', 'text', 'Created.') FROM tasks;

UPDATE sessions SET data = json_set(data, '$.wish', iif(
  data ->> 'state' NOT IN ('exited', 'stopping') OR id IN (SELECT key FROM notes WHERE shelf = 'left-running'),
  'running', 'stopped'));
UPDATE sessions SET data = json_patch(data, json_object('trouble', json_object(
  'kind', iif(data ->> 'outcome' = 'failed', 'failed', 'cut-off'), 'detail', data ->> 'detail')))
  WHERE data ->> 'role' IS NULL AND data ->> 'state' IN ('idle', 'exited')
    AND ((data ->> 'outcome' = 'failed' AND data ->> 'provider' != 'shell') OR data ->> 'detail' LIKE 'Cut off%');
UPDATE sessions SET data = json_set(data, '$.queue', (
  SELECT json_group_array(json(iif(value ->> 'status' = 'queued', json_set(value,
    '$.status', 'paused', '$.isSetAside', json('true'), '$.waits', 'Paused, since the turn before it did not finish'), value)))
  FROM json_each(data, '$.queue')))
  WHERE data -> 'trouble' IS NOT NULL AND data -> 'queue' IS NOT NULL;
UPDATE sessions SET data = json_set(data, '$.expectsTurn', json('true'))
  WHERE data ->> 'state' IN ('starting', 'waiting', 'exited')
    AND id IN (SELECT session_id FROM recipes WHERE data ->> 'prompt' IS NOT NULL);
UPDATE recipes SET data = json_set(recipes.data, '$.guest', json_object(
  'provider', was.data ->> '$.guest.provider', 'name', was.data ->> '$.guest.name'))
  FROM notes AS was WHERE was.shelf = 'left-running' AND was.key = session_id AND NOT was.data ->> '$.guest.exited';
INSERT INTO workflows (id, data, saved_at)
  SELECT 'continue ' || id, json_patch('{}', json_object(
    'id', 'continue ' || id, 'kind', 'continue', 'taskId', (SELECT id FROM tasks WHERE id = sessions.data ->> 'taskId'),
    'sessionId', id, 'isPaused', json('false'), 'createdAt', data ->> 'since',
    'state', json_object('resetsAt', data ->> '$.limit.resetsAt', 'isDue', json('false')))), data ->> 'since'
  FROM sessions WHERE data ->> '$.limit.continues';

DROP TABLE notes;

-- The logged records lack the new fields. A gap in `seq` makes every client list them afresh.
INSERT INTO change_log SELECT max(seq) + 2, 'settings', '{"type":"settings.updated"}' FROM change_log HAVING count(*) > 0;
DELETE FROM change_log WHERE seq < (SELECT max(seq) FROM change_log)
