import { strict as assert } from 'node:assert'
import { MusterError, messageOf } from '@shared/errors'
import type { Operation } from './operation'
import type { State } from './state'

export type Outcome = { ending: 'done'; answer: unknown } | { ending: 'refused' | 'cut off'; reason: string }

export interface Attempt {
  operation: Operation
  outcome: Outcome
}

/**
 * Every state that one or two attempts may leave, if they took turns and each was all or nothing (F5). `afterEach`
 * gives what may become of a state between them, and at the end.
 */
export function allowedStates(
  state: State,
  attempts: Attempt[],
  isDisturbed: boolean,
  afterEach = (next: State) => [next],
): State[] {
  const follow = (from: State, { operation, outcome }: Attempt): State[] => {
    const answer = outcome.ending === 'done' ? outcome.answer : undefined
    const { results, mayRefuse, ifDisturbed = [] } = operation.predict(from, answer)
    if (outcome.ending === 'refused') return mayRefuse || isDisturbed || results.length === 0 ? [from] : []
    return [...(outcome.ending === 'cut off' ? [from] : []), ...results, ...(isDisturbed ? ifDisturbed : [])]
  }
  const orders = attempts.length > 1 ? [attempts, attempts.toReversed()] : [attempts]
  return orders.flatMap((order) =>
    order.reduce(
      (states, attempt) => states.flatMap((from) => follow(from, attempt)).flatMap(afterEach),
      afterEach(state),
    ),
  )
}

export async function outcomeOf(operation: Operation): Promise<Outcome> {
  try {
    return { ending: 'done', answer: await operation.send() }
  } catch (error) {
    const reason = messageOf(error)
    if (reason.includes('connection to the engine')) return { ending: 'cut off', reason }
    if (!(error instanceof MusterError)) throw error
    assert(
      error.kind !== 'busy' || operation.takesNoTurn,
      `F5: ${operation.name} did not wait for its turn: ${reason}`,
    )
    return { ending: 'refused', reason }
  }
}

/** Holds the engine to its word: its record settles what was cut off, and must agree with an answer. */
export function asTheEngineSays(attempt: Attempt, found: State): Attempt {
  const { operation, outcome } = attempt
  const isDone = operation.isSaidDone?.(found)
  if (isDone === undefined) return attempt
  if (outcome.ending === 'cut off')
    return {
      operation,
      outcome: isDone ? { ending: 'done', answer: undefined } : { ...outcome, ending: 'refused' },
    }
  assert.equal(
    isDone,
    outcome.ending === 'done',
    `F5: the record of ${operation.name} contradicts its answer`,
  )
  return attempt
}

export const describe = ({ operation, outcome }: Attempt) =>
  `${operation.actor}: ${operation.name} ${operation.detail ?? ''}` +
  (outcome.ending === 'done'
    ? ''
    : ` (${outcome.ending === 'refused' ? `refused: ${outcome.reason}` : 'cut off'})`)

export const wrongEnding = (attempts: Attempt[]) =>
  attempts.every(({ outcome }) => outcome.ending === 'done')
    ? 'It should have been refused.'
    : 'It was refused without need, or done where it should have been refused.'
