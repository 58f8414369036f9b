import fc from 'fast-check'
import { expect, test } from 'vitest'
import { decode, encode } from './encoding'
import { withLineEnds } from './line-ends'
import { parseMatches } from './search'

const asEdited = (text: string) => text.replace(/(?<!\r)\r\n/g, '\n')
const texts = fc.string({ unit: fc.constantFrom('a', 'b', '\n', '\r\n', '\r'), maxLength: 30, size: 'max' })

test('whatever is taken for text is written back byte for byte', () => {
  const marks = fc.constantFrom(
    [],
    [0xef, 0xbb, 0xbf],
    [0xef, 0xbb, 0xbf, 0xef, 0xbb, 0xbf],
    [0xff, 0xfe],
    [0xfe, 0xff],
  )
  const bodies = fc.oneof(
    fc.uint8Array(),
    fc.string({ unit: 'binary' }).map((text) => Buffer.from(text)),
  )
  const seen = new Set<string>()
  fc.assert(
    fc.property(marks, bodies, (mark, body) => {
      const bytes = Buffer.from([...mark, ...body])
      const decoded = decode(bytes)
      if (!decoded) return
      seen.add(decoded.encoding)
      expect(Buffer.from(encode('a', decoded.text, decoded))).toEqual(bytes)
    }),
    { numRuns: 500 },
  )
  expect(seen.size).toBe(4)
})

test('an untouched text keeps every line end, whether it comes back with them or with LF', () =>
  fc.assert(
    fc.property(texts, (text) => {
      expect([withLineEnds(text, asEdited(text)), withLineEnds(text, text)]).toEqual([text, text])
    }),
    { numRuns: 500 },
  ))

test('line ends are all that a save adds to the text', () =>
  fc.assert(
    fc.property(texts, texts, (before, text) => {
      expect(withLineEnds(before, text).replaceAll('\r\n', '\n')).toBe(text.replaceAll('\r\n', '\n'))
    }),
  ))

test.for([
  ['a\r\nb\r\n', 'a\nnew\nb\n', 'a\r\nnew\r\nb\r\n'],
  ['a\r\nb\nc\r\n', 'new\na\nb\nC', 'new\r\na\r\nb\nC'],
  ['a\nb\r\nc\n', 'b\nnew\n', 'b\r\nnew\n'],
])('a new line in %j gets the commonest end, and the others keep theirs', ([before = '', text = '', saved]) =>
  expect(withLineEnds(before, text)).toBe(saved),
)

test('output that is cut anywhere gives only whole matches', () => {
  const matches = [
    { path: 'a\nb:1', line: 12, text: 'é: 1' },
    { path: 'c', line: 3, text: '' },
  ]
  const output = Buffer.from(
    matches.map(({ path, line, text }) => `${[path, line, 1, text].join('\0')}\n`).join(''),
  )
  for (let end = 0; end < output.length; end++) {
    const parsed = [...parseMatches(output.subarray(0, end))]
    expect(parsed).toEqual(matches.slice(0, Math.min(1, parsed.length)))
  }
  expect([...parseMatches(output)]).toEqual(matches)
})
