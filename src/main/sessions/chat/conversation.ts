import { z } from 'zod'
import { chatCommandSchema, chatOptionsSchema, usageSchema } from '@shared/chat'
import type { ChatCommand, ChatItem, ChatOptions, UserItem } from '@shared/chat'
import type { Result } from '@shared/contract'
import { defined } from '@shared/defined'
import { Emitter } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import { sessionSchema } from '@shared/model'
import { oneLine } from '@shared/text'
import type { ChatEvent } from '../../providers/chat'
import type { ChatItems } from '../../store/chat-items'
import type { Records } from '../../store/records'
import { ItemFolder } from './items'
import type { NewItem } from './items'
import { withKnownTurns } from './pairing'

/** The most streamed text that a crash can cost. The user's own words are saved at once. */
const SAVE_AFTER_MS = 500
const MOST_COMMANDS = 1000
const LONGEST_DESCRIPTION = 300
const NO_OPTIONS: ChatOptions = { models: [], reasoning: [], permissions: [], current: {} }

/** What the Undo of a rewind goes back to. */
const wayBackSchema = z.object({
  conversationId: z.string().optional(),
  fork: z.string().optional(),
  usage: usageSchema.optional(),
  /** What was wrong with the last turn. */
  trouble: sessionSchema.shape.trouble,
  limit: sessionSchema.shape.limit,
  /** The position of the first item that was taken back. */
  from: z.number(),
  /** What undoes each rewind of the files, the latest first. */
  checkpointIds: z.array(z.string()),
})
export type WayBack = z.infer<typeof wayBackSchema>

export const notesSchema = z.object({
  options: chatOptionsSchema.optional(),
  commands: z.array(chatCommandSchema).optional(),
  wayBack: wayBackSchema.optional(),
  /** Turns may have been taken in terminal mode since it was last read. */
  isBehind: z.boolean().optional(),
})
export type ConversationNotes = z.infer<typeof notesSchema>

/** One chat session's items. It outlives the agent's process. */
export class Conversation {
  readonly changed = new Emitter<ChatItem>()
  readonly reset = new Emitter()
  readonly optionsChanged = new Emitter()
  folder: ItemFolder
  private readonly unsaved = new Map<number, ChatItem>()
  private saving: NodeJS.Timeout | undefined

  constructor(
    private readonly sessionId: string,
    private readonly items: ChatItems,
    private readonly notes: Records<ConversationNotes>,
    private readonly log: (line: string) => void,
  ) {
    this.folder = this.freshFolder()
  }

  get options(): ChatOptions {
    return this.notes.get(this.sessionId)?.options ?? NO_OPTIONS
  }

  get commands(): ChatCommand[] {
    return this.notes.get(this.sessionId)?.commands ?? []
  }

  set commands(given: ChatCommand[]) {
    const commands = given.slice(0, MOST_COMMANDS).map(({ name, description, argumentHint }) => ({
      name,
      description: oneLine(description, LONGEST_DESCRIPTION),
      argumentHint: (argumentHint && oneLine(argumentHint, LONGEST_DESCRIPTION)) || undefined,
    }))
    if (JSON.stringify(commands) !== JSON.stringify(this.commands))
      this.notes.set(this.sessionId, { ...this.notes.get(this.sessionId), commands })
  }

  get isBehind(): boolean {
    return this.notes.get(this.sessionId)?.isBehind ?? false
  }

  set isBehind(isBehind: boolean) {
    this.notes.set(this.sessionId, { ...this.notes.get(this.sessionId), isBehind })
  }

  get wayBack(): WayBack | undefined {
    return this.notes.get(this.sessionId)?.wayBack
  }

  /** The user's, oldest first. */
  get messages(): UserItem[] {
    this.trySave()
    return this.items.messages(this.sessionId)
  }

  get lastReply(): string | undefined {
    this.trySave()
    return this.items.lastReply(this.sessionId)
  }

  changeOptions(changes: Partial<ChatOptions>): void {
    const before = this.options
    const options = {
      ...before,
      ...defined(changes),
      current: { ...before.current, ...defined(changes.current) },
    }
    if (JSON.stringify(options) === JSON.stringify(before)) return
    this.notes.set(this.sessionId, { ...this.notes.get(this.sessionId), options })
    this.optionsChanged.emit()
  }

