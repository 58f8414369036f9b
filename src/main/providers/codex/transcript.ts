import { join } from 'node:path'
import { quotePosix } from '@shared/text'
import { actionOf, diffOf, hunksOf, textOf } from '../actions'
import type { ChatEvent } from '../chat'
import { countOf, fieldsOf, listOf, stringOf, timeOf } from '../transcript'
import type { Json, LineFormat, RecordParser, Sink } from '../transcript'
import { errorText } from './error-text'
import { userHome } from '../user-home'

const BOOKKEEPING = ['token_usage_record', 'world_state', 'retained_context', 'inter_agent_communication']

function commandOf(command: unknown): string {
  const words = listOf(command).map((word) => stringOf(word) ?? '')
  return (
    stringOf(command) ??
    (/^-l?c$/.test(words[1] ?? '') && words.length === 3 ? (words[2] ?? '') : words.map(quotePosix).join(' '))
  )
}

/** A stored item has other names than one from the app-server. */
function itemEvent(item: Json): ChatEvent | undefined {
  const tool = {
    type: 'tool',
    id: stringOf(item.id) ?? '',
    status: item.status === 'declined' ? 'denied' : item.status === 'failed' ? 'failed' : 'done',
  } as const
  switch (item.type) {
    case 'UserMessage':
      return { type: 'user', text: textOf(item.content) }
    case 'AgentMessage':
    case 'Plan':
      return { type: 'text', kind: 'assistant', text: textOf(item.content ?? item.text) }
    case 'Reasoning':
      return {
        type: 'text',
        kind: 'reasoning',
        text: listOf(item.summary_text)
          .flatMap((part) => stringOf(part) ?? [])
          .join('\n\n'),
      }
    case 'CommandExecution':
      return {
        ...tool,
        title: 'Run a command',
        command: commandOf(item.command),
        output: stringOf(item.aggregated_output),
      }
    case 'FileChange': {
      const diffs = Object.entries(fieldsOf(item.changes)).map(([path, change]) => {
        const { type, content, unified_diff: patch } = fieldsOf(change)
        if (typeof patch === 'string') return { path, patch: hunksOf(patch) }
        return type === 'delete' ? diffOf(path, textOf(content), '') : diffOf(path, '', textOf(content))
      })
      return { ...tool, title: `Edit ${diffs.map(({ path }) => path).join(', ')}`, diffs }
    }
    case 'McpToolCall':
      return {
        ...tool,
        ...actionOf(`${stringOf(item.server)}__${stringOf(item.tool)}`, item.arguments),
        output: textOf(fieldsOf(item.result).content),
      }
    case 'CollabAgentToolCall':
      return { ...tool, title: `Subagent: ${stringOf(item.tool)}`, input: stringOf(item.prompt) }
    case 'WebSearch':
      return { ...tool, title: `Search the web for ${stringOf(item.query)}` }
    default:
      return undefined
  }
}

/** Older releases store no items, only events and what went to the model. */
function olderEvent(payload: Json): ChatEvent | undefined {
  const id = stringOf(payload.call_id) ?? ''
  switch (payload.type) {
    case 'user_message':
      return { type: 'user', text: textOf(payload.message) }
    case 'agent_message':
      return { type: 'text', kind: 'assistant', text: textOf(payload.message) }
    case 'function_call':
    case 'custom_tool_call':
      return {
        type: 'tool',
        id,
        title: stringOf(payload.name) ?? 'Tool',
        input: stringOf(payload.arguments ?? payload.input),
      }
    case 'function_call_output':
    case 'custom_tool_call_output':
      return { type: 'tool', id, status: 'done', output: textOf(payload.output) }
    default:
      return undefined
  }
}

function parser(sink: Sink, memory: Json): RecordParser {
  function readMeta({ id, cwd, source, parent_thread_id: parent, history_base: base }: Json): void {
    // An older fork repeats the header of its source.
    if (memory.id) return
    memory.id = id
    const { thread_id: baseId, end_byte_offset: endOffset } = fieldsOf(base)
    sink.about({
      id: stringOf(id),
      cwd: stringOf(cwd),
      parentId: fieldsOf(source).subagent ? (stringOf(parent) ?? '') : undefined,
      base: typeof baseId === 'string' ? { id: baseId, endOffset: countOf(endOffset) } : undefined,
    })
  }

  function readTokens({ info, rate_limits: limits }: Json, at: number): void {
    for (const window of [fieldsOf(limits).primary, fieldsOf(limits).secondary].filter(Boolean).map(fieldsOf))
      sink.limit({
        at,
        windowMinutes: countOf(window.window_minutes),
        usedPercent: countOf(window.used_percent),
        resetsAt: countOf(window.resets_at) * 1000 || undefined,
      })
    const { total_token_usage: totals, last_token_usage: call } = fieldsOf(info)
    const total = countOf(fieldsOf(totals).total_tokens)
    // An unchanged total is no new call: Codex repeats it with each rate-limit update, and a fork inherits
    // its source's.
    if (total === memory.total || !total) return
    memory.total = total
    const { input_tokens: input, cached_input_tokens: cached, output_tokens: output } = fieldsOf(call)
    const key = `${stringOf(memory.turn ?? memory.id)} ${total}`
    sink.spend({
      key,
      at,
      model: stringOf(memory.model) ?? '',
      input: countOf(input),
      cached: countOf(cached),
      output: countOf(output),
    })
  }

  function eventOf(payload: Json, at: number): ChatEvent | undefined {
    if (payload.type === 'item_completed') return itemEvent(fieldsOf(payload.item))
    if (payload.type === 'task_started') memory.turn = payload.turn_id
    if (payload.type === 'token_count') readTokens(payload, at)
    if (payload.type === 'user_message') memory.isOlder = true
    const failure = payload.type === 'task_complete' && stringOf(fieldsOf(payload.error).message)
    return failure ? { type: 'notice', text: errorText(failure), isError: true } : olderEvent(payload)
  }

  return {
    read({ type, timestamp, payload: raw }) {
      const [payload, at] = [fieldsOf(raw), timeOf(timestamp)]
      let event: ChatEvent | undefined
      if (type === 'event_msg') event = eventOf(payload, at ?? 0)
      else if (type === 'response_item')
        event = memory.isOlder && payload.call_id ? olderEvent(payload) : undefined
      else if (type === 'session_meta') readMeta(payload)
      else if (type === 'turn_context') memory.model = payload.model
      else if (type === 'compacted') event = { type: 'notice', text: 'The conversation was compacted.' }
      else return BOOKKEEPING.includes(stringOf(type) ?? '')
      if (event) sink.say(event, at)
      return true
    },
  }
}

export const codexTranscripts: LineFormat = {
  kind: 'lines',
  home: (env) => env.CODEX_HOME || join(userHome(env), '.codex'),
  envFor: (home) => ({ CODEX_HOME: home }),
  forks: ['terminal', 'chat'],
  roots: ['sessions', 'archived_sessions'],
  depth: 3,
  identify(path) {
    const id = /(?:^|\/)rollout-(?:[\d-]{10}T[\d-]{8}-)?([^/]+)\.jsonl(?:\.zst)?$/.exec(path)?.[1]
    return id ? { idStart: id } : undefined
  },
  parser,
  hasBases: ({ total, model }) => ({ total, model }),
  titles: {
    file: 'session_index.jsonl',
    read: (record) => [stringOf(record.id) ?? '', stringOf(record.thread_name) ?? ''],
  },
}
