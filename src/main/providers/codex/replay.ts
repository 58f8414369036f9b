import { z } from 'zod'
import { maybe, maybeText, textOf } from '../actions'
import type { Branching, ChatEvent, Emit, StoredMessage } from '../chat'
import type { CodexCall } from './client'
import { errorSchema } from './error-text'
import { itemEvents, itemSchema } from './items'

const turnSchema = z.object({
  id: z.string(),
  items: z.array(itemSchema),
  error: maybe(errorSchema),
})
const pageSchema = z.object({ data: z.array(turnSchema), nextCursor: maybeText })
const forkSchema = z.object({ thread: z.object({ id: z.string() }) })

/** The message that begins a turn is known by that turn's id, and any other by its place in the turn. */
export const anchorOf = (turnId: string, index: number): string =>
  index === 0 ? turnId : `${turnId} ${index}`

async function* turnsOf(call: CodexCall, threadId: string): AsyncIterable<z.infer<typeof turnSchema>> {
  let cursor: string | undefined
  do {
    const page = pageSchema.parse(
      await call('thread/turns/list', { threadId, cursor, itemsView: 'full', sortDirection: 'asc' }),
    )
    yield* page.data
    cursor = page.nextCursor
  } while (cursor)
}

function eventsOf({ id, items, error }: z.infer<typeof turnSchema>): ChatEvent[] {
  let messages = 0
  const events = items.flatMap((item): ChatEvent[] =>
    item.type === 'userMessage'
      ? [{ type: 'user', text: textOf(item.content), anchor: anchorOf(id, messages++) }]
      : itemEvents(item, true),
  )
  return error ? [...events, { type: 'notice', text: error.message, isError: true }] : events
}

export async function replayThread(call: CodexCall, threadId: string, replay: Emit): Promise<void> {
  for await (const turn of turnsOf(call, threadId)) eventsOf(turn).forEach(replay)
}

/** `stored` gives the thread once it has had a turn. */
export function codexBranching(
  call: CodexCall,
  stored: () => string | undefined,
  settings: object,
): Branching {
  async function messages(): Promise<StoredMessage[]> {
    const threadId = stored()
    const found: StoredMessage[] = []
    for await (const turn of threadId ? turnsOf(call, threadId) : []) {
      const said = eventsOf(turn).flatMap((event) =>
        event.type === 'user' ? { anchor: event.anchor ?? '', text: event.text } : [],
      )
      // A compaction has no message.
      found.push(...(said.length > 0 ? said : [{ anchor: turn.id, text: turn.id }]))
    }
    return found
  }
  return {
    messages,
    refusal: (anchor) =>
      anchor.includes(' ')
        ? 'That message joined a running turn, and Codex can only go back to where a turn began.'
        : undefined,
    async branchBefore(beforeTurnId) {
      if ((await messages())[0]?.anchor === beforeTurnId) return undefined
      const forked = await call('thread/fork', {
        ...settings,
        threadId: stored(),
        beforeTurnId,
        excludeTurns: true,
      })
      return forkSchema.parse(forked).thread.id
    },
  }
}
