import { z } from 'zod'
import { LOCKS } from './choices'
import type { IMAGE_TYPES } from './choices'

export const fileDiffSchema = z.object({
  path: z.string(),
  /** Unified hunks, without file headers. */
  patch: z.string(),
})
export type FileDiff = z.infer<typeof fileDiffSchema>

export const planStepSchema = z.object({ text: z.string(), status: z.enum(['pending', 'active', 'done']) })
export type PlanStep = z.infer<typeof planStepSchema>

/** What a tool is asked to do, in the terms that every provider is translated into. */
export const actionSchema = z.object({
  title: z.string(),
  command: z.string().optional(),
  /** Its input, where that is neither a command nor a change to files. */
  input: z.string().optional(),
  diffs: z.array(fileDiffSchema).optional(),
})
export type Action = z.infer<typeof actionSchema>

const toolStatusSchema = z.enum(['running', 'done', 'failed', 'denied', 'stopped'])
export type ToolStatus = z.infer<typeof toolStatusSchema>

/** `position` orders a conversation, and rises by one. */
const placed = { id: z.string(), position: z.number(), at: z.number() }

export const chatItemSchema = z.discriminatedUnion('kind', [
  z.object({
    ...placed,
    kind: z.literal('user'),
    text: z.string(),
    /** How many images go with it. `chat.image` returns each. */
    images: z.number().optional(),
    /** What the turn's preparation added for the agent. */
    context: z.string().optional(),
    /** Absent once the agent has it. One that is `joining` waits for the running turn to take it in. */
    status: z.enum(['preparing', 'joining', 'not-sent']).optional(),
    /** The agent's own name for it. */
    anchor: z.string().optional(),
  }),
  z.object({ ...placed, kind: z.literal('assistant'), text: z.string() }),
  z.object({ ...placed, kind: z.literal('reasoning'), text: z.string() }),
  actionSchema.extend({
    ...placed,
    kind: z.literal('tool'),
    output: z.string().optional(),
    status: toolStatusSchema,
  }),
  z.object({ ...placed, kind: z.literal('plan'), steps: z.array(planStepSchema) }),
  z.object({ ...placed, kind: z.literal('notice'), text: z.string(), isError: z.boolean().optional() }),
])
export type ChatItem = z.infer<typeof chatItemSchema>
export type UserItem = Extract<ChatItem, { kind: 'user' }>

/** How much of one of the account's allowances is gone. */
const allowanceSchema = z.object({
  /** Such as "5-hour". */
  name: z.string(),
  usedPercent: z.number(),
  resetsAt: z.number().optional(),
})
export type Allowance = z.infer<typeof allowanceSchema>

/** Only what the agent reports. The counts are totals for the conversation, and input includes cached tokens. */
export const usageSchema = z.object({
  inputTokens: z.number().optional(),
  outputTokens: z.number().optional(),
  costUsd: z.number().optional(),
  contextTokens: z.number().optional(),
  contextWindow: z.number().optional(),
  rateLimits: z.array(allowanceSchema).optional(),
})
export type Usage = z.infer<typeof usageSchema>

export const capabilitySchema = z.enum([
  'steer',
  'images',
  'model',
  'reasoning',
  'permissions',
  'compact',
  'clear',
  'switchMode',
  'rewind',
])
export type Capability = z.infer<typeof capabilitySchema>

/** A command or skill, which a message runs by starting with `/name`. */
export const chatCommandSchema = z.object({
  name: z.string(),
  description: z.string(),
  argumentHint: z.string().optional(),
})
export type ChatCommand = z.infer<typeof chatCommandSchema>

const choiceSchema = z.object({ id: z.string(), name: z.string().optional() })

/** What a chat session can be set to. */
export const chatOptionsSchema = z.object({
  models: z.array(choiceSchema.extend({ reasoning: z.array(z.string()).optional() })),
  /** The levels for a model that lists none of its own. */
  reasoning: z.array(z.string()),
  permissions: z.array(choiceSchema),
  /** What the agent says that it uses now, which a session's own fields leave out unless the user chose it. */
  current: z.object({
    model: z.string().optional(),
    reasoning: z.string().optional(),
    permissions: z.string().optional(),
  }),
})
export type ChatOptions = z.infer<typeof chatOptionsSchema>

export interface Image {
  mimeType: (typeof IMAGE_TYPES)[number]
  /** Base64. */
  data: string
}

/** What holds the turn lock. */
export const lockSchema = z.enum(LOCKS)
export type Lock = z.infer<typeof lockSchema>
