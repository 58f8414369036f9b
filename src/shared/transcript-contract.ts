import { z } from 'zod'
import { id, path, text } from './fields'
import { LIMITS } from './limits'
import { method, nextPage, once, page } from './method'
import { modeSchema, sessionSchema, taskSchema } from './model'
import {
  hitSchema,
  locatorSchema,
  messagePageSchema,
  progressSchema,
  runtimeSchema,
  runtimeStateSchema,
  transcriptSchema,
  usageSummarySchema,
} from './transcripts'

const locator = { locator: locatorSchema }
const runtimes = { runtimes: z.array(runtimeSchema) }
const indexStatus = {
  indexing: z.boolean(),
  progress: progressSchema.optional(),
  problem: z.string().optional(),
}
const filters = {
  /** A folder. A repository's own folder also stands for its worktrees. */
  workspace: path.optional(),
  providers: z.array(id).max(100).optional(),
}
/** It goes on in a new task of its project, in place of its own folder. */
const newTask = { newTask: z.boolean().optional() }
const timeZone = id.refine((name) => {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }))
  } catch {
    return false
  }
}, 'expected a time zone, such as Asia/Tokyo')
const session = { session: sessionSchema }

/** Stored conversations, their search and their usage. */
export const transcriptMethods = {
  'transcripts.discover': method(
    {
      ...filters,
      homes: z.record(id, path).optional(),
      cursor: z
        .string()
        .max(2 * LIMITS.pathLength)
        .regex(/^\d+ /)
        .optional(),
      limit: page.limit,
    },
    { transcripts: z.array(transcriptSchema), problems: z.array(z.string()), ...nextPage },
  ),
  'transcripts.get': method(locator, {
    transcript: transcriptSchema,
    state: runtimeStateSchema,
    sessionId: z.string().optional(),
    /** It was written recently by an agent that leaves no receipt, so a resume forks it unless told not to. */
    mayBeLive: z.boolean(),
    forksIn: z.array(modeSchema),
    /** Why it cannot go on in its own folder, and so needs a `taskId` or a `newTask`. */
    homeless: z.string().optional(),
    canHaveNewTask: z.boolean(),
  }),
  /** The page that starts at `from`, or that ends just `before`. */
  'transcripts.read': method(
    { ...locator, from: z.int().min(0).optional(), before: z.int().min(0).optional() },
    messagePageSchema.shape,
  ),
  'transcripts.follow': method(locator, { subscription: z.string() }),
  'transcripts.unfollow': method({ subscription: id }, { removed: z.boolean() }),
  /** From then on: `transcripts.changed`, `.runtimes` and `.progress`. */
  'transcripts.watch': method({}, { ...runtimes, ...indexStatus }),
  'transcripts.unwatch': method({}, { removed: z.boolean() }),
  'transcripts.search': method(
    { query: z.string().max(1000), ...filters, limit: z.int().min(1).max(500).optional() },
    { hits: z.array(hitSchema), ...indexStatus },
  ),
  'transcripts.deleteIndex': method({}, {}),
  'transcripts.resume': method(
    {
      ...locator,
      fork: z.boolean().optional(),
      taskId: id.optional(),
      ...newTask,
      mode: modeSchema.optional(),
      prompt: text(LIMITS.promptBytes).optional(),
      ...once,
    },
    { ...session, forked: z.boolean() },
  ),
  /** The task that works in its folder, which is made if need be. A hand-off starts a session there with its brief. */
  'transcripts.task': method({ ...locator, ...newTask, ...once }, { task: taskSchema }),
  'transcripts.brief': method(locator, { text: z.string() }),
  'transcripts.export': method({ ...locator, path }, {}),
  /** For another engine, with the token from one of this engine's receipts. */
  'runtimes.watch': method({ token: id }, runtimes),
  /** Days are those of `timeZone`, by default the engine's. */
  'usage.summary': method(
    { since: z.number().min(0).optional(), timeZone: timeZone.optional() },
    { ...usageSummarySchema.shape, ...indexStatus },
  ),
  'usage.continueAtReset': method({ id, continues: z.boolean() }, session),
}
