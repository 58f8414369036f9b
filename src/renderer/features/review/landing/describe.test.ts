import { expect, test } from 'vitest'
import { describeLanding } from './describe'

test('a landing says what became of the task, where that needs saying', () => {
  const landed = { state: 'landed', at: 0, commit: '0123456789' } as const
  expect(describeLanding(landed, 'main')).toBe('Landed on main as 0123456.')
  expect(describeLanding({ ...landed, note: 'An edit stays.' }, 'main')).toBe(
    'Landed on main as 0123456. An edit stays.',
  )
})
