import fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitPatch, withNumbers } from './patch'
import { readReply } from './reply'

const SEEDED = { seed: 17 }
const words = fc
  .array(fc.constantFrom('{', '}', '"', '\\', '```', '\n', ' ', 'findings', '[', ':', '<b>', 'é'))
  .map((parts) => `a${parts.join('')}z`)

test('findings come through whatever their text holds, and so does what is said around them', () => {
  const finding = fc.record({
    path: fc.constant('a.ts'),
    line: fc.integer({ min: 1, max: 9999 }),
    text: words,
  })
  fc.assert(
    fc.property(fc.array(finding), words, words, (findings, before, after) => {
      const block = `\`\`\`json\n${JSON.stringify({ findings }, null, 2)}\n\`\`\``
      expect(readReply(['Let me look.', `${before}\n${block}\n${after}`])).toMatchObject({
        isInForm: true,
        claims: findings,
        summary: `${before}\n\n${after}`,
      })
    }),
    SEEDED,
  )
})

test('a reply that breaks off, or has no list, is one finding with all of its text', () => {
  fc.assert(
    fc.property(words, fc.nat(), (text, cut) => {
      const whole = JSON.stringify({ findings: [{ text }] })
      const messages = [text, whole.slice(0, cut % whole.length)]
      expect(readReply(messages)).toMatchObject({
        isInForm: false,
        claims: [{ text: messages.join('\n\n') }],
      })
    }),
    SEEDED,
  )
})

test('any value counts as a finding', () => {
  fc.assert(
    fc.property(
      fc.dictionary(fc.constantFrom('path', 'file', 'line', 'text', 'severity', 'x'), fc.jsonValue()),
      (item) => {
        expect(readReply([JSON.stringify({ findings: [item] })]).claims).toMatchObject([
          { text: expect.stringMatching(/\S/) },
        ])
      },
    ),
    SEEDED,
  )
})

test('fields that were not asked for are kept as text', () => {
  const reply =
    '{"verdict": "reject", "findings": [{"file": "a.ts", "line": "7-9", "severity": "P1", "title": "Leak", "fix": "Close it",}, "Loose",]}'
  expect(readReply([reply])).toMatchObject({
    summary: 'verdict: reject',
    claims: [{ path: 'a.ts', line: 7, text: 'severity: P1\n\nLeak\n\nfix: Close it' }, { text: 'Loose' }],
  })
})

test('each line of a diff gets its own number, whatever it holds', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom('diff --git a b', '@@ -1 +1 @@', 'x\rdiff --git a b', ''), { minLength: 1 }),
      (lines) => {
        const header = 'diff --git a/a b/a\n@@ -0,0 +5 @@'
        const files = splitPatch([header, ...lines.map((line) => `+${line}`)].join('\n'))
        expect(withNumbers(files)).toBe(
          [header, ...lines.map((line, at) => `${String(at + 5).padStart(5)} +${line}`)].join('\n'),
        )
      },
    ),
    SEEDED,
  )
})
