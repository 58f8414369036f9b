import { z } from 'zod'
import { actionSchema } from './chat'

const optionSchema = z.object({
  id: z.string(),
  label: z.string(),
  description: z.string().optional(),
  effect: z.enum(['allow', 'deny', 'answer']),
  /** Whether an answer's `text` goes with it: the answer itself, or the reason for a denial. */
  text: z.enum(['required', 'optional']).optional(),
})
export type RequestOption = z.infer<typeof optionSchema>

/** An approval or question that an agent is waiting on. */
export const requestSchema = actionSchema.extend({
  id: z.string(),
  sessionId: z.string(),
  /** The tool call in its chat that waits on it. */
  itemId: z.string().optional(),
  /** An `attention` has no options: its agent offers no channel, so it is answered in the pane. */
  kind: z.enum(['approval', 'question', 'attention']),
  /** The agent's reason, or the plan that it wants approved. */
  text: z.string().optional(),
  options: z.array(optionSchema),
  /** Several options may be chosen together. */
  isMultiple: z.boolean().optional(),
  /** The answer is a password or key, to be hidden as it is typed. */
  isSecret: z.boolean().optional(),
  /** It was too large to be shown whole. */
  isCut: z.boolean().optional(),
  createdAt: z.number(),
})
export type AgentRequest = z.infer<typeof requestSchema>

export const loggedAnswerSchema = z.object({
  requestId: z.string(),
  sessionId: z.string(),
  sessionName: z.string().optional(),
  taskTitle: z.string().optional(),
  title: z.string(),
  command: z.string().optional(),
  /** The labels of what was chosen. */
  answer: z.string(),
  effect: optionSchema.shape.effect,
  /** The name that the client gave in `initialize`. */
  client: z.string().optional(),
  at: z.number(),
})
export type LoggedAnswer = z.infer<typeof loggedAnswerSchema>
