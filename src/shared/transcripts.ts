import { z } from 'zod'
import { actionSchema, planStepSchema } from './chat'
import { id, path } from './fields'

/** `home` is given only where it is not the agent's usual folder. */
export const locatorSchema = z.object({ provider: id, id, home: path.optional() })
export type Locator = z.infer<typeof locatorSchema>

/** `persisted` means that no runtime is known to hold it. */
export const runtimeStateSchema = z.enum(['persisted', 'idle', 'busy', 'waiting', 'unknown'])
export type RuntimeState = z.infer<typeof runtimeStateSchema>

export const runtimeSchema = z.object({
  provider: z.string(),
  id: z.string(),
  state: runtimeStateSchema,
  /** Set when one of this engine's sessions holds it. */
  sessionId: z.string().optional(),
})
export type Runtime = z.infer<typeof runtimeSchema>

export const transcriptSchema = z.object({
  locator: locatorSchema,
  cwd: z.string(),
  /** The repository that `cwd` belongs to, which is the same for all its worktrees. Otherwise `cwd`. */
  project: z.string(),
  title: z.string(),
  updatedAt: z.number(),
  /** Known once it has been indexed. It includes its subagents'. */
  tokens: z.number().optional(),
})
export type Transcript = z.infer<typeof transcriptSchema>

/** Messages are only ever added, so a tool's result is a message of its own: `tool`, after its `tool_call`. */
export const messageSchema = actionSchema.omit({ title: true }).extend({
  role: z.enum(['user', 'assistant', 'reasoning', 'tool_call', 'tool', 'plan', 'system']),
  text: z.string(),
  at: z.number().optional(),
  callId: z.string().optional(),
  steps: z.array(planStepSchema).optional(),
  isError: z.boolean().optional(),
  /** For a tool's result that `isError`: it was not allowed to run. */
  isDenied: z.boolean().optional(),
})
export type TranscriptMessage = z.infer<typeof messageSchema>

export const messagePageSchema = z.object({
  messages: z.array(messageSchema),
  /** The index of the first of them in the conversation. */
  from: z.number(),
})
export type MessagePage = z.infer<typeof messagePageSchema>

/** `skipped` counts the records so far that were damaged or of an unknown kind. */
export type TranscriptChange = { type: 'snapshot' | 'appended'; skipped: number } & MessagePage
export type TranscriptEvent =
  | (TranscriptChange & { sequence: number })
  | { type: 'runtime_state'; state: RuntimeState }

export const hitSchema = transcriptSchema.extend({
  /** The index of the message. A hit in a title has none. */
  index: z.number().optional(),
  role: messageSchema.shape.role.optional(),
  snippet: z.string(),
  /** Where the query's words start and end in `snippet`. */
  highlights: z.array(z.tuple([z.number(), z.number()])),
})
export type Hit = z.infer<typeof hitSchema>

/** In conversations. */
export const progressSchema = z.object({ done: z.number(), total: z.number() })
export type Progress = z.infer<typeof progressSchema>

/** Input includes cached tokens. Cost is only what agents report. */
export const tallySchema = z.object({
  inputTokens: z.number(),
  cachedTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().optional(),
})
export type Tally = z.infer<typeof tallySchema>

const groupsSchema = z.array(tallySchema.extend({ key: z.string(), label: z.string() }))
export const rateLimitSchema = z.object({
  provider: z.string(),
  windowMinutes: z.number(),
  usedPercent: z.number(),
  resetsAt: z.number().optional(),
  /** When it was reported. */
  at: z.number(),
})
export type RateLimit = z.infer<typeof rateLimitSchema>

export const usageSummarySchema = z.object({
  total: tallySchema,
  /** Days are given as YYYY-MM-DD, oldest first. The others are largest first. */
  byDay: groupsSchema,
  byProject: groupsSchema,
  byTask: groupsSchema,
  byModel: groupsSchema,
  limits: z.array(rateLimitSchema),
})
export type UsageSummary = z.infer<typeof usageSummarySchema>
