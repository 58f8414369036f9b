import type { ChatItem } from '@shared/chat'
import type { Notifications } from '@shared/contract'
import type { Unsubscribe } from '@shared/emitter'
import { MiB } from '@shared/limits'
import type { Conversation } from '../../sessions/chat/conversation'

const FRAME_MS = 40
const MOST_PENDING = 1000
const MESSAGE_LENGTH = 1 * MiB

interface Client {
  notify<Name extends keyof Notifications>(method: Name, params: Notifications[Name]): void
  readonly isCongested: boolean
}

/** Sends a client the latest of each item that changes. One that falls far behind starts again from the last page. */
export function viewChat(id: string, conversation: Conversation, client: Client): Unsubscribe {
  const pending = new Map<number, ChatItem>()
  let mustReset = false
  let frame: NodeJS.Timeout | undefined
  const sendSoon = (): void => void (frame ??= setTimeout(send, FRAME_MS))

  function send(): void {
    frame = undefined
    if (client.isCongested) return sendSoon()
    if (mustReset) {
      mustReset = false
      return client.notify('chat.reset', { id, ...conversation.page() })
    }
    const items: ChatItem[] = []
    let length = 0
    for (const [position, item] of pending) {
      if (length > MESSAGE_LENGTH) break
      items.push(item)
      length += JSON.stringify(item).length
      pending.delete(position)
    }
    client.notify('chat.items', { id, items })
    if (pending.size > 0) sendSoon()
  }

  function reset(): void {
    mustReset = true
    pending.clear()
    sendSoon()
  }

  const subscriptions = [
    conversation.changed.on((item) => {
      if (mustReset || pending.set(item.position, item).size > MOST_PENDING) reset()
      sendSoon()
    }),
    conversation.reset.on(reset),
    conversation.optionsChanged.on(() => client.notify('chat.optionsChanged', { id })),
  ]
  return () => {
    clearTimeout(frame)
    for (const unsubscribe of subscriptions) unsubscribe()
  }
}
