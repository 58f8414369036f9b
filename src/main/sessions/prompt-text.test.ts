import fc from 'fast-check'
import { expect, test } from 'vitest'
import { asPaste, asPlainPrompt, asTypedLine } from './prompt-text'
import { NOTHING_TYPED, afterKeys } from './typing'

const pieces = [
  '\x1b[201~',
  '\x1b',
  '\r',
  '\n',
  '\x03',
  '\x9b',
  '!',
  '/',
  ' ',
  '\t',
  '\u200b',
  '\\',
  '@',
  'é',
  'x',
]
const awkward = fc.array(fc.constantFrom(...pieces)).map((parts) => parts.join(''))

test('a paste holds no key, starts no command and leaves Enter to submit, whatever its text', () => {
  fc.assert(
    fc.property(awkward, (text) => {
      const inside = asPaste(text).slice(6, -6)
      expect(inside).not.toMatch(/[^\P{Cc}\n\t]/u)
      expect(inside).not.toMatch(/^[\s\u200b]*[!/]|\\$|(^|\s)@\S*$/)
      expect(asTypedLine(text) ?? '').not.toMatch(/\p{Cc}|^[\s\u200b]*[!/]/u)
    }),
  )
})

test('ordinary text is left as it is', () => {
  const text = '# Plan\n\n- say "hi!" in a/b.ts\n\tto 世界 👋\n'
  expect(asPlainPrompt(text)).toBe(text)
  expect(asPlainPrompt('!ls\r\nand @src')).toBe('\\!ls\nand @src ')
})

test.for([
  ['half a sen', true],
  ['sent\r', false],
  ['ab\x7f\x7f', false],
  ['ab\x1b[D\x7f\x7f', true],
  ['gone\x15', false],
  ['two\x1b\rlines\x15', true],
  ['gone\x03', false],
  ['more\\\r', true],
  ['\x1b[200~a\rb\r\x1b[201~', true],
  ['\x1b[A', true],
  ['\x1b[I\x1b[<35;10;4M\x1b[O\x1b\x1b[C', false],
] as const)('after the keys %j, a draft is possible: %s', ([keys, isPossible]) => {
  expect(afterKeys(NOTHING_TYPED, keys).length > 0).toBe(isPossible)
})

test('whatever came before, a letter makes a draft', () => {
  fc.assert(
    fc.property(awkward, (keys) => {
      expect(afterKeys(afterKeys(NOTHING_TYPED, keys), 'x').length).toBeGreaterThan(0)
    }),
  )
})
