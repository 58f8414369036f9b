import fc from 'fast-check'
import { expect, test } from 'vitest'
import { reportOf } from './report'

test('a report has the address, the element and each error', () => {
  const report = reportOf({
    url: 'http://localhost:3000/',
    element: { selector: 'p#total', html: '<p id="total">NaN</p>' },
    errors: [{ text: 'No cart', source: 'app.js:3', count: 2 }],
    errorsLeftOut: 1,
  })
  expect(report.split('```')[1]).toBe(`
Address: http://localhost:3000/

Element: p#total
<p id="total">NaN</p>

Console errors:
- No cart (app.js:3) [2 times]

1 later error left out.
`)
})

test('a page’s text cannot leave its block, hide, press a key or mention a file', () => {
  const pieces = fc.constantFrom(
    '`',
    '```',
    '\n',
    '\r',
    '@',
    '\\',
    ' @~/a',
    '\x1b[201~',
    '\u200b',
    '\u{e0041}',
    '\u202e',
  )
  const text = fc.array(fc.oneof(pieces, fc.string({ unit: 'binary' }))).map((all) => all.join(''))
  fc.assert(
    fc.property(text, text, (one, other) => {
      const report = reportOf({
        url: one,
        element: { selector: other, html: one },
        errors: [{ text: other, source: one, count: 1 }],
        errorsLeftOut: 0,
      })
      const fence = report.split('\n')[2] ?? ''
      expect(fence).toMatch(/^`{3,}$/)
      expect(report.split(fence).slice(2)).toEqual([''])
      expect(report).not.toMatch(/[^\P{Cc}\n\t]|\p{Cf}|[^\\]@|\\\\@/u)
    }),
  )
})
