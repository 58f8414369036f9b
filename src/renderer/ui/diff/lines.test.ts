import { expect, test } from 'vitest'
import { diffLines, lineNear } from './lines'

test('lines are numbered from their hunk, and not at all where it has no numbers', () => {
  const patch = '@@ -9,2 +20,2 @@\n--- a\n+++ b\n c\n\\ No newline at end of file\n@@\n+d\n'
  expect(diffLines(patch).map(({ kind, before, after }) => [kind, before, after].join())).toEqual([
    'hunk,,',
    'removed,9,',
    'added,,20',
    'same,10,21',
    'note,,',
    'hunk,,',
    'added,,',
  ])
})

test('a removed line is at the line that follows it, or at the end at the one before', () => {
  const lines = diffLines('@@ -7,4 +7,2 @@\n a\n-b\n c\n-d\n')
  expect([2, 4].map((index) => lineNear(lines, index))).toEqual([8, 8])
  expect(lineNear(lines, 1)).toBe(7)
})
