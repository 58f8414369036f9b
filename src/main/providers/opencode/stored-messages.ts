import { actionOf, textOf } from '../actions'
import type { ChatEvent } from '../chat'
import { countOf, fieldsOf, stringOf } from '../transcript'
import type { Json, Sink } from '../transcript'

function partEvents(part: Json, isUser: boolean, isMessageOver: boolean): ChatEvent[] {
  const text = textOf(part.text)
  if (part.type === 'text' || part.type === 'reasoning') {
    if (isUser) return part.synthetic ? [] : [{ type: 'user', text }]
    // Text is stored as it streams, and a message once sent must not change.
    const isWhole = isMessageOver || fieldsOf(part.time).end
    return isWhole ? [{ type: 'text', kind: part.type === 'text' ? 'assistant' : 'reasoning', text }] : []
  }
  const { status, input, output, content, error } = fieldsOf(part.state)
  if (part.type !== 'tool' || status === 'pending' || status === 'streaming') return []
  const id = stringOf(part.callID ?? part.id) ?? ''
  const result = textOf(output ?? content ?? fieldsOf(error).message ?? error)
  return [
    { type: 'tool', id, ...actionOf(stringOf(part.tool ?? part.name) ?? 'Tool', input) },
    ...(status === 'running'
      ? []
      : [{ type: 'tool', id, output: result, status: status === 'error' ? 'failed' : 'done' } as const]),
  ]
}

/** Emits one stored message of either major version. */
export function sayMessage(sink: Sink, role: unknown, message: Json, parts: Json[]): void {
  if (role !== 'user' && role !== 'assistant') return
  const { created, completed } = fieldsOf(message.time)
  const at = countOf(created)
  // Version 1 can store a tool call before it has filled in the text above it.
  const unfilled =
    completed || role === 'user'
      ? -1
      : parts.findIndex(({ type, text, time }) => type === 'text' && !text && !fieldsOf(time).end)
  parts.slice(0, unfilled < 0 ? undefined : unfilled).forEach((part, index) => {
    for (const event of partEvents(part, role === 'user', Boolean(completed) || index < parts.length - 1))
      sink.say(event, at)
  })
  const error = fieldsOf(message.error)
  const failure = stringOf(error.message ?? fieldsOf(error.data).message)
  if (failure) sink.say({ type: 'notice', text: failure, isError: true }, at)
  if (!message.tokens || !completed) return

  const { input, output, reasoning, cache } = fieldsOf(message.tokens)
  const cached = countOf(fieldsOf(cache).read)
  const model = stringOf(message.modelID ?? fieldsOf(message.model).id) ?? ''
  const tokens = {
    input: countOf(input) + countOf(fieldsOf(cache).write) + cached,
    cached,
    output: countOf(output) + countOf(reasoning),
  }
  // A fork gives its copies new ids, and keeps their times.
  sink.spend({
    key: `${at} ${countOf(completed)} ${model}`,
    at,
    model,
    ...tokens,
    costUsd: countOf(message.cost),
  })
}
