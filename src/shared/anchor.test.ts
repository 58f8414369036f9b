import fc from 'fast-check'
import { expect, test } from 'vitest'
import { anchorAt, findAnchor } from './anchor'

/** Files are written with a space between lines. The line that is followed has a `*`, if it is to be found. */
test.each([
  ['lines are added above', 'a{ x *} b{ y }', 'c{ z } a{ x *} b{ y }'],
  ['lines are added just above', 'a{ x *} b{ y }', 'a{ x p q r *} b{ y }'],
  ['lines are removed above', 'a{ x } b{ y *} c{ z }', 'b{ y *} c{ z }'],
  ['its neighbour is removed', 'a{ x y *} b{', 'a{ x *} b{'],
  ['it is the second of two', 'a{ b{ } *} c', 'p a{ b{ q } *} c'],
  ['its neighbour is edited', 'a{ x *y z }', 'a{ p q *y z }'],
  ['it is copied elsewhere', 'a *x b', 'x a *x b'],
  ['it is the only line', '*x', 'p *x q'],
  ['it is edited', 'a *x b', 'a y b'],
  ['its block is removed', 'a{ x *} b{ y }', 'b{ y }'],
  ['its block is replaced', 'a{ x *} b{ y }', 'c{ z } b{ y }'],
  ['another like it is added beside it', 'a{ x *} b{', 'a{ x c{ } } b{'],
  ['its text turns up in other code', 'a{ *x } b{ y }', 'a{ } b{ x y }'],
  ['the code around its text is new', 'p a{ *x y } q', 'p b{ x z } q'],
  ['the file is emptied', 'a *x b', ''],
])('%s', (_, before, after) => {
  const linesOf = (file: string) => file.replace('*', '').split(' ')
  const marked = (file: string) => file.split(' ').findIndex((line) => line.startsWith('*')) + 1 || undefined
  expect(findAnchor(linesOf(after), anchorAt(linesOf(before), marked(before) ?? 0))).toBe(marked(after))
})

test('the anchor of a line in a long file is small', () => {
  const file = Array.from({ length: 30_000 }, (_, index) => `line ${index}`)
  expect(JSON.stringify(anchorAt(file, 15_000)).length).toBeLessThan(300)
})

/** Nothing stands for a line that is like no other. */
const text = fc.option(fc.constantFrom('}', '  }', '', 'return null'), { nil: undefined, freq: 2 })
const edit = fc.record({ at: fc.nat(), removed: fc.nat(4), added: fc.array(text, { maxLength: 4 }) })
const story = fc.record({
  texts: fc.array(text, { minLength: 20, maxLength: 80, size: 'max' }),
  edits: fc.array(edit, { minLength: 1, maxLength: 4 }),
})

test('after random insertions and deletions a line is found or outdated, mostly found, and never mistaken', () => {
  const count = { kept: 0, found: 0 }
  fc.assert(
    fc.property(fc.noBias(story), ({ texts, edits }) => {
      let serial = 0
      const lineOf = (given: string | undefined) => ({
        text: given ?? `line ${serial++}`,
        isUnique: given === undefined,
      })
      const before = texts.map(lineOf)
      const after = [...before]
      for (const { at, removed, added } of edits)
        after.splice(at % (after.length + 1), removed, ...added.map(lineOf))
      const [oldFile, newFile] = [before.map((line) => line.text), after.map((line) => line.text)]
      const isFence = (line: (typeof before)[0]) =>
        line.isUnique && before.includes(line) && after.includes(line)
      /** The lines around one, up to the unique ones that both files have. */
      const passageOf = (file: typeof before, index: number) => {
        const start = file.findLastIndex((line, at) => at < index && isFence(line))
        const end = file.findIndex((line, at) => at > index && isFence(line))
        return { fence: file[start], lines: file.slice(start + 1, end < 0 ? undefined : end) }
      }

      before.forEach((line, index) => {
        const found = findAnchor(newFile, anchorAt(oldFile, index + 1))
        if (after.includes(line)) count.kept++
        if (found === undefined) return
        if (after[found - 1] === line) {
          count.found++
          return
        }
        // Where a line was removed and its like written in the same passage, the files do not show that it was.
        const [then, now] = [passageOf(before, index), passageOf(after, found - 1)]
        expect(newFile[found - 1]).toBe(line.text)
        expect(now.fence).toBe(then.fence)
        expect(then.lines.some((one) => one.text === line.text && !after.includes(one))).toBe(true)
        expect(now.lines.some((one) => one.text === line.text && !before.includes(one))).toBe(true)
      })
    }),
    { numRuns: 300 },
  )
  expect(count.found / count.kept).toBeGreaterThan(0.85)
})
