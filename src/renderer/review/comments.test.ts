import { expect, test } from 'vitest'
import { diffLines } from '../diff/lines'
import type { DiffLine } from '../diff/lines'
import { commentsPrompt, findSpot, spotAt } from './comments'

const lines = diffLines('@@ -1,2 +1,3 @@\n }\n-  old()\n+  fresh()\n+}\n')
const spot = (index: number, path = 'a.ts') => spotAt(path, lines[index] as DiffLine)

test('a comment follows its line to the nearest one like it, and has none once that is gone', () => {
  const later = diffLines('@@ -1,2 +1,4 @@\n }\n+// Why\n+  better()\n+}\n   old()\n')
  expect([1, 2, 3, 4].map((index) => findSpot(later, spot(index)))).toEqual([1, -1, -1, 4])
})

test('the prompt quotes each line, in the order of the files, without empty comments', () => {
  const comments = [
    { spot: spot(3, 'b.ts'), text: 'Why?\nExplain. ' },
    { spot: spot(1), text: ' ' },
    { spot: spot(2), text: 'Keep this' },
  ]
  expect(commentsPrompt(comments).split('\n\n').slice(1)).toEqual([
    'a.ts:2 (removed)\n> old()\nKeep this',
    'b.ts:2\n> fresh()\nWhy?\nExplain.',
  ])
})
