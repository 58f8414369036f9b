import { z } from 'zod'
import { maybe, maybeText, textOf } from '../actions'
import type { Emit } from '../chat'
import type { CodexCall } from './client'
import { itemEvents, itemSchema } from './items'

const pageSchema = z.object({
  data: z.array(z.object({ items: z.array(itemSchema), error: maybe(z.object({ message: z.string() })) })),
  nextCursor: maybeText,
})

export async function replayThread(call: CodexCall, threadId: string, replay: Emit): Promise<void> {
  let cursor: string | undefined
  do {
    const page = pageSchema.parse(
      await call('thread/turns/list', { threadId, cursor, itemsView: 'full', sortDirection: 'asc' }),
    )
    for (const { items, error } of page.data) {
      for (const item of items)
        if (item.type === 'userMessage') replay({ type: 'user', text: textOf(item.content) })
        else itemEvents(item, true).forEach(replay)
      if (error) replay({ type: 'notice', text: error.message, isError: true })
    }
    cursor = page.nextCursor
  } while (cursor)
}
