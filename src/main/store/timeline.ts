import { randomUUID } from 'node:crypto'
import type { DatabaseSync } from 'node:sqlite'
import { timelineEventSchema } from '@shared/stage'
import type { TimelineEvent } from '@shared/stage'
import { oneLine } from '@shared/text'
import type { ChangeLog } from './change-log'
import { parseStored } from './records'

const MOST_EVENTS = 1000
const TEXT_LENGTH = 500

/** What has happened to each task. */
export class Timeline {
  constructor(
    private readonly database: DatabaseSync,
    private readonly log: ChangeLog,
  ) {}

  /** Oldest first. */
  of(taskId: string): TimelineEvent[] {
    const rows = this.database
      .prepare('SELECT data FROM timeline WHERE task_id = ? ORDER BY position')
      .all(taskId)
    return rows.flatMap(({ data }) => parseStored(timelineEventSchema, data))
  }

  /** The tasks to which something of these kinds has happened since then. */
  tasksWith(kinds: TimelineEvent['kind'][], since: number): Set<string> {
    const rows = this.database
      .prepare(
        `SELECT DISTINCT task_id FROM timeline WHERE json_valid(data)
         AND data ->> 'kind' IN (${kinds.map(() => '?').join()}) AND data ->> 'at' > ?`,
      )
      .all(...kinds, since)
    return new Set(rows.map((row) => String(row.task_id)))
  }

  /** It has happened, so a full disk only delays it. For a task that has gone it does nothing. */
  add(taskId: string, kind: TimelineEvent['kind'], text: string, receipt?: TimelineEvent['receipt']): void {
    const data = JSON.stringify({ at: Date.now(), kind, text: oneLine(text, TEXT_LENGTH), receipt })
    const write = (): void => {
      this.database
        .prepare('INSERT INTO timeline (task_id, data) SELECT id, ? FROM tasks WHERE id = ?')
        .run(data, taskId)
      this.database
        .prepare(
          `DELETE FROM timeline WHERE task_id = :taskId AND position <=
           (SELECT position FROM timeline WHERE task_id = :taskId ORDER BY position DESC LIMIT 1 OFFSET ${MOST_EVENTS})`,
        )
        .run({ taskId })
    }
    this.log.record(randomUUID(), { type: 'timeline.updated', taskId }, { write })
  }
}
