import { expect, test, vi } from 'vitest'
import { neighbourAt } from './reorder'

vi.mock('@/ui/desktop', () => ({ isBrowser: false }))

test('a task goes before the one behind the gap, and stays where either gap beside it is chosen', () => {
  const gaps = [-1, 0, 1, 2, 3, 4, 5]
  expect(gaps.map((gap) => neighbourAt(['a', 'b', 'c', 'd'], 'b', gap))).toEqual([
    'a',
    'a',
    undefined,
    undefined,
    'd',
    null,
    null,
  ])
})
