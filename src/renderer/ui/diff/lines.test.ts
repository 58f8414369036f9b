import { expect, test } from 'vitest'
import { diffLines } from './lines'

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
