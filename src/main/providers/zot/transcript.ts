import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import type { Environment } from '../../processes/environment'
import { isFolder } from '../../store/files'
import { actionOf, textOf } from '../actions'
import type { ChatEvent } from '../chat'
import { countOf, fieldsOf, listOf, stringOf, timeOf } from '../transcript'
import type { Json, LineFormat, RecordParser, Sink } from '../transcript'
import { userHome } from '../user-home'

export function zotHome(env: Environment, platform = process.platform): string {
  const home = userHome(env)
  if (env.ZOT_HOME) return env.ZOT_HOME
  // Outside Linux, only newer releases heed this variable.
  if (env.XDG_STATE_HOME && isFolder(join(env.XDG_STATE_HOME, 'zot'))) return join(env.XDG_STATE_HOME, 'zot')
  if (platform === 'win32') return join(env.LOCALAPPDATA || join(home, 'AppData', 'Local'), 'zot')
  if (platform === 'darwin') return join(home, 'Library', 'Application Support', 'zot')
  return join(env.XDG_STATE_HOME || join(home, '.local', 'state'), 'zot')
}

export function fileOf(id: string, env: Environment): string | undefined {
  const root = join(zotHome(env), 'sessions')
  const name =
    isFolder(root) &&
    readdirSync(root, { recursive: true, encoding: 'utf8' }).find((path) =>
      path.endsWith(`-${id.slice(0, 8)}.jsonl`),
    )
  return name ? join(root, name) : undefined
}

/** On disk a block has no type, and is known by its fields. */
function blockEvent(
  role: unknown,
  { text, id, name, arguments: input, call_id: callId, content, is_error: isError }: Json,
): ChatEvent {
  if (typeof callId === 'string')
    return { type: 'tool', id: callId, output: textOf(content), status: isError ? 'failed' : 'done' }
  if (typeof name === 'string') return { type: 'tool', id: stringOf(id) ?? '', ...actionOf(name, input) }
  return role === 'user'
    ? { type: 'user', text: textOf(text) }
    : { type: 'text', kind: 'assistant', text: textOf(text) }
}

function parser(sink: Sink, memory: Json): RecordParser {
  function readMessage({ role, content, time }: Json): void {
    memory.at = timeOf(time) ?? memory.at
    for (const block of listOf(content)) sink.say(blockEvent(role, fieldsOf(block)), timeOf(time))
  }

  function readUsage({ usage, cumulative }: Json): void {
    const count = (from: unknown, name: string): number =>
      countOf(fieldsOf(from)[name] ?? fieldsOf(from)[`${name}_tokens`])
    const cached = count(usage, 'cache_read')
    const tokens = {
      input: count(usage, 'input') + count(usage, 'cache_write') + cached,
      cached,
      output: count(usage, 'output'),
    }
    const key = `${stringOf(memory.id)} ${JSON.stringify(cumulative ?? memory.at)}`
    sink.spend({
      key,
      at: countOf(memory.at),
      model: stringOf(memory.model) ?? '',
      ...tokens,
      costUsd: count(usage, 'cost_usd'),
    })
  }

  return {
    read(record) {
      if (record.type === 'message') readMessage(fieldsOf(record.message))
      else if (record.type === 'usage') readUsage(record)
      else if (record.type === 'rename') sink.about({ ownTitle: stringOf(record.title) })
      else if (record.type === 'meta') {
        const { id, cwd, model, title, started } = fieldsOf(record.meta)
        Object.assign(memory, { id, model, at: memory.at ?? timeOf(started) })
        sink.about({ id: stringOf(id), cwd: stringOf(cwd), title: stringOf(title) })
      } else if (record.type === 'compaction') {
        sink.restart()
        listOf(record.messages).map(fieldsOf).forEach(readMessage)
      } else return false
      return true
    },
  }
}

export const zotTranscripts: LineFormat = {
  kind: 'lines',
  home: (env) => zotHome(env),
  envFor: (home) => ({ ZOT_HOME: home }),
  roots: ['sessions'],
  depth: 1,
  identify(path) {
    const idStart = /-([^/-]+)\.jsonl$/.exec(path)?.[1]
    return idStart ? { idStart } : undefined
  },
  parser,
}
