import { readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { actionOf, textOf } from '../actions'
import type { ChatEvent } from '../chat'
import { countOf, fieldsOf, listOf, stringOf, timeOf } from '../transcript'
import type { Json, LineFormat, RecordParser, Sink } from '../transcript'
import { configFolder } from './chats'

function folderOf(path: string): string | undefined {
  try {
    return readFileSync(
      join(path.replace(/[\\/]chats[\\/](?!.*[\\/]chats[\\/]).*$/, ''), '.project_root'),
      'utf8',
    ).trim()
  } catch {
    return undefined
  }
}

function toolEvents(call: Json): ChatEvent[] {
  const id = stringOf(call.id) ?? ''
  const { output, error } = fieldsOf(fieldsOf(fieldsOf(listOf(call.result)[0]).functionResponse).response)
  const text = (stringOf(output ?? error) ?? '').replace(/<\/?untrusted_context>\n?/g, '')
  const isOver = ['success', 'error', 'cancelled'].includes(stringOf(call.status) ?? '')
  return [
    { type: 'tool', id, ...actionOf(stringOf(call.name) ?? 'Tool', call.args) },
    ...(isOver
      ? [{ type: 'tool', id, output: text, status: call.status === 'success' ? 'done' : 'failed' } as const]
      : []),
  ]
}

function eventsOf({ type, content, thoughts, toolCalls }: Json): ChatEvent[] {
  const text = textOf(content)
  // The results of tools are also stored as the user's messages, with no text.
  if (type === 'user') return text.startsWith('<session_context>') ? [] : [{ type: 'user', text }]
  if (type !== 'gemini') return [{ type: 'notice', text, isError: type === 'error' }]
  return [
    {
      type: 'text',
      kind: 'reasoning',
      text: listOf(thoughts)
        .map((thought) => textOf(fieldsOf(thought).description))
        .join('\n\n'),
    },
    { type: 'text', kind: 'assistant', text },
    ...listOf(toolCalls).map(fieldsOf).flatMap(toolEvents),
  ]
}

/** The file is a log of operations on a list of messages. */
function parser(sink: Sink, _memory: Json, path: string): RecordParser {
  let messages = new Map<unknown, Json>()
  let hasChanged = false

  function put(message: Json): void {
    const { id, tokens, timestamp, model } = message
    messages.set(id, message)
    hasChanged = true
    if (!tokens) return
    const { input, cached, output, thoughts } = fieldsOf(tokens)
    const spent = {
      input: countOf(input),
      cached: countOf(cached),
      output: countOf(output) + countOf(thoughts),
    }
    sink.spend({
      key: stringOf(id) ?? '',
      at: timeOf(timestamp) ?? 0,
      model: stringOf(model) ?? '',
      ...spent,
    })
  }

  function keepOnly(ids: unknown[]): void {
    messages = new Map(
      ids.flatMap((id) => (messages.has(id) ? [[id, fieldsOf(messages.get(id))] as const] : [])),
    )
    hasChanged = true
  }

  function patch({ updates, removeIds, orderIds }: Json): void {
    for (const update of listOf(updates).map(fieldsOf))
      if (messages.has(update.id)) put({ ...messages.get(update.id), ...update })
    const removed = new Set(listOf(removeIds))
    keepOnly([...new Set([...listOf(orderIds), ...messages.keys()])].filter((id) => !removed.has(id)))
  }

  function set({ summary, messages: all }: Json): void {
    sink.about({ title: stringOf(summary) })
    if (!all) return
    keepOnly([])
    listOf(all).map(fieldsOf).forEach(put)
  }

  return {
    read(record) {
      if (record.$set) set(fieldsOf(record.$set))
      else if (record.$patch) patch(fieldsOf(record.$patch))
      else if (record.$rewindTo)
        keepOnly([...messages.keys()].slice(0, Math.max(0, [...messages.keys()].indexOf(record.$rewindTo))))
      else if (record.id && record.type) put(record)
      else if (record.sessionId) sink.about({ id: stringOf(record.sessionId), cwd: folderOf(path) })
      else return false
      return true
    },
    flush() {
      if (!hasChanged) return
      hasChanged = false
      sink.restart()
      for (const message of messages.values())
        for (const event of eventsOf(message)) sink.say(event, timeOf(message.timestamp))
    },
  }
}

export const geminiTranscripts: LineFormat = {
  kind: 'lines',
  home: (env) => configFolder(env),
  envFor: (home) => ({ GEMINI_CLI_HOME: dirname(home) }),
  rewrites: true,
  roots: ['tmp'],
  depth: 3,
  identify(path) {
    const [, parentId, idStart] = /^[^/]+\/chats\/(?:([^/]+)\/)?(?:[^/]*-)?([^/-]+)\.jsonl$/.exec(path) ?? []
    return idStart ? { idStart, parentId } : undefined
  },
  parser,
}
