import { z } from 'zod'

/** A whole file's changes, or one hunk's: its first and last changed line, and the start of the first one's text. */
export const discardedSchema = z.object({
  path: z.string(),
  oldPath: z.string().optional(),
  hunk: z.object({ first: z.number(), last: z.number(), quote: z.string() }).optional(),
})
export type Discarded = z.infer<typeof discardedSchema>

export const checkpointSchema = z.object({
  id: z.string(),
  at: z.number(),
  /** What it was taken for. A `rewind`, `discard`, `update` or `landing` holds the files as they were just before that; `staged`, the index that a commit or landing replaced. */
  kind: z.enum(['before-turn', 'after-turn', 'rewind', 'discard', 'update', 'landing', 'staged', 'manual']),
  commit: z.string(),
  tree: z.string(),
  /** The commit of the task's base that it stood on. */
  base: z.string().optional(),
  /** For a `landing`, the commit that the base got. */
  landedAs: z.string().optional(),
  /** For an `update`, the commit that the task moved to. */
  movedTo: z.string().optional(),
  /** An `update` that took an earlier one back. */
  isUndo: z.boolean().optional(),
  /** What a `discard` took away, or the `rewind` that undid it brought back. */
  discarded: discardedSchema.optional(),
  /** A `discard` that has been undone. */
  isUndone: z.boolean().optional(),
  sessionId: z.string().optional(),
  /** For a `before-turn` of a chat, the message that began the turn. */
  itemId: z.string().optional(),
  /** The agent was already at work, and may have edited something first. */
  approximate: z.boolean().optional(),
  /** Files that it does not hold: too large, unreadable, or a repository of their own. */
  leftOut: z.array(z.string()).optional(),
})
export type Checkpoint = z.infer<typeof checkpointSchema>

/** What the files are compared with: the task's base, the start of the last turn, the last look, or its last commit. */
export const scopeSchema = z.enum(['task', 'turn', 'unseen', 'uncommitted'])
export type Scope = z.infer<typeof scopeSchema>

export const changedFileSchema = z.object({
  /** From the root of the repository, with `/`. */
  path: z.string(),
  oldPath: z.string().optional(),
  status: z.enum(['added', 'modified', 'deleted', 'renamed']),
  added: z.number(),
  removed: z.number(),
  isBinary: z.boolean(),
  /** Names its present content. */
  version: z.string(),
  /** It was marked as viewed, and has not changed since. */
  viewed: z.boolean(),
})
export type ChangedFile = z.infer<typeof changedFileSchema>

export const conflictSchema = z.object({
  /** One id means against its base. */
  taskIds: z.array(z.string()),
  /** Against its base: which copy of that, such as `main` or `origin/main`. */
  base: z.string().optional(),
  paths: z.array(z.string()),
  /** `ours` is the first task's side. A file that one side deleted has none. */
  hunks: z.array(z.object({ path: z.string(), line: z.number(), ours: z.string(), theirs: z.string() })),
})
export type Conflict = z.infer<typeof conflictSchema>

export const strategySchema = z.enum(['squash', 'merge', 'rebase'])
export type Strategy = z.infer<typeof strategySchema>

export const landOrderSchema = z.object({
  strategy: strategySchema,
  message: z.string().optional(),
  /** The base is pushed there. */
  remote: z.string().optional(),
})
export type LandOrder = z.infer<typeof landOrderSchema>

export const changeSizeSchema = z.object({ files: z.number(), added: z.number(), removed: z.number() })
export type ChangeSize = z.infer<typeof changeSizeSchema>

/** What a landing added to its base. */
export const receiptSchema = z.object({
  base: z.string(),
  /** What it was put on. Absent for a base that had no commit. */
  from: z.string().optional(),
  commit: z.string(),
  commits: z.number(),
  size: changeSizeSchema,
  /** The check that this very commit passed, and the end of its output. Absent in a project that has none. */
  check: z.object({ commands: z.array(z.string()), output: z.string() }).optional(),
})
export type Receipt = z.infer<typeof receiptSchema>

export const landingSchema = z.object({
  /** While it is `fixing`, the agent has the failure, and the task is queued again when its turn ends. */
  state: z.enum(['queued', 'merging', 'checking', 'fixing', 'landed', 'failed']),
  at: z.number(),
  /** The agent can do something about a `conflict` or a `check`, which also covers commit hooks and conflict markers. */
  failure: z.enum(['conflict', 'check', 'other']).optional(),
  reason: z.string().optional(),
  /** The end of the check's output, or the files that conflict. */
  output: z.string().optional(),
  /** How often it has gone back to the agent, and may. */
  round: z.number().optional(),
  rounds: z.number().optional(),
  commit: z.string().optional(),
  /** Kept here until the timeline has it. */
  receipt: receiptSchema.optional(),
  /** What became of a landed task's own files and branch, where that needs saying. */
  note: z.string().optional(),
  /** For one that failed, the task's files and last commit at the time. */
  files: z.string().optional(),
  /** How it was asked for, which a retry repeats. */
  order: landOrderSchema.optional(),
})
export type Landing = z.infer<typeof landingSchema>

/** The project's `check`, run in a task's own worktree on the files of `tree`. */
export const checkRunSchema = z.object({
  state: z.enum(['running', 'passed', 'failed']),
  output: z.string().optional(),
  tree: z.string().optional(),
  /** The files have changed since. */
  isStale: z.boolean().optional(),
})
export type CheckRun = z.infer<typeof checkRunSchema>

export const pullSchema = z.object({
  number: z.number(),
  url: z.string(),
  state: z.enum(['open', 'draft', 'merged', 'closed']),
  checks: z.enum(['none', 'pending', 'passing', 'failing']),
  review: z.enum(['none', 'required', 'approved', 'changes']),
  hasConflicts: z.boolean(),
  /** The commit that all of this is about. Once merged, the last that was merged. */
  head: z.string(),
  /** The branch that it goes into, as GitHub names it. */
  base: z.string().optional(),
  /** The commit that merging it left its base at, by any strategy. */
  mergeCommit: z.string().optional(),
  /** GitHub will merge it: it is in the merge queue, or goes on by itself once it meets its base's rules. */
  merging: z.enum(['queued', 'automatic']).optional(),
  /** Its base's rules refuse it as it is, or until it has that base's newest commits. */
  obstacle: z.enum(['blocked', 'behind']).optional(),
  /** Why it could not be brought up to date. */
  problem: z.string().optional(),
})
export type Pull = z.infer<typeof pullSchema>

/** Commits to tell the user of. `subjects` has those of the newest ten, and `confirm` stands for exactly this list. */
export const commitListSchema = z.object({
  count: z.number(),
  subjects: z.array(z.string()),
  confirm: z.string(),
})
export type CommitList = z.infer<typeof commitListSchema>

export const pullDetailsSchema = z.object({
  checks: z.array(
    z.object({
      name: z.string(),
      state: z.enum(['pending', 'passing', 'failing']),
      url: z.string().optional(),
    }),
  ),
  comments: z.array(
    z.object({
      id: z.string().optional(),
      author: z.string(),
      body: z.string(),
      verdict: z.string().optional(),
      path: z.string().optional(),
      line: z.number().optional(),
    }),
  ),
})
export type PullDetails = z.infer<typeof pullDetailsSchema>
