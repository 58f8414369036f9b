import { expect, test } from 'vitest'
import { lookOf } from './session-look'

test.each([
  [{ state: 'exited', trouble: { kind: 'cut-off' } }, 'interrupted'],
  [{ state: 'idle', trouble: { kind: 'failed' } }, 'failed'],
  [{ state: 'busy', trouble: { kind: 'failed' } }, 'busy'],
  [{ state: 'exited', outcome: 'interrupted' }, 'exited'],
  [{ state: 'idle', outcome: 'done' }, 'done'],
  [{ state: 'busy', isStale: true }, 'stale'],
])('%j looks %s', (session: any, look) => expect(lookOf(session)).toBe(look))
