import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseStat } from './system-linux'

test('Linux: a process name cannot shift the fields after it', () => {
  fc.assert(
    fc.property(fc.string(), (name) => {
      expect(parseStat(`7 (${name}) S 1 2`)).toEqual({ name, fields: ['S', '1', '2'] })
    }),
  )
})
