import fc from 'fast-check'
import { expect, test } from 'vitest'
import { TERMINAL_THEMES } from '@shared/terminal-themes'
import { Mirror } from './mirror'

const PLAIN = [
  'text ',
  'é字😀',
  'e\u0301',
  '\r\n',
  '\r\n',
  '\r\n',
  '\n',
  '\r',
  '\t',
  'x'.repeat(30),
  '\x1b[K',
  '\x1b[1K',
]
const PENS = [
  '\x1b[0m',
  '\x1b[m',
  '\x1b[1;31m',
  '\x1b[44m',
  '\x1b[0;4m',
  '\x1b[38;2;1;2;0m',
  '\x1b[4:3m',
  '\x1b[22m',
]
const OTHER = [
  '\x1b[6n',
  '\x1b[2;4r',
  '\x1b[r',
  '\x1b[H',
  '\x1b[?1049h',
  '\x1b[?1049l',
  '\x1b7',
  '\x1b8',
  '\x1b(0',
  '\x1b[?7l',
  '\u009b2A',
  '\x1b]0;title\x07',
]

function mirror() {
  const heard: unknown[] = []
  const own = new Mirror({
    cols: 20,
    rows: 5,
    scrollback: 12,
    theme: () => TERMINAL_THEMES.dark,
    reply: (text) => heard.push(text),
    observe: (observation) => heard.push(observation),
  })
  const look = (scrollback: number) => [
    Buffer.from(own.snapshot(scrollback).snapshot).toString(),
    own.text(scrollback),
    heard,
  ]
  return { own, look }
}

test('a flood that is skimmed leaves what parsing every byte would, and answers the same', () => {
  const pieces = fc.array(fc.constantFrom(...PLAIN, ...PENS), { minLength: 3, maxLength: 25 })
  const part = fc.record({
    before: fc.array(fc.constantFrom(...OTHER, ...PENS), { maxLength: 2 }),
    lines: fc.array(pieces, { minLength: 1, maxLength: 3 }),
    size: fc.integer({ min: 8192, max: 9000 }),
    isGlimpsed: fc.boolean(),
  })
  let skims = 0
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), (parts) => {
      const [fast, slow] = [mirror(), mirror()]
      for (const { before, lines, size, isGlimpsed } of parts) {
        let text = before.join('')
        for (let count = 0; text.length < 3 * size; count++)
          text += `${count}${lines[count % lines.length]?.join('')}`
        const bytes = Buffer.from(text)
        for (let at = 0; at < bytes.length; at += size) {
          const chunk = bytes.subarray(at, at + size)
          fast.own.write(chunk)
          for (const half of [chunk.subarray(0, 4500), chunk.subarray(4500)]) slow.own.write(half)
          skims += Number(Reflect.get(fast.own, 'skim')?.hasDropped ?? 0)
          if (isGlimpsed) expect(fast.own.text(0)).toBe(slow.own.text(0))
        }
      }
      expect(fast.look(Infinity)).toEqual(slow.look(Infinity))
    }),
    { numRuns: 150 },
  )
  expect(skims).toBeGreaterThan(50)
})
