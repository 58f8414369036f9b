import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { pathToFileURL } from 'node:url'
import { z } from 'zod'
import type { RuntimeState } from '@shared/transcripts'
import { readJson } from '../../store/files'
import { countOf, fieldsOf, listOf, stringOf } from '../transcript'
import type { DatabaseFormat, Json, Sink } from '../transcript'
import { userHome } from '../user-home'
import { getJson } from './http'
import { sayMessage } from './stored-messages'

const SERVICE_PATIENCE_MS = 2000

/** Without a write-ahead log nobody has the database open, and it is read as immutable so that no log is created. */
function reading<Value>(
  file: string,
  read: (database: DatabaseSync, has: (table: string) => boolean) => Value,
): Value {
  const url = pathToFileURL(file)
  if (!existsSync(`${file}-wal`)) url.search = 'immutable=1'
  // Not imported, since the command loads the providers on a Node that has no SQLite.
  const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(url, {
    readOnly: true,
    timeout: 1000,
  })
  try {
    database.exec('BEGIN')
    const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all()
    return read(database, (table) => tables.some(({ name }) => name === table))
  } finally {
    database.close()
  }
}

const SESSION_TABLES = { session_v2: 'session_message', session: 'message' }

function list(file: string): ReturnType<DatabaseFormat['list']> {
  return reading(file, (database, has) =>
    Object.entries(SESSION_TABLES).flatMap(([sessions, messages]) => {
      if (!has(sessions)) return []
      // A session's own time stands still during a turn. Only its last message is looked at, since there may be gigabytes.
      const last = `SELECT time_updated FROM ${messages} WHERE session_id = own.id ORDER BY time_created DESC LIMIT 1`
      const rows = database
        .prepare(
          `SELECT id, parent_id, directory, title, time_updated, (${last}) AS said FROM ${sessions} AS own`,
        )
        .all()
      return rows
        .filter(({ said }) => said)
        .map((row) => ({
          id: String(row.id),
          parentId: stringOf(row.parent_id),
          cwd: stringOf(row.directory),
          title: /^New session - \d/.test(String(row.title)) ? undefined : stringOf(row.title),
          updatedAt: Math.max(countOf(row.time_updated), countOf(row.said)),
        }))
    }),
  )
}

interface Row {
  id: string
  /** A part's message, or a version 2 message's type. */
  link: unknown
  data?: Json
}

/** One session's rows of a table. Rows are updated in place, so only those with a new time are read again. */
function tableReader(
  table: string,
  link: string,
  order: string,
  id: string,
): (database: DatabaseSync) => Row[] {
  let known = new Map<string, Row & { stamp: unknown }>()
  return (database) => {
    const select = database.prepare(`SELECT data FROM ${table} WHERE id = ?`)
    const stamps = database
      .prepare(
        `SELECT id, ${link} AS link, time_updated || ' ' || octet_length(data) AS stamp FROM ${table} WHERE session_id = ? ORDER BY ${order}`,
      )
      .all(id)
    known = new Map(
      stamps.map((row) => {
        const before = known.get(String(row.id))
        const fresh = (): Row & { stamp: unknown } => ({
          id: String(row.id),
          link: row.link,
          stamp: row.stamp,
          data: parsed(select.get(String(row.id))?.data),
        })
        return [String(row.id), before && before.stamp === row.stamp ? before : fresh()]
      }),
    )
    return [...known.values()]
  }
}

function parsed(text: unknown): Json | undefined {
  try {
    return fieldsOf(JSON.parse(String(text)))
  } catch {
    return undefined
  }
}

function reader(file: string, id: string): (sink: Sink) => number {
  const newer = tableReader('session_message', 'type', 'seq', id)
  const messages = tableReader('message', 'NULL', 'time_created, id', id)
  const parts = tableReader('part', 'message_id', 'id', id)
  return (sink) =>
    reading(file, (database, has) => {
      const isNewer = has('session_v2') && database.prepare('SELECT 1 FROM session_v2 WHERE id = ?').get(id)
      const [own, ownParts] =
        isNewer || !has('message') ? [newer(database), []] : [messages(database), parts(database)]
      const byMessage = Map.groupBy(ownParts, ({ link }) => link)
      sink.restart()
      for (const { id: messageId, link, data = {} } of own) {
        const inline =
          link === 'user' ? [{ type: 'text', text: data.text }] : listOf(data.content).map(fieldsOf)
        sayMessage(
          sink,
          link ?? data.role,
          data,
          link ? inline : (byMessage.get(messageId) ?? []).map((part): Json => part.data ?? {}),
        )
      }
      return [...own, ...ownParts].filter(({ data }) => !data).length
    })
}

const serviceSchema = z.object({
  url: z.string().regex(/^http:\/\/(127\.0\.0\.1|localhost|\[::1\]):\d+\/?$/),
  pid: z.int(),
  password: z.string(),
})

/**
 * Asks version 2's shared service for its sessions' states, after checking that the process at its address
 * is the one that its file names.
 */
async function readService(
  folder: string,
  isAlive: (pid: number) => Promise<unknown>,
): Promise<{ id: string; state: RuntimeState }[] | undefined> {
  const service = serviceSchema.safeParse(readJson(join(folder, 'service.json'))).data
  if (!service || !(await isAlive(service.pid))) return undefined
  const server = {
    url: service.url.replace(/\/$/, ''),
    password: service.password,
    signal: AbortSignal.timeout(SERVICE_PATIENCE_MS),
  }
  if ((await getJson(server, '/api/info', z.object({ pid: z.number() }))).pid !== service.pid)
    return undefined
  const active = await getJson(
    server,
    '/api/session/active',
    z.object({ data: z.record(z.string(), z.unknown()) }),
  )
  return Promise.all(
    Object.keys(active.data).map(async (id) => {
      const asked = await Promise.all(
        ['permission', 'form'].map((kind) =>
          getJson(
            server,
            `/api/session/${encodeURIComponent(id)}/${kind}`,
            z.object({ data: z.array(z.unknown()) }),
          ).catch(() => undefined),
        ),
      )
      return { id, state: asked.some((pending) => pending?.data.length) ? 'waiting' : 'busy' }
    }),
  )
}

export const openCodeTranscripts: DatabaseFormat = {
  kind: 'database',
  home: (env) => join(env.XDG_DATA_HOME || join(userHome(env), '.local', 'share'), 'opencode'),
  envFor: (home) => ({ XDG_DATA_HOME: dirname(home) }),
  rewrites: true,
  forks: ['terminal'],
  file: (home) => join(home, 'opencode.db'),
  list,
  reader,
  receipts: {
    folder: (_, env) => join(env.XDG_STATE_HOME || join(userHome(env), '.local', 'state'), 'opencode'),
    async read(folder, system) {
      const held = await readService(folder, (pid) => system.find(pid)).catch(() => [])
      return { held: held ?? [], isHolding: held !== undefined }
    },
  },
}
