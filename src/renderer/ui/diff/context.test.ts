import { structuredPatch } from 'diff'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { WHOLE_FILE, numberAfter, partOf, withContext } from './context'
import type { Stretch } from './context'
import { diffLines } from './lines'

const text = (lines: string[]) => lines.map((line) => `${line}\n`).join('')
const patchOf = (before: string[], after: string[]) =>
  diffLines(
    structuredPatch('a', 'a', text(before), text(after), '', '', { context: 3 })
      .hunks.flatMap(({ oldStart, newStart, lines }) => [`@@ -${oldStart} +${newStart} @@`, ...lines])
      .join('\n'),
  )

test('a gap opens from either end, twenty lines at a time', () => {
  expect((['down', 'up', 'all'] as const).map((way) => partOf([5, 60], way).join())).toEqual([
    '5,24',
    '41,60',
    '5,60',
  ])
  expect([partOf([5, 8], 'down'), partOf([5, 8], 'up')].map(String)).toEqual(['5,8', '5,8'])
})

test('whatever is opened, each line is shown or in a gap once, with its true numbers, and hunks keep theirs', () => {
  const edits = fc.array(fc.constantFrom(...'        +-'.split('')), { maxLength: 80, size: 'max' })
  const stretch = fc.tuple(fc.nat(80), fc.nat(9)).map(([first, more]): Stretch => [first, first + more])
  fc.assert(
    fc.property(
      edits,
      fc.array(fc.oneof(stretch, stretch, fc.constant(WHOLE_FILE)), { maxLength: 3 }),
      (marks, wanted) => {
        const side = (without: string) => marks.flatMap((mark, at) => (mark === without ? [] : `line ${at}`))
        const [before, after] = [side('+'), side('-')]
        const patch = patchOf(before, after)
        const shown = withContext(patch, after.length, after, wanted)
        expect(
          shown.flatMap((line) =>
            line.gap ? after.slice(line.gap[0] - 1, line.gap[1]) : line.after ? line.text : [],
          ),
        ).toEqual(after)
        for (const line of shown) {
          if (line.before) expect(before[line.before - 1]).toBe(line.text)
          if (line.after) expect(after[line.after - 1]).toBe(line.text)
          if (line.before && line.hunk === undefined) expect(numberAfter(patch, line.before)).toBe(line.after)
          const { gap } = line
          if (gap) expect(wanted.filter(([first, last]) => first <= gap[1] && last >= gap[0])).toEqual([])
        }
        expect(shown.filter(({ hunk }) => hunk !== undefined)).toMatchObject(patch)
      },
    ),
  )
})
