import { z } from 'zod'
import { receiptSchema } from './review'

export const stageSchema = z.enum(['backlog', 'working', 'needs-you', 'review', 'idle', 'landed'])
export type Stage = z.infer<typeof stageSchema>

/** Why a task needs the user. `paused` is work that Stop Everything has halted. */
export const needSchema = z.enum([
  'request',
  'failed-turn',
  'cut-off',
  'paused-queue',
  'failed-start',
  'failed-setup',
  'failed-check',
  'failed-landing',
  'failed-pull',
  'over-budget',
  'paused',
  'missing',
])
export type Need = z.infer<typeof needSchema>

/** Work that only has to go on. A failed start, set-up, check or landing would fail again unless something is mended first. */
export const isHalt = (need: Need | undefined): boolean =>
  need === 'failed-turn' || need === 'cut-off' || need === 'paused-queue' || need === 'paused'

/** What the user would do next. `tasks.continue` does `retry` and `continue`. */
export const nextActionSchema = z.enum(['answer', 'retry', 'continue', 'review', 'land', 'archive'])
export type NextAction = z.infer<typeof nextActionSchema>

export const timelineEventSchema = z.object({
  at: z.number(),
  kind: z.enum([
    'created',
    'backlog',
    'setup',
    'agent',
    'turn',
    'check',
    'review',
    'landing',
    'files',
    'commit',
    'pull',
    'base',
    'schedule',
    'limit',
    'sandbox',
    'lifecycle',
    'paused',
    'failed',
  ]),
  text: z.string(),
  /** Of a landing that Muster made. */
  receipt: receiptSchema.optional(),
})
export type TimelineEvent = z.infer<typeof timelineEventSchema>

/** Work that Muster has taken on and not finished. It outlasts a restart. */
export const workflowSchema = z.object({
  id: z.string(),
  kind: z.enum(['start', 'setup', 'check', 'finish', 'land', 'keep', 'continue', 'limit', 'pull']),
  taskId: z.string().optional(),
  sessionId: z.string().optional(),
  /** What it is doing, or waiting for. */
  text: z.string(),
  isPaused: z.boolean(),
  createdAt: z.number(),
})
export type Workflow = z.infer<typeof workflowSchema>
