import { expect, test } from 'vitest'
import { finishSteps } from './finish'
import type { FinishFacts, Finishing } from './finish'

const FACTS: FinishFacts = { agent: 'at-rest', hasExitedWell: false, jobs: 'none', now: 0 }
const OUTAGE = { type: 'unreachable', reason: 'HTTP 502', pollMs: 1 } as const

test('opening a pull request is tried eight times, ever further apart, and then needs the user', () => {
  let state: Finishing = { since: 0, outcome: 'done', isDue: true }
  const hear = (event: any) => (state = (finishSteps.step(state, event, FACTS) as any).state)
  const plans = []
  while (finishSteps.plan(state) === 'perform') {
    hear(OUTAGE)
    plans.push(finishSteps.plan(hear({ type: 'changed' })))
    hear({ type: 'timer' })
  }
  expect(plans).toEqual([...[1, 2, 4, 8, 16, 32, 64].map((wakeAt) => ({ wakeAt })), 'wait'])
  expect(finishSteps.describe(state)).toMatchObject({
    hasFailed: true,
    text: expect.stringContaining('HTTP 502'),
  })
  expect(finishSteps.plan(hear({ type: 'resumed' }))).toBe('perform')
})
