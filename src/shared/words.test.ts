import fc from 'fast-check'
import { expect, test } from 'vitest'
import { joinWords, splitWords } from './words'

test('a typed Windows path keeps its backslashes', () => {
  const typed = String.raw`C:\Tools\a.exe --in="C:\My Files\" \\server\share '{"a": 1}'`
  expect(splitWords(typed, 'win32')).toEqual([
    'C:\\Tools\\a.exe',
    '--in=C:\\My Files\\',
    '\\\\server\\share',
    '{"a": 1}',
  ])
  expect(splitWords('a\\ b', 'linux')).toEqual(['a b'])
  for (const platform of ['win32', 'linux'])
    expect(() => splitWords("it's", platform)).toThrow('A quote is not closed.')
})

test.for(['win32', 'linux'])('on %s, saved words are shown so that they are read the same', (platform) => {
  const word = fc.string({ unit: fc.constantFrom('a', ' ', '"', "'", '\\') })
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(splitWords(joinWords(words, platform), platform)).toEqual(words)
    }),
  )
})
