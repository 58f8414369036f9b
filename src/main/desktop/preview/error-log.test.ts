import { expect, test } from 'vitest'
import { PREVIEW_LIMITS } from '@shared/preview'
import { ErrorLog } from './error-log'

test('a flood of errors keeps the first ones, each once and short', () => {
  const log = new ErrorLog()
  expect([log.add('x'.repeat(5000), 'a.js:1'), log.add('x'.repeat(5000), 'a.js:1')]).toEqual([true, false])
  for (let number = 0; number < 100; number++) log.add(`Error ${number}`)
  expect(log.errors[0]).toEqual({
    text: `${'x'.repeat(PREVIEW_LIMITS.errorLength)}…`,
    source: 'a.js:1',
    count: 2,
  })
  expect([log.count, log.leftOut, log.errors.at(-1)?.text]).toEqual([30, 71, 'Error 28'])
})
