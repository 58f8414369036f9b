import fc from 'fast-check'
import { expect, test } from 'vitest'
import { landSteps } from './land'
import { setupSteps } from './setup'
import { startSteps } from './start'

/** Feeds events to a workflow's steps until they give a result. Every state must survive being stored. */
function play(steps: any, first: unknown, events: [object, object?][]) {
  const states = [first]
  for (const [event, facts] of events) {
    const next = steps.step(states.at(-1), event, facts)
    if ('result' in next) return { states, result: next.result }
    states.push(steps.schema.parse(JSON.parse(JSON.stringify(next.state))))
  }
  return { states, result: undefined }
}
const plain = (...types: string[]) => types.map((type): [object] => [{ type, reason: 'No.' }])

test('a set-up copies, then runs, and says whether it failed or was cut off', () => {
  const end = (commands: string[], ...types: string[]) =>
    play(setupSteps, { phase: 'copying', patterns: [], commands }, plain(...types)).result
  expect([
    end([], 'done'),
    end(['x'], 'done', 'changed'),
    end(['x'], 'done', 'done'),
    end(['x'], 'done', 'error'),
  ]).toEqual([{}, undefined, {}, { problem: 'No.' }])
  expect([end(['x'], 'restarted').isCutOff, end(['x'], 'done', 'paused').isCutOff]).toEqual([true, true])
})

test('a set-up succeeds only when every one of its steps has, with nothing in between', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('done', 'done', 'error', 'restarted', 'paused', 'changed', 'timer')),
      (types) => {
        const { result } = play(
          setupSteps,
          { phase: 'copying', patterns: ['a'], commands: ['b'] },
          plain(...types),
        )
        const decisive = types.filter((type) => type !== 'changed' && type !== 'timer').slice(0, 2)
        expect(result !== undefined && !result.problem).toBe(decisive.join() === 'done,done')
      },
    ),
  )
})

test('a start that fails waits in its phase, and goes on from there', () => {
  const { states, result } = play(
    startSteps,
    { phase: 'checkout', setup: 'run' },
    plain('done', 'error', 'restarted', 'resumed', 'done', 'done'),
  )
  expect([
    states.map((state: any) => `${state.phase} ${JSON.stringify(startSteps.plan(state))}`),
    result,
  ]).toEqual([
    [
      'checkout "perform"',
      'setup "perform"',
      'setup "wait"',
      'setup "wait"',
      'setup "perform"',
      'agent "perform"',
    ],
    true,
  ])
})

const LANDING = { strategy: 'squash', round: 0, rounds: 2, restarts: 0 }
const FAILED = { type: 'failed', failure: 'check', reason: 'The check failed.' }
const ASKED = { type: 'asked', sessionId: 's' }
const turn = (outcome: string) => ({ type: 'turn-ended', sessionId: 's', outcome })
const [AT_WORK, AT_REST, HALTED] = [{ agent: 'at-work' }, { agent: 'at-rest' }, { agent: 'halted' }]

test.for([
  [
    'a turn that ends well',
    [
      [ASKED, AT_WORK],
      [turn('done'), AT_REST],
    ],
    'again',
  ],
  [
    'one that ends before its prompt is confirmed',
    [
      [turn('done'), AT_REST],
      [ASKED, AT_REST],
    ],
    'again',
  ],
  [
    'one with more prompts behind it',
    [
      [ASKED, AT_WORK],
      [turn('done'), AT_WORK],
    ],
    'waits',
  ],
  [
    'an interrupt',
    [
      [ASKED, AT_WORK],
      [turn('interrupted'), AT_REST],
    ],
    'failed',
  ],
  [
    'a prompt that was removed',
    [
      [ASKED, AT_WORK],
      [{ type: 'changed' }, AT_REST],
    ],
    'failed',
  ],
  [
    'a restart in the turn',
    [
      [ASKED, AT_WORK],
      [{ type: 'restarted' }, HALTED],
      [{ type: 'changed' }, HALTED],
    ],
    'waits',
  ],
  [
    'a restart and Continue',
    [
      [{ type: 'restarted' }, HALTED],
      [{ type: 'changed' }, AT_WORK],
      [turn('done'), AT_REST],
    ],
    'again',
  ],
] as const)('a fix round after %s', ([, events, outcome]) => {
  const { states, result } = play(landSteps, LANDING, [[FAILED, AT_REST], ...(events as any)])
  expect(result ? Object.keys(result).at(-1) : (states.at(-1) as any).fix ? 'waits' : 'again').toBe(outcome)
})

test('the same failure again ends an unattended landing only after a round that was not cut off', () => {
  const failure = [{ ...FAILED, likeness: 'same' }, AT_REST]
  const after = (...between: object[][]) => {
    const events = [failure, [ASKED, AT_WORK], ...between, [turn('done'), AT_REST], failure]
    const { states, result } = play(landSteps, { ...LANDING, isUnattended: true }, events as any)
    return result?.failed.reason ?? (states.at(-1) as any).round
  }
  expect([after(), after([{ type: 'restarted' }, HALTED])]).toEqual([
    'The check failed. The agent’s fix made no difference.',
    2,
  ])
})

test('a landing never takes more rounds than it may, and lands only when told so', () => {
  const event = fc.constantFrom<object>(
    FAILED,
    FAILED,
    ASKED,
    turn('done'),
    turn('done'),
    { type: 'restarted' },
    { type: 'changed' },
    { type: 'resumed' },
  )
  fc.assert(
    fc.property(
      fc.array(fc.tuple(event, fc.constantFrom(AT_WORK, AT_REST, HALTED)), { maxLength: 30, size: 'max' }),
      (events) => {
        const { states, result } = play(landSteps, LANDING, events)
        expect([
          states.every(({ round, restarts }: any) => round <= 2 && restarts <= 3),
          result?.landed,
        ]).toEqual([true, undefined])
      },
    ),
  )
})
