import fc from 'fast-check'
import { expect, test } from 'vitest'
import { diffLines } from './lines'
import { withMarks, wordMarker } from './words'

function marked(patch: string, ignoresWhitespace = false): string[] {
  const lines = diffLines(patch)
  const marksOf = wordMarker(lines, ignoresWhitespace)
  return lines.map(({ text }, index) =>
    withMarks([{ text }], marksOf(index))
      .map((piece) => (piece.isMarked ? `[${piece.text}]` : piece.text))
      .join(''),
  )
}

test('only the words that changed are marked, and neighbours as one', () => {
  expect(marked('-const limit = 30 // in minutes\n+const limit = 45 // for each minutes')).toEqual([
    'const limit = [30] // [in] minutes',
    'const limit = [45] // [for each] minutes',
  ])
  expect(marked('-你好，世界\n+你好，朋友')).toEqual(['你好，[世界]', '你好，[朋友]'])
})

test('a line is compared with the one that is most like it, and a rewritten one with none', () => {
  expect(marked('-send(user, 1)\n+log()\n+send(user, 2)')).toEqual([
    'send(user, [1])',
    'log()',
    'send(user, [2])',
  ])
  expect(marked('-send(a, 1)\n-send(b, 1)\n+send(b, 2)')).toEqual([
    'send(a, 1)',
    'send(b, [1])',
    'send(b, [2])',
  ])
  expect(marked('-return first\n+throw new Error()')).toEqual(['return first', 'throw new Error()'])
})

test('whitespace is marked unless it is ignored', () => {
  const patch = '-call(1)\n+  call(2)'
  expect([marked(patch)[1], marked(patch, true)[1]]).toEqual(['[  ]call([2])', '  call([2])'])
})

test('marks never change a line’s text, and what is outside them is on both sides', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'bb', ' ', '\t', '(', '字', '😀', 'e\u0301') })
  fc.assert(
    fc.property(text, text, fc.nat(20), (before, after, cut) => {
      const lines = diffLines(`-${before}\n+${after}`)
      const marksOf = wordMarker(lines)
      const [old = [], fresh = []] = lines.map((line, index) =>
        withMarks([{ text: line.text.slice(0, cut) }, { text: line.text.slice(cut) }], marksOf(index)),
      )
      const join = (pieces: typeof old) => pieces.map((piece) => piece.text).join('')
      const common = (pieces: typeof old) =>
        join(pieces.filter(({ isMarked }) => !isMarked)).replace(/\s/g, '')
      expect([join(old), join(fresh)]).toEqual([before, after])
      if ([...old, ...fresh].some(({ isMarked }) => isMarked)) expect(common(old)).toBe(common(fresh))
    }),
  )
})
