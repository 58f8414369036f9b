import { z } from 'zod'
import { id, text } from './fields'
import { method, once } from './method'
import { taskSchema } from './model'
import { scheduleEventSchema, schedulePauseSchema } from './schedules'
import { workMethods } from './work-contract'

const cron = text(200)
const timeZone = text(100)
export const scheduledTaskSchema = workMethods['tasks.start'].params.omit({ requestId: true })
export type ScheduledTask = z.infer<typeof scheduledTaskSchema>

export const scheduleSchema = z.object({
  id: z.string(),
  title: z.string(),
  cron: z.string(),
  /** The same in plain words. */
  words: z.string(),
  timeZone: z.string(),
  /** Whether a missed run is made up. */
  makesUp: z.boolean(),
  task: scheduledTaskSchema,
  pause: schedulePauseSchema.optional(),
  /** The next five. None while it is paused. */
  nextRuns: z.array(z.number()),
  /** The task of its latest run. */
  lastTaskId: z.string().optional(),
  /** The latest 50 entries, oldest first. */
  history: z.array(scheduleEventSchema),
  createdAt: z.number(),
})
export type Schedule = z.infer<typeof scheduleSchema>

const schedule = { schedule: scheduleSchema }
const schedules = { schedules: z.array(scheduleSchema) }

/** Tasks that recur. The event `schedules.updated` says when to list them again. */
export const scheduleMethods = {
  /** Each run is a queued task, or with `when: "held"` a held one. `images`, `after`, `branch`, `worktree` and `pull` fit only one task, and are refused. */
  'schedules.create': method(
    {
      /** Five fields, or six with seconds first. */
      cron,
      task: scheduledTaskSchema,
      /** Such as `Europe/Berlin`. The engine's own unless given. */
      timeZone: timeZone.optional(),
      /** True unless given. */
      makesUp: z.boolean().optional(),
      ...once,
    },
    schedule,
  ),
  'schedules.list': method({}, schedules),
  /** A `task` replaces the whole of the earlier one. Runs that are already queued stay as they are. */
  'schedules.update': method(
    {
      id,
      cron: cron.optional(),
      task: scheduledTaskSchema.optional(),
      timeZone: timeZone.optional(),
      makesUp: z.boolean().optional(),
    },
    schedule,
  ),
  /** What falls due during a pause is neither missed nor made up. */
  'schedules.pause': method({ id }, schedule),
  /** Without `id`, all those that Stop Everything has paused. */
  'schedules.resume': method({ id: id.optional() }, schedules),
  /** Queues a run now, also during a pause. It is refused while the previous one is unfinished. */
  'schedules.run': method({ id, ...once }, { task: taskSchema }),
  /** The tasks of its runs stay. */
  'schedules.remove': method({ id }, {}),
}
