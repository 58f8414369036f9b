import type { ChatItem } from '@shared/chat'

function textOf(item: ChatItem): string | undefined {
  switch (item.kind) {
    case 'user':
      return `${item.text.replace(/^/gm, '> ')}${item.status === 'not-sent' ? '\n(not sent)' : ''}`
    case 'assistant':
      return item.text.trim()
    case 'tool':
      return [`[${item.status}] ${item.command ?? item.title}`, item.output?.trim()]
        .filter(Boolean)
        .join('\n')
    case 'plan':
      return item.steps.map(({ text, status }) => `- [${status === 'done' ? 'x' : ' '}] ${text}`).join('\n')
    case 'notice':
      return `(${item.text})`
    case 'reasoning':
      return undefined
  }
}

/** The latest turn, and `earlierLines` more, as text that cannot drive a terminal. */
export function conversationText(items: ChatItem[], earlierLines: number): string {
  const join = (some: ChatItem[]): string => some.flatMap((item) => textOf(item) ?? []).join('\n\n')
  const start = Math.max(
    0,
    items.findLastIndex(({ kind }) => kind === 'user'),
  )
  const earlier =
    earlierLines > 0 ? join(items.slice(0, start)).split('\n').slice(-earlierLines).join('\n') : ''
  return [earlier, join(items.slice(start))]
    .filter(Boolean)
    .join('\n\n')
    .replace(/[^\P{Cc}\n\t]/gu, '')
}
