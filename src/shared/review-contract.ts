import { z } from 'zod'
import { id, images, operand, path, text } from './fields'
import { REVIEW_LIMITS, agentReviewSchema, findingSchema, findingStateSchema } from './findings'
import { LIMITS } from './limits'
import { method, once } from './method'
import { deliverySchema, modeSchema, sessionSchema, taskSchema } from './model'
import {
  changedFileSchema,
  checkpointSchema,
  commitListSchema,
  conflictSchema,
  discardedSchema,
  pullDetailsSchema,
  pullSchema,
  scopeSchema,
  strategySchema,
} from './review'

const object = z.string().regex(/^[\da-f]{40,64}$/)
/** The `to` of a `review.changes`. The call is refused with `conflict` unless the files are still those. */
const asShown = { to: object.optional() }
const task = { task: taskSchema }
const sent = { sessionId: z.string(), delivery: deliverySchema }
/** One file of a `review.changes` answer. */
const file = { taskId: id, from: object, to: object, path, oldPath: path.optional() }
/** Lines that differ only in whitespace count as the same. */
const whitespace = { ignoreWhitespace: z.boolean().optional() }
/** `checkpoints.restore` with these takes it back. */
const undo = { undo: z.string(), paths: z.array(z.string()).optional(), note: z.string().optional() }
const message = text(LIMITS.promptBytes)
const entrant = z.object({
  provider: id.optional(),
  profile: id.optional(),
  model: operand.optional(),
  mode: modeSchema.optional(),
  permissions: operand.optional(),
})

