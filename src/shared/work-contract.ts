import { z } from 'zod'
import { finishSchema, whenSchema } from './backlog'
import { budgetSchema } from './budget'
import { argumentList, id, images, operand, path, text } from './fields'
import { LIMITS } from './limits'
import { method, once } from './method'
import { modeSchema, sessionSchema, taskSchema } from './model'
import { timelineEventSchema, workflowSchema } from './stage'

const task = { task: taskSchema }
export const taskIds = z.array(id).max(LIMITS.dependencies)
export const agentChoice = {
  /** Without this and `profile`: a custom `command`, or else the first agent that is installed. */
  provider: id.optional(),
  profile: id.optional(),
  mode: modeSchema.optional(),
  model: operand.optional(),
  reasoning: operand.optional(),
  permissions: operand.optional(),
  args: argumentList.optional(),
  command: argumentList.min(1).optional(),
}
export const ending = {
  /** What follows a turn that ends well. In the backlog it is `review` unless given, which runs the check. */
  finish: finishSchema.optional(),
  /** How often a failure may go back to the agent. Unless given, 2 for `land` and 5 for a pull request. */
  fixRounds: z.int().min(0).max(10).optional(),
  /** For each task. It replaces the whole of an earlier one, and `null` removes that. */
  budget: budgetSchema.nullable().optional(),
}

/** What happens next to a task. */
export const workMethods = {
  /** Makes a task, sets it up and starts its agent. It answers once that is stored; the task's `stage` tells the rest, and its `sessionId` the agent. */
  'tasks.start': method(
    {
      projectId: id,
      prompt: text(LIMITS.promptBytes).optional(),
      /** For the prompt. An agent in a terminal gets them as files. */
      images: images.optional(),
      title: text(LIMITS.titleLength).optional(),
      base: operand.optional(),
      inPlace: z.boolean().optional(),
      branch: operand.optional(),
      worktree: path.optional(),
      /** Works on the branch of this pull request. */
      pull: z.int().min(1).optional(),
      skipSetup: z.boolean().optional(),
      ...agentChoice,
      cols: z.int().min(2).max(LIMITS.columns).optional(),
      rows: z.int().min(2).max(LIMITS.rows).optional(),
      /** `queued` waits for a free slot, and `held` for the user. */
      when: whenSchema.optional(),
      /** Tasks that have to land first. It implies `queued`. */
      after: taskIds.optional(),
      ...ending,
      ...once,
    },
    task,
  ),
  /** Does what the task's `action` says, if that is `retry` or `continue`. It answers once that has begun. */
  'tasks.continue': method({ id, ...once }, task),
  /** Gives up on what the task needs: a failed or cut-off turn, paused prompts or work, or a failed start, set-up, check or landing. */
  'tasks.dismiss': method({ id }, task),
  /** Oldest first. The event `timeline.updated` says when to ask again. */
  'tasks.timeline': method({ id }, { events: z.array(timelineEventSchema) }),
  /** Resumes an agent if need be, sends a failed prompt again or asks it to carry on, and releases its paused prompts. */
  'sessions.continue': method({ id, ...once }, { session: sessionSchema }),
  /** Forgets its `trouble`, and removes the prompts that are not being sent. */
  'sessions.dismiss': method({ id }, { session: sessionSchema }),
  'workflows.list': method({}, { workflows: z.array(workflowSchema) }),
  'workflows.cancel': method({ id }, {}),
}
