import { z } from 'zod'
import { id } from './fields'
import { method } from './method'
import { taskSchema } from './model'

export const sandboxMethods = {
  /** Whether this machine can run the `sandboxed` permission mode, and what a project's sandboxes reach. */
  'sandbox.status': method(
    { projectId: id.optional() },
    {
      /** Why the mode is refused here. */
      problem: z.string().optional(),
      fix: z.string().optional(),
      /** The `sandboxHosts` of its `muster.json`, if that is trusted. */
      hosts: z.array(z.string()),
      /** The registries of its package managers that are not among those. */
      proposedHosts: z.array(z.string()),
    },
  ),
  /** From now on the task's set-up, check and hooks run as you. Refused while a sandboxed agent runs in it. */
  'sandbox.leave': method({ taskId: id }, { task: taskSchema }),
}
