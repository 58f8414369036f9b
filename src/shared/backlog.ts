import { z } from 'zod'
import { accountLimitSchema, budgetSchema, spentSchema } from './budget'
import { receiptSchema } from './review'
import { timelineEventSchema } from './stage'

export const whenSchema = z.enum(['now', 'queued', 'held'])
export type When = z.infer<typeof whenSchema>

/** `merge` is `pull-request`, and merges that once it is green. */
export const finishSchema = z.enum(['review', 'land', 'pull-request', 'merge'])
export type Finish = z.infer<typeof finishSchema>

export const opensPull = (finish: Finish | undefined): boolean =>
  finish === 'pull-request' || finish === 'merge'

/** Only `landed` meets a dependency. One that is `coming` gets there by itself, and a `stuck` one waits for one that does not. */
export const standingSchema = z.enum([
  'landed',
  'coming',
  'held',
  'stuck',
  'needs-you',
  'review',
  'pull-request',
  'unchanged',
  'reverted',
  'archived',
  'deleted',
])
export type Standing = z.infer<typeof standingSchema>

export const dependencySchema = z.object({
  id: z.string(),
  title: z.string(),
  standing: standingSchema,
  /** What a base must hold to have its work. Absent for a task of another project. */
  commit: z.string().optional(),
})
export type Dependency = z.infer<typeof dependencySchema>

export const backlogStatusSchema = z.object({
  /** While this is set, no queued task starts. `by` is `failures` or `budget` when it has paused itself. */
  pause: z
    .object({ by: z.enum(['user', 'stop', 'failures', 'budget']), reason: z.string(), at: z.number() })
    .optional(),
  /** When unattended work last came to rest, if that was after the report was read. */
  newsAt: z.number().optional(),
  /** For all its tasks together. `spent` counts from when it was set. */
  budget: budgetSchema.optional(),
  spent: spentSchema.optional(),
  /** The accounts that are at their usage limit. */
  limits: z.array(accountLimitSchema).optional(),
})
export type BacklogStatus = z.infer<typeof backlogStatusSchema>

/** The timeline entries that a report repeats, since they tell what was done or refused with nobody there. */
export const noteSchema = timelineEventSchema
  .omit({ receipt: true })
  .extend({ kind: z.enum(['pull', 'limit', 'sandbox', 'schedule']) })
export type Note = z.infer<typeof noteSchema>

export const reportLineSchema = z.object({
  taskId: z.string(),
  projectId: z.string(),
  title: z.string(),
  outcome: z.enum(['landed', 'reverted', 'needs-you', 'review', 'working', 'unchanged', 'not-started']),
  /** What became of it, or why it is where it is. */
  text: z.string(),
  /** The entry of its timeline that the line rests on. */
  event: timelineEventSchema.omit({ receipt: true }),
  receipt: receiptSchema.optional(),
  /** On a task's last line: up to six, oldest first, with the latest of each kind among them. */
  notes: z.array(noteSchema).optional(),
  /** How many more its timeline has. */
  moreNotes: z.number().optional(),
  /** For a scheduled run that changed nothing, what its agent said, up to 2,000 characters. */
  reply: z.string().optional(),
  /** `tasks.revert` takes it back. */
  canRevert: z.boolean().optional(),
  /** Of the whole task. */
  workMs: z.number().optional(),
  tokens: z.number().optional(),
})
export type ReportLine = z.infer<typeof reportLineSchema>
