import fc from 'fast-check'
import { expect, test } from 'vitest'
import { highlighter } from './highlight'
import { diffLines } from './lines'

test('a comment that spans lines colours only its own side', () => {
  const tokensOf = highlighter('src/a.ts', diffLines('@@ -1,2 +1,1 @@\n-/*\n-return */\n+return\n'))
  expect([2, 3].map((index) => tokensOf(index)?.[0]?.className)).toEqual(['hljs-comment', 'hljs-keyword'])
})

test('highlighting never changes the text of a line', () => {
  const code = fc.string({
    unit: fc.constantFrom('/*', '*/', '`', '"', '<b>', '&amp;', 'if', ' ', '\t', '${'),
  })
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.constantFrom('+', '-', ' '), code)), (patch) => {
      const lines = diffLines(patch.map((parts) => parts.join('')).join('\n'))
      const tokensOf = highlighter('a.tsx', lines)
      const shown = lines.map((_, index) =>
        tokensOf(index)
          ?.map(({ text }) => text)
          .join(''),
      )
      expect(shown).toEqual(lines.map(({ text }) => text))
    }),
  )
})
