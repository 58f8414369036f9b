import { z } from 'zod'
import type { TurnEnd } from '../../sessions/turns'
import type { Steps } from '../workflow'

/** A job may be a server, which never ends. */
export const JOBS_PATIENCE_MS = 10 * 60_000
/** At opening a pull request while GitHub cannot be reached. The waits double, and come to about an hour. */
const MOST_TRIES = 8

const schema = z.object({
  /** When the agent took this work up. */
  since: z.number(),
  /** The agent that did. A revert has none. */
  sessionId: z.string().optional(),
  /** It goes on with a turn that did not finish, so what that one changed counts too. */
  isCarriedOn: z.boolean().optional(),
  /** How the last turn since then has ended. */
  outcome: z.enum(['done', 'interrupted', 'failed', 'cut-off']).optional(),
  /** Set while it waits for the jobs that its agent has left in the background. */
  waitsUntil: z.number().optional(),
  isDue: z.boolean().optional(),
  offline: z.object({ count: z.number(), reason: z.string(), until: z.number().optional() }).optional(),
  problem: z.string().optional(),
  output: z.string().optional(),
})
export type Finishing = z.infer<typeof schema>

export type FinishEvent =
  | { type: 'ended'; outcome: TurnEnd['outcome'] }
  | { type: 'done' }
  | { type: 'overtaken' }
  | { type: 'unreachable'; reason: string; pollMs: number }

export interface FinishFacts {
  /** `halted`: it is being stopped, or has failed, been cut off or left prompts unsent. */
  agent: 'at-work' | 'halted' | 'at-rest'
  /** With code 0, which is all that a program without signals can say. */
  hasExitedWell: boolean
  /** In the background. They are `lost` with the agent that had them. */
  jobs: 'running' | 'none' | 'lost'
  now: number
}

export type FinishEnd = 'over' | 'jobs-lost'

/** It lasts for one stretch of an agent's work. Whatever ends that badly ends it too, and the next turn begins another. */
export const finishSteps: Steps<Finishing, FinishEvent, FinishEnd, FinishFacts> = {
  kind: 'finish',
  schema,
  step(before, event, { agent, hasExitedWell, jobs, now }) {
    if (event.type === 'done') return { result: 'over' }
    if (event.type === 'error')
      return { state: { ...before, offline: undefined, problem: event.reason, output: event.output } }
    if (event.type === 'unreachable') {
      const { reason, pollMs } = event
      const count = (before.offline?.count ?? 0) + 1
      if (count >= MOST_TRIES) return { state: { ...before, offline: undefined, problem: reason } }
      return { state: { ...before, offline: { count, reason, until: now + pollMs * 2 ** (count - 1) } } }
    }
    if (before.waitsUntil && (jobs === 'lost' || event.type === 'restarted' || event.type === 'paused'))
      return { result: 'jobs-lost' }
    const state: Finishing = { ...before, waitsUntil: undefined }
    if (state.offline && event.type === 'timer') state.offline = { ...state.offline, until: undefined }
    if (agent === 'at-work' || event.type === 'resumed' || event.type === 'restarted')
      state.offline = undefined
    if (event.type === 'ended') state.outcome = event.outcome
    // A whole turn can come and go while it is due, or paused.
    if (event.type === 'ended' && event.outcome !== 'done') state.isDue = false
    if (event.type === 'resumed') state.problem = state.output = undefined
    // A new turn mends a failure, or at least has to end first.
    if (event.type === 'overtaken' || (state.problem !== undefined && agent === 'at-work'))
      return { state: { ...state, isDue: false, problem: undefined, output: undefined, isCarriedOn: true } }
    // The session's own record does not show the end yet.
    if (state.isDue || event.type === 'ended') return { state }
    if (agent === 'at-work')
      return event.type === 'paused' && state.sessionId ? { result: 'over' } : { state }
    const hasEndedWell = state.outcome ? state.outcome === 'done' : hasExitedWell
    if (agent !== 'at-rest' || !hasEndedWell) return { result: 'over' }
    const waitsUntil = before.waitsUntil ?? now + JOBS_PATIENCE_MS
    return {
      state: jobs === 'running' && now < waitsUntil ? { ...state, waitsUntil } : { ...state, isDue: true },
    }
  },
  plan({ isDue, problem, waitsUntil, offline }) {
    if (isDue && problem === undefined) return offline?.until ? { wakeAt: offline.until } : 'perform'
    return waitsUntil ? { wakeAt: waitsUntil } : 'wait'
  },
  describe({ isDue, problem, output, waitsUntil, offline }) {
    if (problem !== undefined)
      return { text: `Its pull request was not opened. ${problem}`, hasFailed: true, output }
    if (isDue && offline)
      return { text: `GitHub cannot be reached, and is tried again. ${offline.reason}`, isParked: true }
    if (waitsUntil) return { text: 'Waiting for what its agent runs in the background.', awaitsAgent: true }
    return isDue ? { text: 'Finishing it.' } : { text: 'Waiting for its agent to end.', awaitsAgent: true }
  },
}
