import { z } from 'zod'
import { backlogStatusSchema } from '@shared/backlog'
import type { BacklogStatus } from '@shared/backlog'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import { streakSchema } from './streak'

const KEY = 'backlog'
const schema = backlogStatusSchema.extend({
  streak: streakSchema.optional(),
  /** Where the next report begins. */
  readAt: z.number().optional(),
})
type Stored = z.infer<typeof schema>

/** What is stored about the backlog as a whole. */
export class BacklogState {
  current: Stored
  private readonly records: Records<Stored>

  constructor(private readonly store: Store) {
    this.records = store.records('meta', schema)
    this.current = this.records.get(KEY) ?? {}
  }

  get isPaused(): boolean {
    return this.current.pause !== undefined
  }

  get status(): BacklogStatus {
    const { pause, newsAt, readAt = 0 } = this.current
    return { pause, newsAt: newsAt && newsAt > readAt ? newsAt : undefined }
  }

  /** A full disk only delays the writing, so a pause always takes effect. */
  change(changes: Stored): void {
    const next = (this.current = { ...this.current, ...changes })
    this.store.log.record(KEY, { type: 'backlog.updated' }, { write: () => this.records.set(KEY, next) })
  }
}
