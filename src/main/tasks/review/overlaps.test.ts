import fc from 'fast-check'
import { expect, test } from 'vitest'
import { touching } from '../../git/raw-path'
import { overlappingPairs } from './overlaps'

test('the pairs are those that comparing each with each gives, in that order', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', 'ab'), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join('/'))
  fc.assert(
    fc.property(fc.array(fc.uniqueArray(path, { maxLength: 3 })), (all) => {
      const expected = all.flatMap((one, index) =>
        all.slice(index + 1).flatMap((other) => (one.some(touching(other)) ? [[one, other]] : [])),
      )
      expect(overlappingPairs(all, (paths) => paths)).toEqual(expected)
    }),
  )
})
