import { DatabaseSync } from 'node:sqlite'
import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { ChangeLog } from './change-log'
import { openDatabase } from './database'
import { dataFolder } from './home'
import { Store } from './store'

const FIRST = 'CREATE TABLE a (x); INSERT INTO a VALUES (1)'
const project = (id: string) => ({ id, name: id, path: '/', isGit: false, createdAt: 0 })

test('a migration is preceded by a backup, and one that fails changes nothing', ({ world }) => {
  const path = world.path('db')
  openDatabase(path, [FIRST]).close()
  expect(() => openDatabase(path, [FIRST, 'DELETE FROM a; nonsense'])).toThrow('Could not open')
  expect(openDatabase(path, [FIRST, 'UPDATE a SET x = x + 1']).prepare('SELECT x FROM a').get()?.x).toBe(2)
  expect(new DatabaseSync(`${path}.format-1.bak`).prepare('SELECT x FROM a').get()?.x).toBe(1)
  expect(() => openDatabase(path, [FIRST])).toThrow(/newer Muster \(format 2/)
})

test('a file that is no database is named and left alone', ({ world }) => {
  const path = world.write('db', 'my notes '.repeat(100))
  expect(() => new Store(path)).toThrow(`Could not open ${path}`)
  expect(world.read('db')).toBe('my notes '.repeat(100))
})

test('a row and its change are written together or not at all', ({ world }) => {
  const store = new Store(world.path('db'))
  store.projects.put(project('a'))
  store.projects.put(project('a'))
  expect(() =>
    store.projects.put(project('b'), () => {
      throw new Error('disk full')
    }),
  ).toThrow('disk full')
  store.close()
  const reopened = new Store(world.path('db'))
  expect([reopened.log.seq, reopened.projects.all()]).toEqual([1, [project('a')]])
})

test('pages neither skip nor repeat when rows change between them', () => {
  const { projects } = new Store(':memory:')
  for (const id of 'abcd') projects.put(project(id))
  const first = projects.page({ limit: 2 })
  projects.remove('b')
  projects.update('a', { name: 'changed' })
  expect(projects.page({ cursor: first.nextCursor, limit: 2 })).toEqual({
    rows: [project('c'), project('d')],
  })
})

test('the log knows how far back it reaches', () => {
  const log = new ChangeLog(openDatabase(':memory:'), 100)
  for (let count = 0; count < 500; count++) log.record('settings', { type: 'settings.updated' })
  expect([399, 400, 500, 501].map((seq) => log.reaches(seq))).toEqual([false, true, true, false])
})

test('each platform has its usual data folder', () => {
  expect(dataFolder({}, 'darwin', '/Users/u')).toBe('/Users/u/Library/Application Support/Muster')
  expect(dataFolder({ LOCALAPPDATA: 'C:\\Local' }, 'win32', 'C:\\u')).toBe('C:\\Local\\Muster')
  expect(dataFolder({}, 'linux', '/home/u')).toBe('/home/u/.local/share/muster')
  expect(dataFolder({ MUSTER_HOME: '~/m' }, 'linux', '/home/u')).toBe('/home/u/m')
})
