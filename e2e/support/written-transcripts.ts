// Conversations in each agent's stored form, for what the real CLIs cannot be made to write.
import { appendFileSync, utimesSync } from 'node:fs'
import type { World } from './world'

export const lines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('')
const timestamp = '2026-03-04T12:00:00.000Z'
let serial = 0

export const claude = {
  user: (content: unknown, cwd = '/work/api') => ({
    type: 'user',
    cwd,
    timestamp,
    uuid: `u${++serial}`,
    message: { role: 'user', content },
  }),
  assistant: (text: string, id = `m${++serial}`) => ({
    type: 'assistant',
    timestamp,
    uuid: `u${++serial}`,
    message: {
      id,
      model: 'opus',
      content: [{ type: 'text', text }],
      usage: { input_tokens: 10, cache_read_input_tokens: 5, output_tokens: 2 },
    },
  }),
}

const event = (payload: object) => ({ type: 'event_msg', timestamp, payload })
export const codex = {
  meta: (id: string, more = {}) => ({
    type: 'session_meta',
    timestamp,
    payload: { id, cwd: '/work/api', ...more },
  }),
  user: (text: string) =>
    event({ type: 'item_completed', item: { type: 'UserMessage', content: [{ type: 'text', text }] } }),
  assistant: (text: string) =>
    event({ type: 'item_completed', item: { type: 'AgentMessage', content: [{ type: 'Text', text }] } }),
  tokens: (total: number) =>
    event({
      type: 'token_count',
      info: {
        total_token_usage: { total_tokens: total },
        last_token_usage: { input_tokens: 10, output_tokens: 2 },
      },
    }),
}

export const gemini = {
  header: (sessionId: string) => ({ sessionId, startTime: timestamp, kind: 'main' }),
  user: (id: string, text: string) => ({ id, timestamp, type: 'user', content: [{ text }] }),
  assistant: (id: string, content: string) => ({
    id,
    timestamp,
    type: 'gemini',
    content,
    tokens: { input: 10, output: 2 },
  }),
}

export const pi = {
  header: (id: string) => ({ type: 'session', id, timestamp, cwd: '/work/api' }),
  message: (role: string, text: string) => ({
    type: 'message',
    id: `e${++serial}`,
    timestamp,
    message: { role, content: [{ type: 'text', text }] },
  }),
}

export const zot = {
  meta: (id: string, cwd = '/work/api') => ({
    type: 'meta',
    meta: { id, cwd, model: 'first', started: timestamp },
  }),
  message: (role: string, ...content: object[]) => ({
    type: 'message',
    message: { role, content, time: timestamp },
  }),
  usage: (calls: number) => ({
    type: 'usage',
    usage: { input_tokens: 10, output_tokens: 2, cost_usd: 0.5 },
    cumulative: { input_tokens: 10 * calls },
  }),
}

const ZOT_HOME =
  { darwin: 'Library/Application Support', win32: 'AppData/Local' }[process.platform as string] ??
  '.local/state'

export const PATHS = {
  claude: (id: string) => `home/.claude/projects/-work-api/${id}.jsonl`,
  codex: (id: string) => `home/.codex/sessions/2026/03/04/rollout-2026-03-04T12-00-00-${id}.jsonl`,
  gemini: (id: string) => `home/.gemini/tmp/api/chats/session-2026-03-04T12-00-${id.slice(0, 8)}.jsonl`,
  pi: (id: string) => `home/.pi/agent/sessions/--work-api--/2026-03-04T12-00-00-000Z_${id}.jsonl`,
  zot: (id: string) => `home/${ZOT_HOME}/zot/sessions/0123/20260304-120000-${id.slice(0, 8)}.jsonl`,
}

export function store(
  world: World,
  provider: keyof typeof PATHS,
  id: string,
  records: object[],
  secondsAgo = 0,
) {
  const path = world.write(PATHS[provider](id), lines(records))
  const time = new Date(Date.now() - secondsAgo * 1000)
  utimesSync(path, time, time)
  return {
    path,
    locator: { provider, id },
    append: (text: string | object[]) => appendFileSync(path, typeof text === 'string' ? text : lines(text)),
  }
}
