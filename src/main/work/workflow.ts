// What a workflow is: a stored row, pure steps, and the effects that its states call for.
import { z } from 'zod'
import { workflowSchema } from '@shared/stage'
import type { TurnEnd } from '../sessions/turns'

export const rowSchema = workflowSchema.omit({ text: true }).extend({ state: z.unknown() })
export type Row = z.infer<typeof rowSchema>
export type Subject = Pick<Row, 'taskId' | 'sessionId'>

/** What any workflow can hear, besides the results of its own effects. */
export type Signal =
  | { type: 'restarted' | 'paused' | 'resumed' | 'timer' | 'changed' }
  | { type: 'turn-ended'; sessionId: string; outcome: TurnEnd['outcome'] }
  /** Its effect has thrown. */
  | { type: 'error'; reason: string; output?: string }

export type Next<State, Result> = { state: State } | { result: Result }

export interface Progress {
  /** What it is doing, as a sentence. */
  text: string
  /** It cannot go on until it is resumed. */
  hasFailed?: boolean
  /** What the program that failed has printed. */
  output?: string
  /** It is the agent's move. */
  awaitsAgent?: boolean
  /** It waits for something outside Muster, so its task takes no slot meanwhile. */
  isParked?: boolean
  /** It has not begun or has nothing to do, so it is no work and there is nothing to pause. */
  isDormant?: boolean
}

export const isGoingOn = ({ isPaused, hasFailed, isDormant }: Progress & Pick<Row, 'isPaused'>): boolean =>
  !isPaused && !hasFailed && !isDormant

/** The pure part of a workflow. */
export interface Steps<State, Event, Result, Facts = undefined> {
  kind: Row['kind']
  schema: z.ZodType<State>
  step(state: State, event: Event | Signal, facts: Facts): Next<State, Result>
  /** Whether a state has an effect to perform, waits until a time, or waits for an event. */
  plan(state: State): 'perform' | 'wait' | { wakeAt: number }
  describe(state: State): Progress
}

export interface Effects<State, Event, Result, Facts = undefined> {
  facts(state: State, subject: Subject): Facts
  /** After a restart or a pause it is called again for the same state, and must then do nothing twice. */
  perform(state: State, subject: Subject, signal: AbortSignal): Promise<Event>
  /** Called once it is over. Without a result, it was cancelled. */
  finished?(result: Result | undefined, subject: Subject): void
  paused?(subject: Subject): void
}

export interface Started<Result> {
  id: string
  /** Its result, or nothing once it has failed, been paused or been cancelled. */
  settled: Promise<Result | undefined>
}

export interface Runner<State, Result, Event = never> {
  /** `write` gets the storing of the row, to put it into a transaction of its own. If that throws, nothing starts. */
  add(subject: Subject, state: State, write?: (store: () => void) => void): Started<Result>
  stateOf(subject: Subject): State | undefined
  /** Does nothing if there is no such workflow. */
  send(subject: Subject, event: Event): void
  /** For one that is not performing anything. It is no longer paused afterwards, and `write` is as for `add`. */
  replace(subject: Subject, state: State, write: (store: () => void) => void): void
}
