import { z } from 'zod'
import { plural } from './text'

export const scheduledRunSchema = z.object({
  scheduleId: z.string(),
  dueAt: z.number(),
  /** Which of its schedule's runs it is, counted from 1. */
  number: z.number(),
  /** It has come to rest once, and will not archive itself from now on. */
  isOver: z.boolean().optional(),
  hasArchivedItself: z.boolean().optional(),
  /** For one that has archived itself, what its agent said last, up to 2,000 characters. */
  reply: z.string().optional(),
})

/** An entry of a schedule's history. Runs in a row that did not start for one reason share it. */
export const scheduleEventSchema = z.object({
  kind: z.enum(['queued', 'missed', 'skipped', 'failed']),
  text: z.string(),
  /** When it was last added to. */
  at: z.number(),
  /** When the first of its runs was due. */
  dueAt: z.number(),
  count: z.number(),
  /** The task that was queued, or for `skipped` the one that was unfinished. */
  taskId: z.string().optional(),
  /** Why they were missed, or could not be queued. */
  cause: z.string().optional(),
})
export type ScheduleEvent = z.infer<typeof scheduleEventSchema>

export const schedulePauseSchema = z.object({ by: z.enum(['user', 'stop', 'project']), at: z.number() })
export type SchedulePause = z.infer<typeof schedulePauseSchema>

export const PAUSE_REASONS: Record<SchedulePause['by'], string> = {
  user: 'You have paused it.',
  stop: 'Stop Everything has paused it.',
  project: 'It was paused when its project was removed.',
}

/** For a report: a schedule with runs that did not start, or that was paused by something other than its own switch. */
export const scheduleNewsSchema = z.object({
  scheduleId: z.string(),
  projectId: z.string(),
  title: z.string(),
  /** The latest six, oldest first. */
  events: z.array(scheduleEventSchema),
  moreEvents: z.number().optional(),
  /** Runs that archived themselves and have no line, since 50 later ones have. */
  moreRuns: z.number().optional(),
  pause: schedulePauseSchema.optional(),
})
export type ScheduleNews = z.infer<typeof scheduleNewsSchema>

export const sentencesOf = ({ events, moreEvents, moreRuns, pause }: ScheduleNews): string[] =>
  [
    moreRuns && `${plural(moreRuns, 'earlier run')} changed nothing, and can be found in the archive.`,
    moreEvents && `Its history has ${plural(moreEvents, 'earlier note')}.`,
    ...events.map(({ text }) => text),
    pause && PAUSE_REASONS[pause.by],
  ].flatMap((sentence) => sentence || [])
