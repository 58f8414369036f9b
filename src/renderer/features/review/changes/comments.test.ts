import { expect, test } from 'vitest'
import { diffLines } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import { commentsPrompt, findLine, spotAt } from './comments'

const lines = diffLines('@@ -1,2 +1,3 @@\n }\n-  old()\n+  fresh()\n+}\n')
const spot = (index: number, path = 'a.ts') => ({
  ...spotAt({ path, from: 'old', to: 'new', version: '1' }, lines[index] as DiffLine),
  id: `${path}${index}`,
})

test('a comment is shown under the line at its place, and never under another like it', () => {
  expect([findLine(lines, spot(2), 2), findLine(lines, spot(3), 2), findLine(lines, spot(4), 3)]).toEqual([
    2, 3, 4,
  ])
  expect([findLine(lines, spot(4), 9), findLine(lines, spot(4), 'outdated')]).toEqual([-1, -1])
})

test('the prompt quotes each line with its present number, in order, without empty comments', () => {
  const comments = [
    { spot: spot(3, 'b.ts'), text: 'Why?\nExplain. ' },
    { spot: spot(4, 'b.ts'), text: 'Too early' },
    { spot: spot(1), text: ' ' },
    { spot: spot(2), text: 'Keep this' },
  ]
  const places = { 'b.ts3': 5, 'b.ts4': 'outdated', 'a.ts1': 1, 'a.ts2': 2 } as const
  expect(commentsPrompt(comments, places).split('\n\n').slice(1)).toEqual([
    'a.ts:2 (removed)\n> old()\nKeep this',
    'b.ts (outdated, was line 3)\n> }\nToo early',
    'b.ts:5\n> fresh()\nWhy?\nExplain.',
  ])
})
