import fc from 'fast-check'
import { expect, test } from 'vitest'
import { findMentions, namedBy } from './mentions'

const found = (text: string) =>
  findMentions(text).map(({ name, line, column }) => [name, line, column].filter(Boolean).join(' '))

test.for<[string, string[]]>([
  ['See src/a.ts:12:5, and README.md.', ['src/a.ts 12 5', 'README.md']],
  ['src/a.ts(3,14): error TS2304', ['src/a.ts 3 14']],
  ['  File "/srv/app/main.py", line 7, in <module>', ['/srv/app/main.py 7']],
  ['at run (file:///srv/a.mjs:4:11)', ['/srv/a.mjs 4 11']],
  ['at run (file:///C:/srv/a.mjs:4:11)', ['C:/srv/a.mjs 4 11']],
  ['C:\\work\\a.cs:9 and Makefile:3', ['C:\\work\\a.cs 9', 'Makefile 3']],
  ['Update(app/(shop)/[id]/page.tsx)', ['app/(shop)/[id]/page.tsx']],
  ['@src/größe.ts#L4-L9 lib/b.go:10-20', ['src/größe.ts 4', 'lib/b.go 10']],
  ['https://example.com/a.ts:12 at 12:30, 1.5 or 3/4', []],
])('%s', ([text, names]) => expect(found(text)).toEqual(names))

test('mentions never overlap or leave their text', () => {
  const unit = fc.constantFrom(
    'a',
    '.ts',
    '/',
    ':',
    '1',
    ' ',
    '(',
    ')',
    ', line ',
    'file://',
    '#L',
    'C:\\',
    '@',
  )
  fc.assert(
    fc.property(fc.string({ unit, maxLength: 40, size: 'max' }), (text) => {
      let from = 0
      for (const { start, end, name } of findMentions(text)) {
        expect(start >= from && end <= text.length && text.slice(start, end).includes(name)).toBe(true)
        from = end
      }
    }),
    { numRuns: 500 },
  )
})

test('a link names a file unless it has a scheme or stays in the page', () => {
  expect(['a.ts:12', 'docs/my%20notes.md#setup', '/srv/a.ts#L3', '100%.md'].map(namedBy)).toEqual([
    { name: 'a.ts', line: 12 },
    { name: 'docs/my notes.md' },
    { name: '/srv/a.ts', line: 3 },
    { name: '100%.md' },
  ])
  for (const address of ['https://example.com/a', '//example.com/a', '#top', 'javascript:alert(1)', ''])
    expect(namedBy(address)).toBeUndefined()
})
