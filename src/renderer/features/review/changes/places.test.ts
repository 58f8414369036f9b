import { createPatch } from 'diff'
import { expect, test } from 'vitest'
import type { Spot } from '@shared/findings'
import type { ChangedFile } from '@shared/review'
import { findPlaces } from './places'

const treeId = (digit: number) => String(digit).repeat(40)
const [BASE, THEN, NOW] = [treeId(0), treeId(1), treeId(2)]
const FILE = 'a() {\n  x\n}\nb() {\n  y\n}\n'
const MOVED = `c() {\n  z\n}\n${FILE}`
const stored: Spot = { id: 'one', path: 'a.ts', line: 3, isRemoved: false, code: '}' }
const fresh = (): Spot => ({ ...stored, tree: THEN, version: FILE })

/** `trees` has the file's text in each tree that the engine still has. */
async function placeIn(spot: Spot, trees: Record<string, string>) {
  const files = [{ path: 'a.ts', version: trees[NOW] }] as ChangedFile[]
  const places = await findPlaces(
    [spot],
    { from: BASE, to: NOW, files },
    {
      async patchOf({ from, to }) {
        if (!(to in trees)) throw new Error('No such tree')
        return createPatch('a.ts', trees[from] ?? '', trees[to] ?? '').replace(/^[^@]*/, '')
      },
      keepAnchor: (_, anchor, isOfStart) => Object.assign((isOfStart && spot.start) || spot, { anchor }),
    },
  )
  return places.one
}

test('a comment follows its line, also once the tree that it was written on is gone, and back from outdated', async () => {
  const spot = fresh()
  expect(await placeIn(spot, { [THEN]: FILE, [NOW]: FILE })).toBe(3)
  expect(await placeIn(spot, { [NOW]: 'b() {\n  y\n}\n' })).toBe('outdated')
  expect(await placeIn(spot, { [NOW]: MOVED })).toBe(6)
})

test('a comment on several lines follows both ends, and is outdated when either has gone', async () => {
  const spot = {
    ...fresh(),
    line: 5,
    code: '  y',
    start: { line: 2, code: '  x', isRemoved: false, tree: THEN },
  }
  expect(await placeIn(spot, { [THEN]: FILE, [NOW]: FILE })).toEqual([2, 5])
  expect(await placeIn(spot, { [NOW]: MOVED.replace('b()', '// Next\nb()') })).toEqual([5, 9])
  expect(await placeIn(spot, { [NOW]: FILE.replace('  x\n', '') })).toBe('outdated')
})

test('without an anchor, a comment holds only while its file is unchanged', async () => {
  expect(await placeIn(fresh(), { [NOW]: FILE })).toBe(3)
  expect(await placeIn(fresh(), { [NOW]: MOVED })).toBe('outdated')
})

test('a comment that an earlier release stored stays on its line, or is outdated', async () => {
  const onWord = { ...stored, line: 2, code: '  x' }
  expect(await placeIn(onWord, { [NOW]: FILE })).toBe(2)
  expect(await placeIn(onWord, { [NOW]: MOVED })).toBe('outdated')
  // Line 3 is a `}` again, but of other code.
  expect(await placeIn(stored, { [NOW]: MOVED })).toBe('outdated')
})

test('a comment on a removed line keeps its old number until the line is back', async () => {
  const spot = { ...stored, line: 2, code: '  x', isRemoved: true, tree: BASE }
  expect(await placeIn(spot, { [BASE]: FILE, [NOW]: MOVED.replace('  x\n', '') })).toBe(2)
  expect(await placeIn(spot, { [BASE]: FILE, [NOW]: MOVED })).toBe('outdated')
})
