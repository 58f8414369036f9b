import { z } from 'zod'
import { id, operand } from './fields'
import { method, once } from './method'
import { deliverySchema, projectSchema, taskSchema } from './model'

const project = { project: projectSchema }

/** Keeping up with remotes and bases. */
export const upstreamMethods = {
  /** A remote that cannot be reached is no error, but the `problem` of the project's `upstream`. */
  'projects.fetch': method({ id }, project),
  /** Fetches, and moves the default branch on to its upstream. If both have new commits, it merges them. */
  'projects.updateBase': method({ id }, project),
  /** Pushes the default branch, and never by force. */
  'projects.push': method({ id, remote: operand.optional() }, project),
  /**
   * Puts the task's commits and uncommitted work on the newest of its base. `checkpoints.restore` takes `undo`. On a
   * conflict nothing changes, and `conflict` says which agent was asked to resolve it. With neither, it was up to date.
   */
  'tasks.updateFromBase': method(
    { id, ...once },
    {
      task: taskSchema,
      undo: z.string().optional(),
      conflict: z
        .object({ paths: z.array(z.string()), sessionId: z.string(), delivery: deliverySchema })
        .optional(),
    },
  ),
  /** Pushes its commits. After a rebase it replaces only commits that its branch once had. */
  'tasks.push': method({ id, remote: operand.optional() }, { task: taskSchema }),
}
