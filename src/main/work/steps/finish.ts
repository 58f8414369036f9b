import { z } from 'zod'
import type { TurnEnd } from '../../sessions/turns'
import type { Steps } from '../workflow'

const schema = z.object({
  /** When the agent took this work up. */
  since: z.number(),
  /** The agent that did. A revert has none. */
  sessionId: z.string().optional(),
  /** It goes on with a turn that did not finish, so what that one changed counts too. */
  isCarriedOn: z.boolean().optional(),
  /** How the last turn since then has ended. */
  outcome: z.enum(['done', 'interrupted', 'failed', 'cut-off']).optional(),
  isDue: z.boolean().optional(),
  problem: z.string().optional(),
  output: z.string().optional(),
})
export type Finishing = z.infer<typeof schema>

export type FinishEvent =
  | { type: 'ended'; outcome: TurnEnd['outcome'] }
  | { type: 'done' }
  | { type: 'overtaken' }

export interface FinishFacts {
  /** `halted`: it is being stopped, or has failed, been cut off or left prompts unsent. */
  agent: 'at-work' | 'halted' | 'at-rest'
  /** With code 0, which is all that a program without signals can say. */
  hasExitedWell: boolean
}

/** It lasts for one stretch of an agent's work. Whatever ends that badly ends it too, and the next turn begins another. */
export const finishSteps: Steps<Finishing, FinishEvent, true, FinishFacts> = {
  kind: 'finish',
  schema,
  step(before, event, { agent, hasExitedWell }) {
    if (event.type === 'done') return { result: true }
    if (event.type === 'error') return { state: { ...before, problem: event.reason, output: event.output } }
    const state = { ...before }
    if (event.type === 'ended') state.outcome = event.outcome
    // A whole turn can come and go while it is due, or paused.
    if (event.type === 'ended' && event.outcome !== 'done') state.isDue = false
    if (event.type === 'resumed') state.problem = state.output = undefined
    // A new turn mends a failure, or at least has to end first.
    if (event.type === 'overtaken' || (state.problem !== undefined && agent === 'at-work'))
      return { state: { ...state, isDue: false, problem: undefined, output: undefined, isCarriedOn: true } }
    // The session's own record does not show the end yet.
    if (state.isDue || event.type === 'ended') return { state }
    if (agent === 'at-work') return event.type === 'paused' && state.sessionId ? { result: true } : { state }
    const hasEndedWell = state.outcome ? state.outcome === 'done' : hasExitedWell
    return agent === 'at-rest' && hasEndedWell ? { state: { ...state, isDue: true } } : { result: true }
  },
  plan: ({ isDue, problem }) => (isDue && problem === undefined ? 'perform' : 'wait'),
  describe({ isDue, problem, output }) {
    if (problem !== undefined)
      return { text: `Its pull request was not opened. ${problem}`, hasFailed: true, output }
    return isDue ? { text: 'Finishing it.' } : { text: 'Waiting for its agent to end.', awaitsAgent: true }
  },
}
