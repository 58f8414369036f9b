import { randomUUID } from 'node:crypto'
import type { Notice } from '@shared/model'
import type { ChangeLog } from './change-log'
import type { Records } from './records'

/** What the user must be told about their data. One stays until it is dismissed, or its cause has gone. */
export class Notices {
  constructor(
    private readonly kept: Records<Notice>,
    private readonly log: ChangeLog,
  ) {}

  all(): Notice[] {
    const { failure } = this.log
    const text = `Muster cannot save anything: ${failure}. Agents go on, and what they do is saved once there is room.`
    return [...(failure ? [{ id: 'disk', text, isOngoing: true }] : []), ...this.kept.all()]
  }

  add(text: string): void {
    const id = randomUUID()
    this.log.record(id, { type: 'notices.updated' }, { write: () => this.kept.set(id, { id, text }) })
  }

  dismiss(id: string): void {
    this.log.commit(id, { change: { type: 'notices.updated' }, write: () => this.kept.delete(id) })
  }
}