  add(fields: NewItem): ChatItem {
    const item = this.folder.add(fields)
    this.trySave()
    return item
  }

  update(item: ChatItem): void {
    this.note(item)
    this.trySave()
  }

  /** Shows it, unless the latest page already does. */
  warn(text: string): void {
    if (!this.page().items.some((item) => item.kind === 'notice' && item.text === text))
      this.folder.fold({ type: 'notice', text })
  }

  find(id: string): ChatItem | undefined {
    this.trySave()
    return this.items.find(this.sessionId, id)
  }

  page(before?: number): Result<'chat.history'> {
    this.trySave()
    const page = this.items.page(this.sessionId, before)
    if (this.unsaved.size === 0 || before !== undefined) return page
    // The disk is full.
    const items = [
      ...page.items.filter(({ position }) => !this.unsaved.has(position)),
      ...this.unsaved.values(),
    ]
    return { ...page, items: items.sort((a, b) => a.position - b.position) }
  }

  endTurn(): void {
    this.folder.endTurn()
    this.trySave()
  }

  nextReply(after: number): number | undefined {
    return this.items.nextReply(this.sessionId, after)
  }

  /** Takes back everything from `wayBack.from` on. These messages stay, since no agent has stored them. */
  cut(wayBack: WayBack, unsent: UserItem[]): void {
    this.save()
    this.items.setAside(this.sessionId, wayBack.from)
    this.items.save(
      this.sessionId,
      unsent.map((item, index) => ({ ...item, position: wayBack.from + index })),
    )
    this.notes.set(this.sessionId, { ...this.notes.get(this.sessionId), wayBack })
    this.startOver()
  }

  uncut({ from }: WayBack): void {
    this.save()
    this.items.bringBack(this.sessionId, from)
    this.notes.set(this.sessionId, { ...this.notes.get(this.sessionId), wayBack: undefined })
    this.startOver()
  }

  /** Starts afresh from these events. Messages that were never sent stay, since nothing else has them. */
  replace(events: ChatEvent[], keepsUnsent: boolean): void {
    const unsent = keepsUnsent ? this.page().items.filter((item) => item.kind === 'user' && item.status) : []
    const fresh = new Map<number, ChatItem>()
    const folder = new ItemFolder(0, (item) => fresh.set(item.position, item))
    for (const event of events) folder.fold(event)
    folder.endTurn()
    const items = [...withKnownTurns([...fresh.values()], fresh.size > 0 ? this.all() : []), ...unsent]
    this.unsaved.clear()
    this.items.replace(
      this.sessionId,
      items.map((item, position) => ({ ...item, position })),
    )
    this.startOver()
  }

  /** Closes what a killed engine left open. */
  mend(): void {
    for (const item of this.page().items) {
      if (item.kind === 'tool' && item.status === 'running') this.note({ ...item, status: 'stopped' })
      if (item.kind === 'user' && (item.status === 'preparing' || item.status === 'joining'))
        this.note({ ...item, status: 'not-sent' })
    }
    this.trySave()
  }

  trySave(): void {
    try {
      this.save()
    } catch (error) {
      this.log(`Could not save a conversation: ${messageOf(error)}`)
      this.saving = setTimeout(() => this.trySave(), SAVE_AFTER_MS).unref()
    }
  }

  private all(): ChatItem[] {
    const pages: ChatItem[][] = []
    for (let page = this.page(); ; page = this.page(page.items[0]?.position)) {
      pages.unshift(page.items)
      if (!page.hasEarlier) return pages.flat()
    }
  }

  private startOver(): void {
    this.folder = this.freshFolder()
    this.reset.emit()
  }

  private freshFolder(): ItemFolder {
    return new ItemFolder(this.items.nextPosition(this.sessionId), (item) => this.note(item))
  }

  private note(item: ChatItem): void {
    this.unsaved.set(item.position, item)
    this.saving ??= setTimeout(() => this.trySave(), SAVE_AFTER_MS).unref()
    this.changed.emit(item)
  }

  private save(): void {
    clearTimeout(this.saving)
    this.saving = undefined
    if (this.unsaved.size > 0) this.items.save(this.sessionId, this.unsaved.values())
    this.unsaved.clear()
  }
}
