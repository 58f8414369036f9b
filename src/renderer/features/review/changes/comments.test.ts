import { expect, test } from 'vitest'
import { diffLines } from '@/ui/diff/lines'
import type { DiffLine } from '@/ui/diff/lines'
import { commentsPrompt, describePlace, findLine, spotOver } from './comments'

const SHOWN = { path: 'a.ts', from: 'old', to: 'new', version: '1' }
const lines = diffLines('@@ -1,2 +1,3 @@\n }\n-  old()\n+  fresh()\n+}\n')
const spot = (index: number, path = 'a.ts') => ({
  ...spotOver({ ...SHOWN, path }, [lines[index] as DiffLine]),
  id: `${path}${index}`,
})

test('a comment is shown under the line at its place, and never under another like it', () => {
  expect([findLine(lines, spot(2), 2), findLine(lines, spot(3), 2), findLine(lines, spot(4), 3)]).toEqual([
    2, 3, 4,
  ])
  expect([findLine(lines, spot(4), 9), findLine(lines, spot(4), 2)]).toEqual([-1, -1])
})

test('with whitespace ignored, a comment on a line’s old form is under its new one', () => {
  const shown = (text: string) => diffLines(`@@ -1,2 +1,2 @@\n }\n ${text}`)
  expect([findLine(shown('\told()'), spot(2), 2), findLine(shown('old().more'), spot(2), 2)]).toEqual([2, -1])
})

test('the agent is told a range, and quoted its lines', () => {
  const told = (first: number, last: number, place: [number, number]) => {
    const own = spotOver(SHOWN, lines.slice(first, last + 1))
    return [
      commentsPrompt([{ spot: own, text: 'Why?' }], { [own.id]: place }).split('\n\n')[1],
      describePlace(own, 'outdated'),
    ]
  }
  expect(told(3, 4, [7, 8])).toEqual(['a.ts:7-8\n>   fresh()\n> }\nWhy?', 'a.ts (outdated, was lines 2-3)'])
  expect(told(2, 3, [2, 7])).toEqual([
    'a.ts (removed line 2 to line 7)\n> -  old()\n> +  fresh()\nWhy?',
    'a.ts (outdated, was removed line 2 to line 2)',
  ])
  const long = diffLines(`@@ -1,500 +0,0 @@\n${'-x\n'.repeat(500)}`).slice(1)
  expect(spotOver(SHOWN, long).passage).toHaveLength(21)
  expect(describePlace(spotOver(SHOWN, long), [1, 500])).toBe('a.ts:1-500 (removed)')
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
