import type { DatabaseSync } from 'node:sqlite'
import type { ChatItem, UserItem } from '@shared/chat'
import { MiB } from '@shared/limits'
import type { ChangeLog } from './change-log'

const PAGE_ITEMS = 500
const PAGE_LENGTH = 1 * MiB

/**
 * The conversations of chat sessions. Like terminal output, they stay out of the change log.
 * What a rewind has taken back lies at negative positions, for its Undo.
 */
export class ChatItems {
  constructor(
    private readonly database: DatabaseSync,
    private readonly log: ChangeLog,
  ) {}

  save(sessionId: string, items: Iterable<ChatItem>): void {
    const insert = this.database.prepare('INSERT OR REPLACE INTO chat_items VALUES (?, ?, ?, ?)')
    this.log.writeUnlogged(() => {
      for (const item of items) insert.run(sessionId, item.position, item.id, JSON.stringify(item))
    })
  }

  replace(sessionId: string, items: Iterable<ChatItem>): void {
    this.log.writeUnlogged(() => {
      this.database.prepare('DELETE FROM chat_items WHERE session_id = ?').run(sessionId)
      this.save(sessionId, items)
    })
  }

  setAside(sessionId: string, from: number): void {
    this.log.writeUnlogged(() => {
      this.database.prepare('DELETE FROM chat_items WHERE session_id = ? AND position < 0').run(sessionId)
      this.database
        .prepare('UPDATE chat_items SET position = -1 - position WHERE session_id = ? AND position >= ?')
        .run(sessionId, from)
    })
  }

  /** In place of whatever lies at `from` and after. */
  bringBack(sessionId: string, from: number): void {
    this.log.writeUnlogged(() => {
      this.database
        .prepare('DELETE FROM chat_items WHERE session_id = ? AND position >= ?')
        .run(sessionId, from)
      this.database
        .prepare('UPDATE chat_items SET position = -1 - position WHERE session_id = ? AND position < 0')
        .run(sessionId)
    })
  }

  /** Oldest first. */
  messages(sessionId: string): UserItem[] {
    return this.database
      .prepare(
        "SELECT data FROM chat_items WHERE session_id = ? AND position >= 0 AND data ->> 'kind' = 'user' ORDER BY position",
      )
      .all(sessionId)
      .map(({ data }) => JSON.parse(String(data)) as UserItem)
  }

  /** Where the agent next said or did something. */
  nextReply(sessionId: string, after: number): number | undefined {
    const row = this.database
      .prepare(
        "SELECT position FROM chat_items WHERE session_id = ? AND position > ? AND data ->> 'kind' NOT IN ('user', 'notice') ORDER BY position LIMIT 1",
      )
      .get(sessionId, after)
    return row && Number(row.position)
  }

  find(sessionId: string, id: string): ChatItem | undefined {
    const row = this.database
      .prepare('SELECT data FROM chat_items WHERE session_id = ? AND id = ? AND position >= 0')
      .get(sessionId, id)
    return row && (JSON.parse(String(row.data)) as ChatItem)
  }

  lastReply(sessionId: string): string | undefined {
    const row = this.database
      .prepare(
        "SELECT data ->> 'text' AS text FROM chat_items WHERE session_id = ? AND position >= 0 AND data ->> 'kind' = 'assistant' ORDER BY position DESC LIMIT 1",
      )
      .get(sessionId)
    return row && String(row.text)
  }

  nextPosition(sessionId: string): number {
    const row = this.database
      .prepare('SELECT max(position) AS last FROM chat_items WHERE session_id = ? AND position >= 0')
      .get(sessionId)
    return Number(row?.last ?? -1) + 1
  }

  /** The items just before a position, in order. */
  page(sessionId: string, before = Number.MAX_SAFE_INTEGER): { items: ChatItem[]; hasEarlier: boolean } {
    const rows = this.database.prepare(
      'SELECT data FROM chat_items WHERE session_id = ? AND position >= 0 AND position < ? ORDER BY position DESC',
    )
    const items: ChatItem[] = []
    let length = 0
    for (const { data } of rows.iterate(sessionId, before)) {
      if (items.length >= PAGE_ITEMS || length > PAGE_LENGTH)
        return { items: items.reverse(), hasEarlier: true }
      length += String(data).length
      items.push(JSON.parse(String(data)) as ChatItem)
    }
    return { items: items.reverse(), hasEarlier: false }
  }
}
