import type { Files } from './files'
import type { Line } from './ledger'
import type { Actor, State } from './state'

export interface Prediction {
  /** Each state that it may leave. With none, it must be refused. */
  results: State[]
  mayRefuse?: boolean
}

export const REFUSAL: Prediction = { results: [] }

/** One request to the engine, with what the model expects of it. */
export interface Operation<Answer = any> {
  name: string
  actor: Actor
  detail?: string
  /** Rejects if it is refused. */
  send(): Promise<Answer>
  /** There is no answer if it was refused or cut off. */
  predict(state: State, answer?: Answer): Prediction
  /** It may cancel an operation that runs beside it, or find its confirmed list changed by that. */
  isEnding?: boolean
  /** It changes no file, so it takes no turn and may be told that the task is busy. */
  takesNoTurn?: boolean
  /** Whether the engine now says that it happened, where it keeps a record of that. */
  isSaidDone?(state: State): boolean | undefined
  confirmsLoss?(line: Line): boolean
  /** Called if it was done and nothing else changed its task, so that both states are known to be its own. */
  learn?(before: State, after: State, answer: Answer): void
}

/** A task's files at one moment, and the base that they stood on. */
export interface Moment {
  id: string
  files: Files
  base: Files
  isUndo?: boolean
}

/** What an operation did to a task's files, byte for byte. */
export interface Undo {
  id: string
  paths?: string[]
  before: Files
  after: Files
}

/** What the model remembers of a task. */
export class History {
  readonly moments: Moment[] = []
  readonly undos: Undo[] = []
  /** Every look that was sent, since one that was cut off may count too. */
  readonly looks: Omit<Moment, 'id'>[] = []
  lastTurn?: Moment
}
