import { expect, test } from 'vitest'
import { linkedFrom } from '../paths'
import { foldersInSight, treeRows } from './rows'

const folder = (path: string, ...names: string[]) => ({
  path,
  entries: names.map((name) => ({
    name: name.replace('/', ''),
    isFolder: name.endsWith('/'),
    isLink: false,
  })),
})

test('folders come first, deleted files keep their rows, and an ignored folder’s files are ignored', () => {
  const rows = treeRows(
    [folder('.', 'a10', 'a2', 'src/', 'dist/'), folder('src', 'new'), folder('dist', 'out')],
    [
      { path: 'src/new', mark: 'added' },
      { path: 'gone/old', mark: 'deleted' },
      { path: 'dist', mark: 'ignored' },
    ],
    ['src', 'dist', 'gone'],
  )
  expect(
    rows.map(({ path, mark, holdsChanges }) => `${path} ${mark ?? (holdsChanges ? '•' : '')}`.trim()),
  ).toEqual([
    'dist ignored',
    'dist/out ignored',
    'gone deleted',
    'gone/old deleted',
    'src •',
    'src/new added',
    'a2',
    'a10',
  ])
})

test('an open folder inside a closed one is not read', () =>
  expect(foldersInSight(['a', 'a/b', 'c/d'])).toEqual(['.', 'a', 'a/b']))

test('a document’s links start from its folder, and stay in the task', () =>
  expect(['b.png', '../b.png', '/b.png', '../../b.png'].map((link) => linkedFrom('docs/a.md', link))).toEqual(
    ['docs/b.png', 'b.png', 'b.png', undefined],
  ))
