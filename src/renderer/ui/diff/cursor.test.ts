import { expect, test } from 'vitest'
import { withContext } from './context'
import { findMark, markAt, nextChange, startOf, stepped } from './cursor'
import type { Position } from './cursor'
import { diffLines } from './lines'
import type { Section } from './rows'
import { selectedLines } from './selection'

const PATCH = '@@ -3,4 +3,4 @@\n c\n-d\n+D\n e\n-f\n+F\n@@ -9 +9,2 @@\n i\n+j'
const section = (path: string, patch: string, file?: string[]): Section => ({
  path,
  lines: withContext(diffLines(patch), undefined, file, [[1, 2]]),
  isSplit: false,
  ignoresWhitespace: false,
  inserts: [],
})
const sections = [section('a', PATCH), section('picture', ''), section('z', '@@ -1 +1 @@\n-x\n+y')]
const first = sections[0] as Section

function walk(from: Position, move: (at: Position) => Position, steps: number): string {
  let at = from
  return Array.from({ length: steps }, () => `${(at = move(at)).section.path}${at.index}`).join(' ')
}

test('the cursor goes through every file, also one without lines, and stops at the ends', () => {
  expect(walk(startOf(first), (at) => stepped(sections, at, 25), 5)).toBe('a9 picture-1 z0 z2 z2')
  expect(walk(startOf(first), (at) => nextChange(sections, at, 1), 6)).toBe('a2 a5 a9 picture-1 z1 z1')
  expect(walk(startOf(sections[2] as Section), (at) => nextChange(sections, at, -1), 5)).toBe(
    'picture-1 a9 a5 a2 a2',
  )
})

test('the cursor stays on its line when lines appear above it', () => {
  const mark = markAt({ section: first, index: 3 })
  const opened = section('a', PATCH, ['a', 'b'])
  expect(mark && opened.lines[findMark(opened, mark)]?.text).toBe('D')
})

test('a selection begins and ends on lines, and in a split diff keeps to its side', () => {
  const texts = (isSplit: boolean, ends: [number, number]) =>
    selectedLines({ ...first, isSplit }, ends)
      .map(({ gap, text }) => (gap ? '…' : text))
      .join('')
  expect([texts(false, [7, 0]), texts(false, [6, 9]), texts(false, [0, 0])]).toEqual(['cdDefF', 'F…ij', ''])
  expect([texts(true, [1, 6]), texts(true, [2, 5]), texts(true, [2, 3])]).toEqual(['cDeF', 'def', 'dD'])
})
