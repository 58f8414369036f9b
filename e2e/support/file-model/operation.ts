import type { Commit } from './commit'
import { changedPaths } from './files'
import type { Files } from './files'
import type { Line } from './ledger'
import { visible } from './state'
import type { Actor, Checkout, State } from './state'

export interface Prediction {
  /** Each state that it may leave. With none, it must be refused. */
  results: State[]
  mayRefuse?: boolean
  /** What it may also leave under a fault, such as when its fetch fails. */
  ifDisturbed?: State[]
}

export const REFUSAL: Prediction = { results: [] }

export const anyOf = (predictions: Prediction[]): Prediction => ({
  results: predictions.flatMap(({ results }) => results),
  mayRefuse: predictions.some(({ results, mayRefuse }) => mayRefuse || results.length === 0),
})

/** One request to the engine, with what the model expects of it. */
export interface Operation<Answer = any> {
  name: string
  actor: Actor | 'colleague'
  detail?: string
  /** Rejects if it is refused. */
  send(): Promise<Answer>
  /** There is no answer if it was refused or cut off. */
  predict(state: State, answer?: Answer): Prediction
  /** It may cancel an operation that runs beside it, or find its confirmed list changed by that. */
  isEnding?: boolean
  /** It may be refused because of one that runs beside it. */
  mayBeOvertaken?: boolean
  /** It may be told that the task is busy. */
  takesNoTurn?: boolean
  /** It takes back a commit that Muster has made, also on a branch of the user's. */
  resetsBranch?: boolean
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
  head: Commit
  base: Commit
  isUndo?: boolean
}

export const momentOf = (id: string, checkout: Checkout): Moment => ({
  id,
  files: visible(checkout),
  head: checkout.head,
  base: checkout.base,
})

/** What an operation did to a task's files, byte for byte. */
export interface Undo {
  id: string
  paths?: string[]
  before: Files
  after: Files
  /** For an update, which also moves its branch. */
  moved?: { from: Commit; to: Commit; base: Commit }
}

/** What the model remembers of a task. */
export class History {
  readonly moments: Moment[] = []
  readonly undos: Undo[] = []
  /** Every look that was sent, since one that was cut off may count too. */
  readonly looks: Omit<Moment, 'id'>[] = []
  lastTurn?: Moment
  /** Its last commit each time that it was to land. */
  readonly offered: Commit[] = []
  /** Another task may have landed on it. The model cannot say what a rewind makes of that one's commits. */
  hasGuestCommits = false

  learnUndo(
    before: Checkout,
    after: Checkout,
    { undo: id, paths }: { undo: string; paths?: string[] },
  ): void {
    const moved =
      before.head === after.head ? undefined : { from: before.head, to: after.head, base: before.base }
    if (!moved && changedPaths(before.files, after.files).length === 0) return
    this.undos.push({ id, paths, before: before.files, after: after.files, moved })
    this.moments.push({ ...momentOf(id, before), isUndo: true })
  }
}
