import { z } from 'zod'
import { landOrderSchema } from '@shared/review'
import type { Steps } from '../workflow'

/** A landing that keeps being cut off may be the cause. */
const MOST_RESTARTS = 3

const failureSchema = z.object({
  failure: z.enum(['conflict', 'check', 'other']),
  reason: z.string(),
  output: z.string().optional(),
  files: z.string().optional(),
})
export type Failure = z.infer<typeof failureSchema>

const schema = landOrderSchema.extend({
  /** The files that the user was shown, and the commit under them. Only a fix round may add to them. */
  shown: z.object({ tree: z.string(), head: z.string().optional() }).optional(),
  /** It needs a check, and gives up when it fails as it did the last time, which `likeness` stands for. */
  isUnattended: z.boolean().optional(),
  likeness: z.string().optional(),
  round: z.number(),
  rounds: z.number(),
  restarts: z.number(),
  /** Set while the agent has a failure to mend. It has a `sessionId` once the agent has been asked. */
  fix: z
    .object({
      failure: failureSchema,
      sessionId: z.string().optional(),
      hasAnswered: z.boolean().optional(),
      wasCutOff: z.boolean().optional(),
    })
    .optional(),
})
export type Land = z.infer<typeof schema>

export interface Landed {
  commit: string
  note?: string
}

export type LandEvent =
  | ({ type: 'landed' } & Landed)
  | ({ type: 'failed'; likeness?: string } & Failure)
  | { type: 'asked'; sessionId: string }
export type LandEnd = { round: number; rounds: number } & ({ landed: Landed } | { failed: Failure })

export interface LandFacts {
  /** The base got it just before Muster ended. */
  landed?: Landed
  /** `halted`: it was cut off or has prompts waiting, and the user can have it go on. */
  agent: 'at-work' | 'halted' | 'at-rest'
}

export const landSteps: Steps<Land, LandEvent, LandEnd, LandFacts> = {
  kind: 'land',
  schema,
  step(state, event, facts) {
    const { round, rounds, fix } = state
    const landed = ({ commit, note }: Landed): { result: LandEnd } => ({
      result: { round, rounds, landed: { commit, note } },
    })
    const failed = (failure: Failure): { result: LandEnd } => ({ result: { round, rounds, failed: failure } })
    if (event.type === 'landed') return landed(event)
    if (event.type === 'error') return failed(fix?.failure ?? { failure: 'other', reason: event.reason })
    if (event.type === 'failed') {
      const failure = {
        failure: event.failure,
        reason: event.reason,
        output: event.output,
        files: event.files,
      }
      const { likeness } = event
      if (state.isUnattended && round > 0 && likeness === state.likeness)
        return failed({ ...failure, reason: `${failure.reason} The agent’s fix made no difference.` })
      const mayFix = failure.failure !== 'other' && round < rounds
      return mayFix
        ? { state: { ...state, likeness, round: round + 1, restarts: 0, shown: undefined, fix: { failure } } }
        : failed(failure)
    }
    if (!fix) {
      if (event.type !== 'restarted') return { state }
      if (facts.landed) return landed(facts.landed)
      return state.restarts < MOST_RESTARTS
        ? { state: { ...state, restarts: state.restarts + 1 } }
        : failed({
            failure: 'other',
            reason: `Muster ended ${MOST_RESTARTS + 1} times during it. Its base is as it was.`,
          })
    }

    const next = { ...fix }
    // An agent that was cut off may have lost the request, so the same failure again says nothing about its fix.
    const tryAgain = ({ hasAnswered, wasCutOff }: typeof fix): { state: Land } => ({
      state: { ...state, fix: undefined, likeness: hasAnswered && !wasCutOff ? state.likeness : '' },
    })
    if (event.type === 'paused') return { state }
    if (event.type === 'asked') next.sessionId = event.sessionId
    if (event.type === 'turn-ended' && event.sessionId === (fix.sessionId || event.sessionId)) {
      if (event.outcome !== 'done') return failed(fix.failure)
      next.hasAnswered = true
    }
    if (event.type === 'restarted' || event.type === 'resumed') {
      // Whether it was asked, or has answered, cannot be known. Another try tells, and asks nothing twice in one round.
      if (facts.agent === 'at-rest') return tryAgain(fix)
      Object.assign(next, { sessionId: fix.sessionId ?? '', wasCutOff: true })
    }
    const isPending =
      next.sessionId === undefined ||
      facts.agent === 'at-work' ||
      (facts.agent === 'halted' && next.wasCutOff)
    if (isPending) return { state: { ...state, fix: next } }
    return next.hasAnswered ? tryAgain(next) : failed(fix.failure)
  },
  plan: ({ fix }) => (fix?.sessionId === undefined ? 'perform' : 'wait'),
  describe: ({ fix, round, rounds }) =>
    fix
      ? {
          text: `${fix.failure.reason} The agent is fixing it, round ${round} of ${rounds}.`,
          awaitsAgent: true,
        }
      : { text: 'Landing.' },
}
