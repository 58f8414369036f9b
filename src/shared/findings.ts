// A second agent's review of a task, and what it found.
import { z } from 'zod'
import { KiB } from './limits'

export const REVIEW_LIMITS = {
  focusLength: 4000,
  /** A larger diff is only in a file that the reviewer can read. */
  promptDiffLength: 100 * KiB,
  findings: 100,
  findingLength: 8000,
  /** Open or kept, in one task. */
  undecidedFindings: 200,
  replyLength: 1024 * KiB,
  minutes: 30,
} as const

const LONGEST_QUOTE = 300
export const quoteOf = (line: string): string => line.slice(0, LONGEST_QUOTE)

const spotLineSchema = z.object({
  line: z.number(),
  /** Then `line` counts in the old file. */
  isRemoved: z.boolean(),
  code: z.string(),
  /** The tree that `line` counts in. A comment that an earlier release stored has no tree, anchor or version. */
  tree: z.string().optional(),
  anchor: z
    .object({ lines: z.array(z.number()), landmarks: z.array(z.number()), own: z.number() })
    .optional(),
})
export type SpotLine = z.infer<typeof spotLineSchema>

/** The line that a comment is about, or the last of its lines, as it was when the comment was begun. */
const spotSchema = spotLineSchema.extend({
  id: z.string(),
  path: z.string(),
  version: z.string().optional(),
  /** For several lines: the first, and what is quoted of them. */
  start: spotLineSchema.optional(),
  passage: z.array(z.string()).optional(),
  /** It was begun in a diff that ignores whitespace, where other lines may count as removed. */
  ignoreWhitespace: z.boolean().optional(),
})
export type Spot = z.infer<typeof spotSchema>

export const findingStateSchema = z.enum(['open', 'kept', 'dropped', 'sent'])

export const findingSchema = z.object({
  id: z.string(),
  reviewId: z.string(),
  /** The name of the agent or profile. */
  reviewer: z.string(),
  state: findingStateSchema,
  text: z.string(),
  severity: z.enum(['high', 'medium', 'low']).optional(),
  /** As the reviewer named them. Neither need exist. */
  path: z.string().optional(),
  line: z.number().optional(),
  /** Set if the files that were reviewed have that line. */
  spot: spotSchema.optional(),
})
export type Finding = z.infer<typeof findingSchema>

export const isUnsettled = ({ state }: Finding): boolean => state === 'open' || state === 'kept'

export const agentReviewSchema = z.object({
  id: z.string(),
  provider: z.string(),
  profile: z.string().optional(),
  reviewer: z.string(),
  model: z.string().optional(),
  focus: z.string().optional(),
  /** The files that it was given: the `to` of a `review.changes`. */
  tree: z.string(),
  startedAt: z.number(),
  state: z.enum(['running', 'done', 'failed', 'cancelled']),
  /** What it is doing, or why it failed or was cancelled. */
  detail: z.string().optional(),
  /** How many findings it gave. */
  found: z.number().optional(),
  /** The start of what it said besides. */
  summary: z.string().optional(),
  /** What the user should know of how it went, such as that its reply was not in the asked form. */
  notes: z.array(z.string()).optional(),
  hasReply: z.boolean().optional(),
})
export type AgentReview = z.infer<typeof agentReviewSchema>
