import type { ChatItem } from '@shared/chat'
import type { MessagePage, TranscriptMessage } from '@shared/transcripts'

type Tool = Extract<ChatItem, { kind: 'tool' }>
type Placed = Pick<ChatItem, 'id' | 'position' | 'at'>

function plainItem({ role, text, steps = [], isError }: TranscriptMessage, placed: Placed): ChatItem {
  if (role === 'plan') return { ...placed, kind: 'plan', steps }
  if (role === 'user' || role === 'assistant' || role === 'reasoning') return { ...placed, kind: role, text }
  return { ...placed, kind: 'notice', text, isError }
}

/** Messages as chat items, each tool with its result. `itemIds` has the item of each message. */
export function foldMessages(
  { messages, from }: MessagePage,
  isAtWork: boolean,
): { items: ChatItem[]; itemIds: string[] } {
  const items: ChatItem[] = []
  const unanswered = new Map<string | undefined, Tool>()
  const turnStart = from + messages.findLastIndex(({ role }) => role === 'user')

  const itemIds = messages.map((message, offset) => {
    const { role, text, callId, command, input, diffs, isError, isDenied, at = 0 } = message
    const placed = { id: String(from + offset), position: from + offset, at }
    if (role !== 'tool_call' && role !== 'tool') {
      items.push(plainItem(message, placed))
      return placed.id
    }
    let tool = unanswered.get(callId)
    if (!tool) {
      // A result keeps this title only while its call is on an earlier page.
      const status = isAtWork && placed.position > turnStart ? 'running' : 'stopped'
      tool = { ...placed, kind: 'tool', title: 'Tool result', status }
      items.push(tool)
    }
    if (role === 'tool_call')
      unanswered.set(callId, Object.assign(tool, { title: text, command, input, diffs }))
    else {
      tool.output = text
      tool.diffs = diffs ?? tool.diffs
      tool.status = isDenied ? 'denied' : isError ? 'failed' : 'done'
      unanswered.delete(callId)
    }
    return tool.id
  })
  return { items, itemIds }
}
