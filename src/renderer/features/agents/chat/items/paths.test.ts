import { expect, test } from 'vitest'
import { findItems } from './find'
import { withRelativePaths } from './paths'

test.each([
  ['/w/fix', 'Read /w/fix/src/a.ts', 'Read src/a.ts'],
  ['/w/fix', 'Edit /w/fix/a.ts, /w/fix/b.ts', 'Edit a.ts, b.ts'],
  ['/w/c++ (old)', 'Read "/w/c++ (old)/a.c"', 'Read "a.c"'],
  ['/w/fix', 'Read /w/fix/../other/a.ts', 'Read ../other/a.ts'],
  ['C:\\w\\fix', 'Read C:\\w\\fix\\src\\a.ts', 'Read src\\a.ts'],
])('in %s, "%s" reads "%s"', (folder, title, shown) => {
  expect(withRelativePaths({ title }, folder).title).toBe(shown)
})

test.each(['/w/fix', '/w/fix/', '/w/fix-2/a', '/old/w/fix/a', '/w/fix//etc/a', '/w/fix/~/a', '/w/fix\\a'])(
  '%s stays whole in /w/fix',
  (path) => expect(withRelativePaths({ title: `Read ${path}` }, '/w/fix').title).toBe(`Read ${path}`),
)

test('a diff is named from the folder, and a command, an input and a patch stay exact', () => {
  const exact = { title: 'Run', command: 'cd /tmp && rm /w/fix/a', input: '"/w/fix/a"' }
  const patch = '+ /w/fix/a'
  expect(withRelativePaths({ ...exact, diffs: [{ path: '/w/fix/a', patch }] }, '/w/fix')).toEqual({
    ...exact,
    diffs: [{ path: 'a', patch }],
  })
})

test('a search finds a title as it is shown', () => {
  const call = {
    id: 'a',
    position: 0,
    at: 0,
    kind: 'tool',
    status: 'done',
    title: 'Edit /w/fix/a.ts',
  } as const
  expect(findItems([call], 'edit a.ts', '/w/fix')).toEqual(['a'])
  expect(findItems([call], 'fix', '/w/fix')).toEqual([])
})
