import fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeLines } from './merge-lines'

test.for([
  ['neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
  ['two additions at the end', 'a\n', 'a\nfirst\n', 'a\nsecond\n', 'a\nfirst\nsecond\n'],
  ['the same edit twice', 'a\nb\nc\n', 'A\nb\nC\n', 'A\nb\nc\n', 'A\nb\nC\n'],
  ['one line changed twice', 'a\n', 'b\n', 'c\n', undefined],
  ['an addition inside a removal', 'a\nb\nc\n', 'c\n', 'a\nx\nb\nc\n', undefined],
  ['an addition after a line without its end', 'a\n', 'a\nb', 'a\nc\n', undefined],
  ['binary content', '\0\nb\nc\n', '\0\nB\nc\n', '\0\nb\nC\n', undefined],
] as const)('merging %s', ([, base, first, second, merged]) => {
  expect(mergeLines(base, first, second)).toBe(merged)
})

test('edits to different lines are all kept', () => {
  const fate = fc.constantFrom(
    'same',
    'same',
    'first changes',
    'second changes',
    'first removes',
    'second removes',
  )
  fc.assert(
    fc.property(fc.array(fate, { maxLength: 30 }), (fates) => {
      const text = (...sides: string[]) =>
        fates
          .map((one, line) =>
            !sides.some((side) => one.startsWith(side))
              ? `${line}\r\n`
              : one.endsWith('changes')
                ? `new ${line}\n`
                : '',
          )
          .join('')
      expect(mergeLines(text(), text('first'), text('second'))).toBe(text('first', 'second'))
    }),
  )
})
