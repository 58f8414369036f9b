import { z } from 'zod'
import { actionOf, maybe, maybeText, textOf } from '../actions'
import type { ChatEvent } from '../chat'

const blockSchema = z.object({
  type: z.string(),
  id: maybeText,
  name: maybeText,
  arguments: z.unknown().optional(),
  text: maybeText,
  thinking: maybeText,
})

export const messageSchema = z.object({
  role: z.string(),
  content: z.unknown().optional(),
  stopReason: maybeText,
  errorMessage: maybeText,
  toolCallId: maybeText,
  isError: maybe(z.boolean()),
})

/** Translates a whole message, as pi stores it. */
export function storedEvents({
  role,
  content,
  toolCallId = '',
  isError,
}: z.infer<typeof messageSchema>): ChatEvent[] {
  if (role === 'user') return [{ type: 'user', text: textOf(content) }]
  if (role === 'toolResult')
    return [{ type: 'tool', id: toolCallId, output: textOf(content), status: isError ? 'failed' : 'done' }]
  const blocks = role === 'assistant' ? (z.array(blockSchema).safeParse(content).data ?? []) : []
  return blocks.flatMap(({ type, id = '', name = 'Tool', arguments: input, text, thinking }): ChatEvent[] => {
    if (type === 'toolCall') return [{ type: 'tool', id, ...actionOf(name, input) }]
    return [{ type: 'text', kind: text ? 'assistant' : 'reasoning', text: text ?? thinking ?? '' }]
  })
}
