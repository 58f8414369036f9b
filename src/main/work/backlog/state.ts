import { z } from 'zod'
import { backlogStatusSchema } from '@shared/backlog'
import type { BacklogStatus } from '@shared/backlog'
import { overrunOf } from '@shared/budget-text'
import { Emitter } from '@shared/emitter'
import type { Task } from '@shared/model'
import type { Records } from '../../store/records'
import type { Store } from '../../store/store'
import { spellSchema } from '../limits/spell'
import { streakSchema } from './streak'

const KEY = 'backlog'
const schema = backlogStatusSchema.omit({ limits: true }).extend({
  spells: z.array(spellSchema).optional(),
  streak: streakSchema.optional(),
  /** Where the next report begins. */
  readAt: z.number().optional(),
})
type Stored = z.infer<typeof schema>

/** Keeps a queued task from starting. It has no reason while that is being found out. */
export interface Hold {
  reason?: string
}

/** What is stored about the backlog as a whole. */
export class BacklogState {
  current: Stored
  holdOn: (task: Task) => Hold | undefined = () => undefined
  /** A hold may have come and gone without showing on any task. */
  readonly holdsChanged = new Emitter()
  private readonly records: Records<Stored>

  constructor(private readonly store: Store) {
    this.records = store.records('meta', schema)
    this.current = this.records.get(KEY) ?? {}
  }

  get isPaused(): boolean {
    return this.current.pause !== undefined
  }

  /** Says so if its budget is used up. */
  get overrun(): string | undefined {
    return overrunOf('The backlog’s', this.current)
  }

  get status(): BacklogStatus {
    const { pause, newsAt, readAt = 0, budget, spent, spells = [] } = this.current
    const limits = spells.flatMap(({ name, until, isGuess }) =>
      until > Date.now() ? { name, until, isGuess } : [],
    )
    return {
      pause,
      newsAt: newsAt && newsAt > readAt ? newsAt : undefined,
      budget,
      spent,
      limits: limits.length > 0 ? limits : undefined,
    }
  }

  /** A full disk only delays the writing, so a pause always takes effect. */
  change(changes: Stored): void {
    const next = (this.current = { ...this.current, ...changes })
    this.store.log.record(KEY, { type: 'backlog.updated' }, { write: () => this.records.set(KEY, next) })
  }
}
