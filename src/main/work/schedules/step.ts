// What the clock means for a schedule. All of it is pure.
import { momentIn, runsAfter } from '@shared/cron'
import { MOST_COUNTED, sentenceFor, withSetback } from './history'
import { planned } from './row'
import type { Row } from './row'

/** A timer is aimed at the very moment, so a run that is later than this was not merely held up by a busy machine. */
export const GRACE_MS = 10_000
/** As in cron: after a smaller step back nothing runs twice, and a larger one corrects a clock that was wrong. */
const CORRECTION_MS = 3 * 3600_000

export interface Facts {
  now: number
  /** When this engine began to keep time. */
  startedAt: number
  /** The previous run, while it is unfinished. One that is only being made has no task yet. */
  unfinished?: { taskId?: string }
}

export const withRun = (row: Row, dueAt: number, text: string): Row => ({
  ...row,
  runCount: row.runCount + 1,
  pending: { dueAt, text },
})

/** However many runs have fallen due, it decides on one at most. Returns the same row if there is nothing to do. */
export function step(before: Row, { now, startedAt, unfinished }: Facts): Row {
  const { nextAt, plannedAt, timeZone, makesUp } = before
  if (nextAt === undefined) return before
  if (nextAt > now) return now < plannedAt - CORRECTION_MS ? planned(before, now) : before

  const inTimeFrom = Math.max(now - GRACE_MS, Math.min(startedAt, now))
  const inTime = runsAfter(before, Math.max(nextAt, inTimeFrom) - 1, MOST_COUNTED, now).at(-1)
  let row = planned(before, now)
  let missed = ''
  if (nextAt < inTimeFrom) {
    const count = 1 + runsAfter(before, nextAt, MOST_COUNTED - 1, inTimeFrom - 1).length
    const cause =
      nextAt < startedAt && startedAt <= now
        ? 'Muster was not running'
        : 'the machine was asleep, or its clock was put forward'
    const setback = { kind: 'missed', at: now, dueAt: nextAt, count, cause } as const
    row = withSetback(row, setback)
    missed = sentenceFor(setback, timeZone)
    if (inTime === undefined && (unfinished || !makesUp)) return row
  }
  const dueAt = inTime ?? nextAt
  if (unfinished) return withSetback(row, { kind: 'skipped', at: now, dueAt, count: 1, ...unfinished })
  const queued =
    missed && inTime === undefined
      ? 'This run makes up for that, once.'
      : `It was due on ${momentIn(timeZone, dueAt)}.`
  return withRun(row, dueAt, `${missed} ${queued}`.trim())
}
