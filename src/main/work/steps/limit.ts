import { z } from 'zod'
import type { Steps } from '../workflow'

const schema = z.object({
  /** It is `examining` a failure, `acting` on a limit, `waiting` for a way on, or `queued` for a slot. */
  phase: z.enum(['examining', 'acting', 'waiting', 'queued']),
  /** When the turn failed. */
  at: z.number(),
  detail: z.string().optional(),
  /** False if the agent never began on its prompt. */
  wasInTurn: z.boolean(),
  /** Chosen beforehand, so that a repeat can tell whether the work has been handed over. */
  successorId: z.string(),
  /** Why it waits. */
  text: z.string().optional(),
  /** Why a hand-over has failed. It is not tried again. */
  refusal: z.string().optional(),
})
export type LimitWait = z.infer<typeof schema>

export type LimitResult =
  | { type: 'limited' | 'slot' | 'over' }
  | { type: 'wait'; text: string; refusal?: string }

/** A result has the `at` of the failure that it is about, since the next one may have overtaken it. */
export type LimitEvent = (LimitResult & { at: number }) | { type: 'failed-again'; state: LimitWait }

export interface LimitFacts {
  /** Its turn is still unfinished, and the user has not called the wait off. */
  isWanted: boolean
  /** Absent while that is not known. */
  outlook?: { way: 'free' } | { way: 'stand-in'; limit: string } | { way: 'wait'; text: string }
}

export const waitText = (limit: string, refusal: string): string => `${limit}. ${refusal}`

/** Takes unattended work past a usage limit. The result is a problem, if it could not. */
export const limitSteps: Steps<LimitWait, LimitEvent, { problem?: string }, LimitFacts> = {
  kind: 'limit',
  schema,
  step(state, event, { isWanted, outlook }) {
    const { phase, refusal } = state
    if (event.type === 'failed-again') return { state: event.state }
    if ('at' in event && event.at !== state.at) return { state }
    if (event.type === 'over') return { result: {} }
    if (event.type === 'error') return { result: { problem: event.reason } }
    if (event.type === 'limited' || event.type === 'slot') return { state: { ...state, phase: 'acting' } }
    if (event.type === 'wait')
      return { state: { ...state, phase: 'waiting', text: event.text, refusal: event.refusal ?? refusal } }
    if (phase === 'examining' || phase === 'acting' || event.type === 'paused') return { state }
    if (event.type === 'resumed') return { state: { ...state, phase: 'acting', refusal: undefined } }
    if (!isWanted) return { result: {} }
    if (phase === 'queued' || !outlook) return { state }
    if (outlook.way === 'wait') return { state: { ...state, text: outlook.text } }
    if (outlook.way === 'stand-in' && refusal)
      return { state: { ...state, text: waitText(outlook.limit, refusal) } }
    return { state: { ...state, phase: 'queued' } }
  },
  plan: ({ phase }) => (phase === 'waiting' ? 'wait' : 'perform'),
  describe: ({ phase, text = '' }) =>
    ({
      examining: { text: 'Looking at why its agent has stopped.' },
      acting: { text: 'Going on after a usage limit.' },
      waiting: { text, isParked: true },
      queued: { text: 'It goes on after a usage limit once a slot is free.', isParked: true },
    })[phase],
}
