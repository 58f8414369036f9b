import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { ChangedFile } from '@shared/review'
import { treeRows, withoutFolded } from './tree'

const rowsFor = (paths: string[]) => treeRows(paths.map((path) => ({ path }) as ChangedFile))

test('folders come first, lone ones share a row, and a folded one hides what it holds', () => {
  const rows = rowsFor(['a10', 'a2', 'src/main/x/b', 'src/main/a', 'src-old/c'])
  expect(rows.map(({ name, depth }) => `${depth} ${name}`).join()).toBe(
    '0 src-old,1 c,0 src/main,1 x,2 b,1 a,0 a2,0 a10',
  )
  expect(
    withoutFolded(rows, ['src/main/'])
      .map(({ name }) => name)
      .join(),
  ).toBe('src-old,c,src/main,a2,a10')
})

test('every file is listed once, under rows that spell its path', () => {
  const path = fc
    .array(fc.constantFrom('a', 'b', 'c d'), { minLength: 1, maxLength: 5 })
    .map((parts) => parts.join('/'))
  fc.assert(
    fc.property(fc.uniqueArray(path), (paths) => {
      const trail: string[] = []
      const spelled = rowsFor(paths).flatMap(({ name, depth, file }) => {
        trail.splice(depth, Infinity, name)
        return file ? trail.join('/') : []
      })
      expect(spelled.sort()).toEqual(paths.toSorted())
    }),
  )
})
