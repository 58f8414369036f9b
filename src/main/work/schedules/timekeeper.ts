import type { Store } from '../../store/store'
import type { BacklogState } from '../backlog/state'
import type { Clock } from '../clock'
import type { Book } from './book'
import type { Row } from './row'
import type { Runs } from './runs'
import { GRACE_MS, step } from './step'

/** Timers stand still during sleep. With no longer a wait than this, a run that falls due just after waking is in time. */
const LONGEST_WAIT_MS = GRACE_MS

interface Parts {
  book: Book
  runs: Runs
  state: BacklogState
  clock: Clock
}

/** One timer for all schedules, and none while none is active. */
export class Timekeeper {
  private startedAt: number | undefined
  private callOff: (() => void) | undefined

  constructor(
    private readonly store: Store,
    private readonly parts: Parts,
  ) {}

  start(): void {
    this.startedAt = this.parts.clock.now()
    this.look()
  }

  stop(): void {
    this.startedAt = undefined
    this.callOff?.()
  }

  /** Acts on what is due, and aims at what comes next. Call it after a schedule has changed. */
  look(): void {
    const { book, runs, clock } = this.parts
    const { startedAt } = this
    if (startedAt === undefined) return
    this.callOff?.()
    const now = clock.now()
    for (const row of book.listed()) {
      const next = step(row, { now, startedAt, unfinished: runs.unfinishedOf(row) })
      if (next !== row) this.carryOut(row, next)
    }
    const soonest = Math.min(...book.listed().map(({ nextAt = Infinity }) => nextAt))
    if (soonest < Infinity)
      this.callOff = clock.after(Math.max(0, Math.min(LONGEST_WAIT_MS, soonest - clock.now())), () =>
        this.look(),
      )
  }

  private carryOut(before: Row, row: Row): void {
    const { book, runs, state } = this.parts
    // On a full disk this waits, and is then written ahead of the run's task or with it.
    book.note(row)
    for (const { kind, count, taskId, text, at } of row.history.filter(
      (one) => !before.history.includes(one),
    )) {
      if (kind === 'missed') state.change({ newsAt: at })
      if (kind === 'skipped' && taskId && count === 1) this.store.timeline.add(taskId, 'schedule', text)
    }
    // Its failure is in the history.
    if (row.runCount > before.runCount) runs.make(row.id).catch(() => undefined)
  }
}
