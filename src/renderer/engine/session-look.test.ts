import { expect, test } from 'vitest'
import { areAsleep, lookOf } from './session-look'

test.each([
  [{ state: 'exited', trouble: { kind: 'cut-off' } }, 'interrupted'],
  [{ state: 'idle', trouble: { kind: 'failed' } }, 'failed'],
  [{ state: 'busy', trouble: { kind: 'failed' } }, 'busy'],
  [{ state: 'exited', outcome: 'interrupted' }, 'exited'],
  [{ state: 'idle', outcome: 'done' }, 'done'],
  [{ state: 'busy', isStale: true }, 'stale'],
])('%j looks %s', (session: any, look) => expect(lookOf(session)).toBe(look))

const sleeper = { provider: 'claude', state: 'idle', asleep: true }

test.each([
  ['no session', [], false],
  ['a sleeper', [sleeper], true],
  ['a sleeper and a shell', [sleeper, { provider: 'shell', state: 'busy' }], true],
  ['a sleeper and a dev server', [sleeper, { provider: 'custom', role: 'run', state: 'busy' }], true],
  ['a sleeper and an agent that has exited', [sleeper, { provider: 'codex', state: 'exited' }], true],
  ['a sleeper and an agent that is awake', [sleeper, { provider: 'codex', state: 'idle' }], false],
  ['a sleeper on a host that is not connected', [{ ...sleeper, isStale: true }], false],
])('whether a task with %s sleeps', (_, sessions: any[], sleeps) => expect(areAsleep(sessions)).toBe(sleeps))
