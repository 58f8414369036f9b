import fc from 'fast-check'
import { expect, test } from 'vitest'
import { asWarning, furtherOutput, partsOfWarning } from '@shared/errors'
import { gitFailure, wholeOutput } from './failure'

const pieces = [
  '\n',
  '\r',
  '\r\n',
  '\x1b[31m',
  '\x1b',
  '\x07',
  '\0',
  'fatal: ',
  'hint: ',
  ' ',
  '\t',
  'word',
  '字',
]
const printed = fc.string({ unit: fc.constantFrom(...pieces), maxLength: 60 })

test('whatever git prints, the sentence is one line and the output is plain text that a warning keeps', () => {
  fc.assert(
    fc.property(printed, (text) => {
      const failure = gitFailure('git x failed', text)
      expect(failure.message).not.toMatch(/\p{Cc}/u)
      expect(failure.details.output ?? '').not.toMatch(/[^\P{Cc}\n\t]/u)
      expect(partsOfWarning(asWarning(failure.message, failure))).toEqual({
        sentence: failure.message,
        output: furtherOutput(failure) ?? '',
      })
    }),
  )
})

test('every line can be read, in the sentence or beside it', () => {
  const line = fc.tuple(
    fc.constantFrom('', 'fatal: ', 'error: ', 'hint: '),
    fc.stringMatching(/^[a-z]{1,300}$/),
  )
  fc.assert(
    fc.property(fc.array(line, { maxLength: 30 }), (all) => {
      const failure = gitFailure('git x failed', all.map((parts) => parts.join('')).join('\n'))
      const shown = `${failure.message}\n${furtherOutput(failure)}`
      expect(all.filter(([, words]) => !shown.includes(words))).toEqual([])
    }),
  )
})

test('of a flood, the start and the end are kept, and the gap is named', () => {
  expect(wholeOutput(`first\n${'x'.repeat(100_000)}\nlast`)).toMatch(
    /^first\nx+\n\[67,243 characters left out\]\nx+\nlast$/,
  )
})
