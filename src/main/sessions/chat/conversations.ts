import { z } from 'zod'
import type { Image } from '@shared/chat'
import { IMAGE_TYPES } from '@shared/choices'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import { Conversation, notesSchema } from './conversation'
import type { ConversationNotes } from './conversation'

/** Every chat session's conversation, and the images of its prompts. */
export class Conversations {
  private readonly loaded = new Map<string, Conversation>()
  private readonly allImages: Records<Image[]>
  private readonly notes: Records<ConversationNotes>

  constructor(
    private readonly store: Store,
    private readonly log: (line: string) => void,
  ) {
    this.notes = store.records('conversations', notesSchema)
    this.allImages = store.records(
      'images',
      z.array(z.object({ mimeType: z.enum(IMAGE_TYPES), data: z.string() })),
    )
  }

  of(sessionId: string): Conversation {
    const conversation =
      this.loaded.get(sessionId) ?? new Conversation(sessionId, this.store.chatItems, this.notes, this.log)
    this.loaded.set(sessionId, conversation)
    return conversation
  }

  /** By the id of their prompt. */
  images(sessionId: string): Records<Image[]> {
    return this.allImages.of(sessionId)
  }

  delete(sessionId: string): void {
    this.of(sessionId).replace([], false)
    this.loaded.delete(sessionId)
  }

  close(): void {
    for (const conversation of this.loaded.values()) conversation.trySave()
  }
}
