import fc from 'fast-check'
import { expect, test } from 'vitest'
import { indexPaths, matchPaths, splitSpot } from './match'

const best = (paths: string[], query: string, options = {}) =>
  matchPaths(indexPaths(paths), query, { most: 10, ...options }).map(({ path }) => path)

test('a name beats a folder, and letters together beat scattered ones', () => {
  const ranked = [
    'deep/in/here/Store.ts',
    'stores.ts',
    'my-store.ts',
    'restore.ts',
    'store/a.ts',
    'st-or-e.ts',
    's/to/re.ts',
  ]
  expect(best([...ranked, 'other.ts'].reverse(), 'store')).toEqual(ranked)
  expect(best(ranked, 'store', { isStrict: true })).toEqual(ranked.slice(0, -1))
  expect(best(['a/index.ts', 'review/index.ts'], 'index rev')).toEqual(['review/index.ts'])
  expect(best(['a/index.ts', 'review/index.ts'], 'index', { recent: ['review/index.ts'] })[0]).toBe(
    'review/index.ts',
  )
})

test('exactly the paths with the letters in order are found, and the best few are those of the whole list', () => {
  const text = (most: number) =>
    fc.string({ unit: fc.constantFrom('a', 'B', 'c', '/', 'é'), minLength: 1, maxLength: most })
  fc.assert(
    fc.property(fc.uniqueArray(text(10), { maxLength: 30, size: 'max' }), text(3), (paths, query) => {
      const all = matchPaths(indexPaths(paths), query, { most: 100 })
      const pattern = new RegExp(query.split('').join('.*'), 'i')
      expect(all.map(({ path }) => path).sort()).toEqual(paths.filter((path) => pattern.test(path)).sort())
      expect(matchPaths(indexPaths(paths), query, { most: 3 })).toEqual(all.slice(0, 3))
      for (const { path, marked } of all)
        expect(
          marked
            .toSorted((a, b) => a - b)
            .map((at) => path[at])
            .join(''),
        ).toBe(query)
    }),
    { numRuns: 300 },
  )
})

test('a line and a column are taken off the query, also while they are being typed', () =>
  expect(['a.ts:12:5', 'a.ts:', ':7', 'a.ts'].map(splitSpot)).toEqual([
    { words: 'a.ts', line: 12, column: 5 },
    { words: 'a.ts' },
    { words: '', line: 7 },
    { words: 'a.ts' },
  ]))
