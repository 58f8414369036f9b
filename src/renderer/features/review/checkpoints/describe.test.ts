import { expect, test } from 'vitest'
import type { Checkpoint } from '@shared/review'
import type { Changes } from '../changes/store'
import { named, rewindOf } from './describe'

test('the turns of two agents keep their numbers when they overlap', () => {
  const taken = ['after-turn a', 'before-turn a', 'before-turn b', 'after-turn a', 'rewind', 'after-turn b']
  const checkpoints = taken.map(
    (one) => ({ kind: one.split(' ')[0], sessionId: one.split(' ')[1] }) as Checkpoint,
  )
  expect(
    named(checkpoints)
      .map(({ name }) => name)
      .join(),
  ).toBe('After turn 1,Before turn 2,Before turn 3,After turn 2,Before a rewind,After turn 3')
})

test('discards are named by what they took, and no two alike', () => {
  const whole = { kind: 'discard', discarded: { path: 'src/a.ts' } }
  const discarded = { path: 'src/a.ts', hunk: { first: 4, last: 6, quote: 'x' } }
  const all = [
    whole,
    { kind: 'discard', discarded },
    { kind: 'rewind', discarded },
    whole,
    { kind: 'discard' },
  ]
  expect(named(all as Checkpoint[]).map(({ name }) => name)).toEqual([
    'Before discarding a.ts',
    'Before discarding a.ts:4–6',
    'Before bringing back a.ts:4–6',
    'Before discarding a.ts (2)',
    'Before a discard',
  ])
})

test('a rewind is the opposite of what has changed', () => {
  const files = [
    { path: 'new', status: 'added', added: 3, removed: 0 },
    { path: 'b', oldPath: 'a', status: 'renamed', added: 0, removed: 0 },
  ]
  expect(rewindOf({ from: 'then', to: 'now', files } as Changes)).toMatchObject({
    from: 'now',
    to: 'then',
    files: [
      { path: 'new', status: 'deleted', added: 0, removed: 3 },
      { path: 'a', oldPath: 'b', status: 'renamed' },
    ],
  })
})
