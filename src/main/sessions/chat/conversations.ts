import type { Image } from '@shared/chat'
import type { Shelf } from '../../store/shelf'
import type { Store } from '../../store/store'
import { Conversation } from './conversation'
import type { ConversationNotes } from './conversation'

/** Every chat session's conversation, and the images of its prompts. */
export class Conversations {
  private readonly loaded = new Map<string, Conversation>()
  private readonly notes: Shelf<ConversationNotes>

  constructor(
    private readonly store: Store,
    private readonly log: (line: string) => void,
  ) {
    this.notes = store.shelf('conversations')
  }

  of(sessionId: string): Conversation {
    const conversation =
      this.loaded.get(sessionId) ?? new Conversation(sessionId, this.store.chatItems, this.notes, this.log)
    this.loaded.set(sessionId, conversation)
    return conversation
  }

  /** By the id of their prompt. */
  images(sessionId: string): Shelf<Image[]> {
    return this.store.shelf(`images ${sessionId}`)
  }

  delete(sessionId: string): void {
    this.of(sessionId).replace([], false)
    this.loaded.delete(sessionId)
    this.notes.delete(sessionId)
    this.images(sessionId).clear()
  }

  close(): void {
    for (const conversation of this.loaded.values()) conversation.trySave()
  }
}
