import { z } from 'zod'
import { runsAfter } from '@shared/cron'
import { wordsFor } from '@shared/cron-words'
import { scheduleSchema } from '@shared/schedule-contract'
import type { Schedule } from '@shared/schedule-contract'

const SHOWN_RUNS = 5

export const rowSchema = scheduleSchema.omit({ words: true, nextRuns: true }).extend({
  /** Absent during a pause. */
  nextAt: z.number().optional(),
  /** What the clock said when `nextAt` was worked out. */
  plannedAt: z.number(),
  runCount: z.number(),
  /** A run that has been decided on. Its task, if it has been made, has `runCount` as its number. */
  pending: z.object({ dueAt: z.number(), text: z.string() }).optional(),
})
export type Row = z.infer<typeof rowSchema>

/** With its next run after this moment. */
export const planned = (row: Row, now: number): Row => ({
  ...row,
  nextAt: row.pause ? undefined : runsAfter(row, now, 1)[0],
  plannedAt: now,
})

export function shown(row: Row): Schedule {
  const { nextAt, cron } = row
  const nextRuns = nextAt === undefined ? [] : [nextAt, ...runsAfter(row, nextAt, SHOWN_RUNS - 1)]
  // Parsing leaves out what only the engine needs.
  return scheduleSchema.parse({ ...row, words: wordsFor(cron), nextRuns })
}
