// What the pull-request loop stores, and what one look at GitHub tells it.
import { z } from 'zod'
import { heldCommentSchema } from '@shared/pull-loop'
import type { Pull } from '@shared/review'

const tipSchema = z.object({ name: z.string(), ref: z.string(), commit: z.string() })

/** `keys` stand for what it tells the agent of, and `about` names that. */
const roundSchema = z.object({ about: z.string(), keys: z.array(z.string()), hasComments: z.boolean() })
export type Round = z.infer<typeof roundSchema>

/** Each rests on a look, and is given up for a new look when that may be out of date. */
const moveSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('ask'), round: roundSchema, prompt: z.string() }),
  z.object({ kind: z.literal('take'), tip: tipSchema, isPushed: z.boolean() }),
  z.object({ kind: z.literal('merge'), head: z.string() }),
])
export type Move = z.infer<typeof moveSchema>

const standingSchema = z.object({
  /** `crowded` waits for other loops' agents. */
  kind: z.enum(['waiting', 'crowded', 'resting', 'green', 'halted']),
  text: z.string(),
  output: z.string().optional(),
  wakeAt: z.number().optional(),
  /** The cause is in the task's files, so a change of those may end it. */
  isLocal: z.boolean().optional(),
  /** What Retry does besides looking again: pushes the task's files, forgets these keys, grants more rounds, merges after all, or does without the unproven checks. */
  retry: z
    .object({
      pushes: z.boolean().optional(),
      forgets: z.array(z.string()).optional(),
      addsRounds: z.boolean().optional(),
      merges: z.boolean().optional(),
      waives: z.boolean().optional(),
    })
    .optional(),
})
export type Standing = z.infer<typeof standingSchema>

export const loopSchema = z.object({
  url: z.string(),
  merges: z.boolean(),
  round: z.number(),
  rounds: z.number(),
  /** The keys of the failures, conflicts and comments that the agent has had, or the user has dismissed. */
  sent: z.array(z.string()),
  held: z.array(heldCommentSchema),
  standing: standingSchema,

  /** Of the pull request, as it was last seen by anyone. */
  mark: z.string(),
  isLookDue: z.boolean(),
  /** Its commit and its checks, and since when each has been so. `before` names the checks of earlier commits. */
  seen: z
    .object({
      head: z.string(),
      headAt: z.number(),
      checks: z.string(),
      checksAt: z.number(),
      names: z.array(z.string()),
      before: z.array(z.string()),
    })
    .optional(),
  /** The last commit of the pull request that the task is known to have had. */
  shared: z.string().optional(),
  /** The task's `revision` at the last look. */
  revision: z.number().optional(),

  move: moveSchema.optional(),
  /** The agent has this round. */
  fix: roundSchema.optional(),
  /** When the first turn began whose changes have not been pushed. */
  turnAt: z.number().optional(),
  /** Due. With `since`, only if the turns from then on have changed something. */
  push: z.object({ at: z.number(), since: z.number().optional(), round: roundSchema.optional() }).optional(),
  /** The agent has changed nothing for this round, and has not made up for that since. */
  idleRound: roundSchema.optional(),
  /** Checks that have failed, and have not passed on any commit since. */
  unproven: z.array(z.string()).optional(),
  /** GitHub has merged it, and that is still to be fetched. */
  isMerged: z.boolean().optional(),
  /** How often a merge of this commit has been refused, and whether GitHub has taken one on. */
  merge: z.object({ head: z.string(), refusals: z.number(), isAsked: z.boolean().optional() }).optional(),

  /** `busy` also stands for the task's other work, and `parked` for that when it waits, as at a usage limit. */
  agent: z.enum(['busy', 'parked', 'halted', 'at-rest']),
  offline: z.object({ count: z.number(), reason: z.string(), until: z.number().optional() }).optional(),
  /** Stop Everything holds it. One that has `failed` cannot be `paused`, and so stays failed until it is continued. */
  stop: z.enum(['asked', 'paused', 'failed']).optional(),
})
export type Loop = z.infer<typeof loopSchema>

/** One thing to tell the agent of. It has been told if any of the keys has been sent. */
export interface Item {
  keys: string[]
  name: string
  text: string
}

export interface Sight {
  mark: string
  pull: Pull
  /** `none` includes checks that were all skipped. */
  checks: Pull['checks']
  names: string[]
  pending: string[]
  failed: string[]
  /** Not those that were skipped. */
  passed: string[]
  /** Changes with each run and each result. */
  checksMark: string
  /** Its repository has workflows, or its base has checks. */
  expectsChecks: boolean
  /** GitHub works out whether it conflicts some time after a push. */
  isMergeKnown: boolean
  wantsChanges: boolean
  /** It does not go into the task's base, or that is another task's branch. */
  isAstray: boolean
  branch: {
    /** GitHub's API has yet to see the last push. */
    isLagging?: boolean
    hasUnpushed?: boolean
    /** It has commits that the task lacks, on top of those that it had. */
    theirs?: z.infer<typeof tipSchema>
    /** How to catch up with a branch that somebody has replaced. */
    rewritten?: string
  }
  /** Set if the pull request conflicts with its base, or has to have its newest commits. */
  base?: { tip: z.infer<typeof tipSchema>; isTaken: boolean; conflict?: Item }
  failures: Item[]
  /** Checks that were cancelled or wait for an approval, which no change mends. */
  unrun: string[]
  /** New ones, from people with write access. */
  comments: Item[]
  held: Loop['held']
}
