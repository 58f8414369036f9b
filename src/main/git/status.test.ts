import fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseStatus } from './status'

test('any path comes out whole, even one that looks like an entry', () => {
  const path = fc.string({ unit: fc.constantFrom(' ', '\n', '1', '?', '# branch.head ', '字'), minLength: 1 })
  fc.assert(
    fc.property(path, (name) => {
      const entries = [
        '# branch.head (detached)',
        `1 .M N... 1 2 3 a b ${name}`,
        `u UU N... 1 2 3 4 a b c ${name}`,
        `? ${name}`,
        `! ${name}/`,
        '',
      ]
      expect(parseStatus(entries.join('\0'))).toEqual({
        changed: [name, name],
        untracked: [name],
        ignored: [name],
      })
    }),
  )
})
