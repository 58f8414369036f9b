import { z } from 'zod'
import { backlogStatusSchema, reportLineSchema } from './backlog'
import { budgetSchema } from './budget'
import { id, operand, path, text } from './fields'
import { LIMITS } from './limits'
import { method, once } from './method'
import { taskSchema } from './model'
import { changedFileSchema, receiptSchema } from './review'
import { scheduleNewsSchema } from './schedules'
import { agentChoice, ending, taskIds } from './work-contract'

const commit = z.string().regex(/^[\da-f]{40,64}$/)
const planned = z.object({
  prompt: text(LIMITS.promptBytes).min(1),
  title: text(LIMITS.titleLength).optional(),
  /** Others of this list that it waits for, counted from 0. */
  afterItems: z.array(z.int().min(0)).max(LIMITS.dependencies).optional(),
})

/** Work that waits its turn, and what became of it. */
export const backlogMethods = {
  /** Puts several tasks in the backlog, in this order. If one is refused, none is made. `after` holds for them all. */
  'backlog.add': method(
    {
      projectId: id,
      tasks: z.array(planned).min(1).max(LIMITS.tasksAtOnce),
      when: z.enum(['queued', 'held']).optional(),
      after: taskIds.optional(),
      base: operand.optional(),
      skipSetup: z.boolean().optional(),
      ...agentChoice,
      ...ending,
      ...once,
    },
    { tasks: z.array(taskSchema) },
  ),
  /** The prompt and the agent of a task that has not started. */
  'backlog.get': method({ id }, { prompt: z.string().optional(), agent: z.object(agentChoice) }),
  'backlog.status': method({}, backlogStatusSchema.shape),
  /** No further task starts. Those that have started go on. */
  'backlog.pause': method({}, backlogStatusSchema.shape),
  'backlog.resume': method({}, backlogStatusSchema.shape),
  'backlog.budget': method({}, backlogStatusSchema.pick({ budget: true, spent: true }).shape),
  /** `null` removes it. One that replaces another goes on with its count, unless it starts `afresh`. What it had stopped goes on. */
  'backlog.setBudget': method(
    { budget: budgetSchema.nullable(), afresh: z.boolean().optional() },
    backlogStatusSchema.shape,
  ),
  /** Takes every usage limit to be over, so that what waits for one is tried now. */
  'backlog.retryLimits': method({}, backlogStatusSchema.shape),
  /** For the `agent` role. The tasks are held until the user releases them. */
  'agents.propose': method(
    { tasks: z.array(planned).min(1).max(LIMITS.proposedTasks), provider: id.optional(), ...once },
    { tasks: z.array(taskSchema) },
  ),
  /** What has become of the work since a time, by default since the report was last read. */
  'report.get': method(
    { since: z.number().min(0).optional() },
    {
      since: z.number(),
      until: z.number(),
      lines: z.array(reportLineSchema),
      schedules: z.array(scheduleNewsSchema).optional(),
    },
  ),
  /** `until` is that of the report which was read. The next one begins there. */
  'report.markRead': method({ until: z.number().min(0) }, {}),
  /** What a landing added. `commit` is that of a `receipt` in the task's timeline. */
  'landings.changes': method(
    { taskId: id, commit },
    {
      receipt: receiptSchema,
      commits: z.array(z.object({ commit: z.string(), subject: z.string() })),
      files: z.array(changedFileSchema.omit({ viewed: true })),
      moreFiles: z.number(),
    },
  ),
  /** One file of that, as `review.diff` gives it. */
  'landings.diff': method(
    {
      taskId: id,
      commit,
      path,
      oldPath: path.optional(),
    },
    {
      patch: z.string(),
      withheld: z.enum(['binary', 'large', 'huge']).optional(),
      note: z.string().optional(),
    },
  ),
  /** Takes back a task's last landing. The answer is a new task, which holds the opposite changes and lands by itself. */
  'tasks.revert': method({ id, ...once }, { task: taskSchema }),
}