/** From a task's changes to a merged branch. */
export const reviewMethods = {
  /** Ask again when the task's `revision` changes. With `checkpointId`, the files are compared with what a rewind to it would make of them. */
  'review.changes': method(
    { taskId: id, scope: scopeSchema.optional(), checkpointId: id.optional() },
    {
      files: z.array(changedFileSchema),
      moreFiles: z.number(),
      from: z.string(),
      to: z.string(),
      leftOut: z.array(z.string()),
      /** What a rewind to `checkpointId` would leave as it is, and why. */
      note: z.string().optional(),
    },
  ),
  /** Unified hunks. A large one is given only with `evenIfLarge`, and beyond the limit not at all. */
  'review.diff': method(
    { ...file, ...whitespace, evenIfLarge: z.boolean().optional() },
    {
      patch: z.string(),
      withheld: z.enum(['binary', 'large', 'huge']).optional(),
      note: z.string().optional(),
      /** How many lines the new file has, if the patch may end before it does. */
      lineCount: z.number().optional(),
      /** As was asked. An earlier release leaves it out, and counts whitespace. */
      ignoreWhitespace: z.boolean().optional(),
    },
  ),
  /** A picture as it is in `tree`, the `from` or `to` of a `review.changes`. Over 8 MB it has no `data`, which is base64. */
  'review.image': method(
    { taskId: id, tree: object, path },
    { mimeType: z.string(), bytes: z.number(), data: z.string().optional() },
  ),
  'review.markViewed': method({ taskId: id, path, version: id.optional() }, {}),
  /** The scope `unseen` starts from here. */
  'review.markSeen': method({ taskId: id, to: object }, {}),
  /** `hunk` counts from 0, in the `review.diff` with the same `ignoreWhitespace`. It is refused if the file is no longer as it was in `to`. */
  'review.discard': method(
    { ...file, ...whitespace, hunk: z.int().min(0).optional(), ...once },
    { ...undo, discarded: discardedSchema.optional() },
  ),
  /** With the `to` of a `review.changes`, it is refused unless the files are still those. */
  'review.commit': method(
    { taskId: id, message: message.min(1), ...asShown, ...once },
    { commit: z.string() },
  ),
  'review.openInEditor': method({ taskId: id, path: path.optional(), line: z.int().min(1).optional() }, {}),
  /** Prompts the task's latest agent, resuming it if need be. */
  'tasks.prompt': method({ id, text: z.string().max(LIMITS.laterPromptBytes), ...once }, sent),

  /** Has an agent read a copy of the task's changes, and answers once that has begun. A task has one at a time. */
  'reviews.start': method(
    {
      taskId: id,
      provider: id.optional(),
      profile: id.optional(),
      model: operand.optional(),
      focus: text(REVIEW_LIMITS.focusLength).optional(),
      ...once,
    },
    { review: agentReviewSchema },
  ),
  /** Oldest first. The event `reviews.updated` says when to ask again. */
  'reviews.list': method(
    { taskId: id },
    { reviews: z.array(agentReviewSchema), findings: z.array(findingSchema) },
  ),
  /** Answers once the reviewer and its copy have gone. */
  'reviews.cancel': method({ taskId: id }, {}),
  /** All that the reviewer said. */
  'reviews.reply': method({ taskId: id, id }, { text: z.string() }),
  /** Its findings go with it. */
  'reviews.remove': method({ taskId: id, id }, {}),
  /** To send findings on, put them in a `tasks.prompt` and mark them as `sent`. */
  'reviews.updateFindings': method(
    {
      taskId: id,
      ids: z.array(id).min(1).max(1000),
      state: findingStateSchema.optional(),
      text: text(REVIEW_LIMITS.findingLength).min(1).optional(),
    },
    {},
  ),

  'checkpoints.list': method({ taskId: id }, { checkpoints: z.array(checkpointSchema) }),
  'checkpoints.create': method({ taskId: id, ...once }, { checkpoint: checkpointSchema }),
  /** Rewinds, or with an `undo` as its id takes that step back and keeps later edits. `note` says what was left alone. */
  'checkpoints.restore': method(
    {
      id,
      paths: z.array(path).min(1).max(100).optional(),
      /** Treats an `undo` as any other checkpoint, so that later edits go too. */
      asRewind: z.boolean().optional(),
      ...asShown,
      ...once,
    },
    undo,
  ),

  /** The event `conflicts.updated` says when to ask again. The list may lack those of a task with `changes.isStale`. */
  'conflicts.list': method({ projectId: id }, { conflicts: z.array(conflictSchema) }),
  /** Asks the task's agent to rebase and resolve: onto its base, or onto the other task's branch. */
  'conflicts.resolve': method({ taskId: id, otherTaskId: id.optional(), ...once }, sent),

  /** Answers when the task has landed or finally failed. Its `landing` shows the progress. */
  'tasks.land': method(
    {
      id,
      strategy: strategySchema.optional(),
      message: message.optional(),
      fixRounds: z.int().min(0).max(10).optional(),
      /** Pushes the base too, and lands only if the remote takes it. Naming a `remote` implies this. */
      push: z.boolean().optional(),
      remote: operand.optional(),
      ...asShown,
      ...once,
    },
    {
      landed: z.boolean(),
      reason: z.string().optional(),
      output: z.string().optional(),
      commit: z.string().optional(),
      note: z.string().optional(),
    },
  ),
  /** Also clears a landing that is over. */
  'tasks.cancelLanding': method({ id }, task),
  'tasks.sendFailure': method({ id, ...once }, sent),
  'tasks.runCheck': method({ id }, task),

  'races.create': method(
    {
      projectId: id,
      prompt: message.min(1),
      images: images.optional(),
      title: text(LIMITS.titleLength).optional(),
      base: operand.optional(),
      entrants: z.array(entrant).min(2).max(8),
      skipSetup: z.boolean().optional(),
      ...once,
    },
    { raceId: z.string(), tasks: z.array(taskSchema) },
  ),
  'races.compare': method(
    { id },
    {
      entrants: z.array(
        z.object({
          ...task,
          session: sessionSchema.optional(),
          tokens: z.number().optional(),
          isCheckStale: z.boolean(),
        }),
      ),
    },
  ),
  /** Archives the others. `confirm` has, by task id, what `tasks.archive` takes. */
  'races.keep': method(
    { taskId: id, confirm: z.record(id, id).optional() },
    { archived: z.array(z.string()), problems: z.array(z.string()) },
  ),

  /** No `repository` and no `problem` means that the project has no GitHub remote. */
  'github.status': method(
    { projectId: id },
    { repository: z.string().optional(), problem: z.string().optional() },
  ),
  'github.list': method(
    { projectId: id, query: text(200).optional() },
    {
      items: z.array(
        z.object({
          kind: z.enum(['issue', 'pull']),
          number: z.number(),
          title: z.string(),
          author: z.string(),
          url: z.string(),
        }),
      ),
    },
  ),
  /** The title and first prompt for a task. Others wrote that text, so show it to the user before it is sent. */
  'github.describe': method(
    { projectId: id, kind: z.enum(['issue', 'pull']), number: z.int().min(1) },
    { title: z.string(), prompt: z.string() },
  ),
  /** Makes a task on a pull request's own branch. */
  'github.checkOut': method({ projectId: id, number: z.int().min(1), ...once }, task),
  'github.push': method({ taskId: id }, task),
  /** Where a pull request would go, and the issue that it would close. `carried` are commits of the task's base that GitHub lacks. */
  'github.previewPull': method(
    { taskId: id },
    {
      repository: z.string(),
      base: z.string(),
      issue: z.string().optional(),
      carried: commitListSchema.optional(),
    },
  ),
  /** Pushes first. If it would carry commits of its base, it needs their `confirm`. It closes the task's `issue` unless `closesIssue` is false. */
  'github.openPull': method(
    {
      taskId: id,
      title: text(256).min(1),
      body: message.optional(),
      draft: z.boolean().optional(),
      closesIssue: z.boolean().optional(),
      confirm: id.optional(),
      ...once,
    },
    task,
  ),
  /** Looks now, also for pull requests that were opened outside Muster. */
  'github.refresh': method({ projectId: id }, {}),
  'github.details': method({ taskId: id }, pullDetailsSchema.shape),
  /** A prompt for `tasks.prompt`, which others wrote part of. `held` is the comments in the task's `pullLoop.held`. */
  'github.feedback': method(
    { taskId: id, about: z.enum(['failures', 'comments', 'held']) },
    { text: z.string(), commentIds: z.array(z.string()).optional() },
  ),
  /** Switches the task's `pullLoop` on, or changes it. It merges only with `merges`, and sends 5 prompts at most unless `fixRounds` is given. */
  'github.startLoop': method(
    { taskId: id, merges: z.boolean().optional(), fixRounds: z.int().min(0).max(10).optional() },
    task,
  ),
  'github.stopLoop': method({ taskId: id }, task),
  /** The loop neither sends these comments nor holds them any more. */
  'github.dismissComments': method({ taskId: id, commentIds: z.array(id).max(1000) }, task),
  /** The pull request as it is now, the strategies that its repository allows, and the task's commits that it lacks. */
  'github.previewMerge': method(
    { taskId: id },
    {
      pull: pullSchema,
      strategies: z.array(strategySchema),
      hasQueue: z.boolean(),
      unpushed: commitListSchema.optional(),
    },
  ),
  /** Merges `head`, by default the task's `pull.head`. To leave out unpushed commits, it needs their `confirm`. A merge queue leaves it open, with `pull.merging`. */
  'github.merge': method(
    {
      taskId: id,
      strategy: strategySchema.optional(),
      head: object.optional(),
      confirm: id.optional(),
      ...once,
    },
    task,
  ),
}
