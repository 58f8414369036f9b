import { readFileSync, readdirSync } from 'node:fs'
import { resolve } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import fc from 'fast-check'
import { z } from 'zod'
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
  const opened = [
    openDatabase(path, [FIRST, 'UPDATE a SET x = x + 1']),
    new DatabaseSync(`${path}.format-1.bak`),
  ]
  expect(opened.map((database) => database.prepare('SELECT x FROM a').get()?.x)).toEqual([2, 1])
  for (const database of opened) database.close()
  expect(() => openDatabase(path, [FIRST])).toThrow(/newer Muster \(format 2/)
})

test('any damage is survived: the file is kept as it was, the user is told, and what can be read is', ({
  world,
}) => {
  const whole = new Store(world.path('whole'))
  const ids = Array.from({ length: 200 }, (_, index) => `${index}`.padStart(100, '0'))
  for (const id of ids) whole.projects.put(project(id))
  whole.close()
  const bytes = readFileSync(world.path('whole'))
  const kept: number[] = []
  const damage = fc.record({
    at: fc.noBias(fc.nat(bytes.length - 1)),
    length: fc.constantFrom(64, 4096, Infinity),
    fill: fc.nat(255),
  })
  fc.assert(
    fc.property(damage, ({ at, length, fill }) => {
      const damaged = Buffer.from(bytes).fill(fill, at, Math.min(bytes.length, at + length))
      const store = new Store(world.write(`${kept.length}/db`, damaged))
      const aside = readdirSync(world.path(`${kept.length}`)).find((name) => /damaged.*Z$/.test(name))
      if (aside) expect(readFileSync(world.path(`${kept.length}`, aside)).equals(damaged)).toBe(true)
      // Damage inside a row can leave it valid JSON, but no project.
      const { unreadable } = store.projects
      expect(store.notices.all().map(({ text }) => text)).toEqual([
        ...(unreadable > 0 ? [expect.stringContaining('could not be read')] : []),
        ...(aside ? [expect.stringContaining(aside)] : []),
      ])
      if (!aside) expect(store.projects.all()).toHaveLength(ids.length - unreadable)
      kept.push(aside ? store.projects.all().length : NaN)
      store.projects.put(project('new'))
      store.close()
    }),
    { numRuns: 40, examples: [[{ at: 0, length: 64, fill: 0 }]] },
  )
  expect([kept[0], kept.some((count) => count > 150 && count < 200)]).toEqual([0, true])
})

test('on a full disk a change is refused, while a state is announced and saved later', async ({ world }) => {
  const store = new Store(world.path('db'))
  const heard: string[] = []
  store.projects.put(project('a'))
  store.log.appended.on(({ seq, type }) => heard.push(`${seq} ${type}`))
  const limit = (pages: number) => Reflect.get(store, 'database').exec(`PRAGMA max_page_count = ${pages}`)
  const name = 'x'.repeat(20_000)
  limit(1)
  expect(() => store.projects.update('a', { name })).toThrow('That could not be saved: the disk is full.')
  expect([store.projects.get('a').name, heard]).toEqual(['a', []])
  store.projects.observe('a', { name })
  expect(() => store.projects.update('a', { name })).toThrow('the disk is full')
  await expect.poll(() => heard).toEqual(['2 project.updated', '3 notices.updated'])
  expect([store.notices.all()[0]?.id, store.log.after(1, 10).length]).toEqual(['disk', 2])

  limit(10_000)
  await expect.poll(() => store.notices.all()).toEqual([])
  const other = new Store(world.path('db'))
  expect(other.projects.get('a').name).toBe(name)
  for (const one of [store, other]) one.close()
})

test.for([
  ['a note', (store: Store, text: string) => store.records('client_state', z.string()).set('a', text)],
  [
    'a message',
    (store: Store, text: string) => store.chatItems.save('s', [{ id: 'a', position: 0, text } as never]),
  ],
] as const)('a full disk refuses %s in the same words, and is reported', ([, write]) => {
  const store = new Store(':memory:')
  Reflect.get(store, 'database').exec('PRAGMA max_page_count = 1')
  expect(() => write(store, 'x'.repeat(20_000))).toThrow('That could not be saved: the disk is full.')
  expect(store.notices.all().map(({ id }) => id)).toEqual(['disk'])
  store.close()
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
  reopened.close()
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
  expect(dataFolder({ MUSTER_HOME: '~/m' }, 'linux', '/home/u')).toBe(resolve('/home/u/m'))
})
