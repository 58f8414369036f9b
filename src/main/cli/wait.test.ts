import { expect, test } from 'vitest'
import { verdictOn } from './wait'

const failed = { trouble: { kind: 'failed' } }
const queue = (...prompts: object[]) => ({ queue: prompts })

test.each([
  ['a finished turn', {}, 'reached'],
  ['a first prompt that is not begun', { expectsTurn: true }, undefined],
  ['a queued prompt', queue({ status: 'queued' }), undefined],
  ['a prompt that was set aside', queue({ status: 'paused', isSetAside: true }), 'reached'],
  ['a prompt behind one that is paused', queue({ status: 'paused' }, { status: 'queued' }), 'reached'],
  [
    'a failed turn with prompts set aside',
    { ...failed, ...queue({ status: 'paused', isSetAside: true }) },
    'failed',
  ],
  ['an old failure and a new prompt', { ...failed, ...queue({ status: 'queued' }) }, undefined],
  ['an old failure while it starts again', { ...failed, state: 'starting' }, undefined],
  ['a turn that was cut off', { state: 'exited', trouble: { kind: 'cut-off' } }, 'cut-off'],
  ['an agent that was stopped', { state: 'exited', ...queue({ status: 'queued' }) }, 'ended'],
])('a wait on %s', (_, fields, verdict) => {
  const session: any = { provider: 'agent', state: 'idle', ...fields }
  expect(verdictOn(session, ['idle', 'waiting'])).toBe(verdict)
})
