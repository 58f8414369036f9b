import type { SessionUpdate } from '@agentclientprotocol/sdk'
import type { ChatEvent } from '../chat'

/** What an agent says of its earlier turns while it loads them. */
export class Replay {
  readonly events: ChatEvent[] = []
  private lastMessageId: string | null | undefined

  constructor(private readonly noise: RegExp | undefined) {}

  add(event: ChatEvent, update: SessionUpdate): void {
    if ('text' in event && this.noise?.test(event.text)) return
    const messageId = update.sessionUpdate === 'user_message_chunk' ? update.messageId : undefined
    const last = this.events.at(-1)
    // Without ids, two parts of one message cannot be told from two messages.
    if (event.type === 'user' && last?.type === 'user' && messageId && messageId === this.lastMessageId)
      last.text += event.text
    else this.events.push(event)
    this.lastMessageId = messageId
  }
}
