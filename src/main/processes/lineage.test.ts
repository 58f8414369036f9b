import fc from 'fast-check'
import { expect, test } from 'vitest'
import { FakeSystem } from './fake-system.test-helper'
import type { FakeProcess } from './fake-system.test-helper'
import type { ProcessId } from './system'
import { survey } from './tree'

async function targets(root: ProcessId, processes: FakeProcess[], spareList: string[] = []) {
  const tree = { marker: 'ours', reach: 'everything' as const, root, noted: [], foreground: [] }
  return survey(tree, await new FakeSystem(processes).list(), spareList)
    .targets.map(({ pid }) => pid)
    .sort((a, b) => a - b)
}
const root = { pid: 10, start: 100, serial: 500 }

test('an orphan with no marker is found by its session or by who started it', async () => {
  const orphans = [
    { pid: 11, serial: 501, session: 10 },
    { pid: 12, serial: 502, session: 12, parentSerial: 500 },
  ]
  const stranger = { pid: 13, serial: 503, session: 5, parentSerial: 499 }
  expect(await targets(root, [root, ...orphans, stranger])).toEqual([10, 11, 12])
  expect(await targets(root, [...orphans, stranger])).toEqual([11, 12])
})

test('a session is not taken for a member that does not lead it', async () => {
  const editor = [
    { pid: 5, session: 5 },
    { pid: 6, session: 5 },
  ]
  expect(await targets(root, [...editor, { pid: 11, session: 5, marker: 'ours' }])).toEqual([11])
})

test('a later session that has an ended leader’s number is left alone', async () => {
  await fc.assert(
    fc.asyncProperty(fc.integer({ min: 50_000 }), fc.boolean(), async (later, hasSerial) => {
      const daemon = { pid: 11, start: 900, session: 10, serial: root.serial + later }
      expect(await targets(hasSerial ? root : { pid: 10, start: 100 }, [daemon])).toEqual([])
    }),
  )
})

test('the orphans of a spared program are spared', async () => {
  const processes = [root, { pid: 11, ppid: 10, session: 11, name: 'editor' }, { pid: 12, session: 11 }]
  expect(await targets(root, processes, ['editor'])).toEqual([10])
})
