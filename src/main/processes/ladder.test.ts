import fc from 'fast-check'
import { expect, test } from 'vitest'
import { DEFAULT_SPARE } from '@shared/settings'
import { FakeSystem, treeAt } from './fake-system.test-helper'
import type { FakeProcess } from './fake-system.test-helper'
import { stopTree } from './ladder'

const stop = (system: FakeSystem, tree = treeAt(10)) =>
  stopTree(tree, { system, clock: system, ask: 'SIGHUP', spareList: DEFAULT_SPARE })

test('in any forest, exactly the tree is ended, and the evidence says how', async () => {
  const member = fc.record({ parent: fc.nat(), isMarked: fc.boolean(), isStubborn: fc.boolean() })
  await fc.assert(
    fc.asyncProperty(fc.array(member, { maxLength: 12 }), async (members) => {
      const processes: FakeProcess[] = [{ pid: 9 }, { pid: 10 }]
      const ours = new Set([10])
      for (const { parent, isMarked, isStubborn } of members) {
        const pid = processes.length + 9
        const ppid = (parent % processes.length) + 9
        processes.push({
          pid,
          ppid,
          marker: isMarked ? 'ours' : 'other',
          ignores: isStubborn ? ['SIGHUP', 'SIGTERM'] : [],
        })
        if (isMarked || ours.has(ppid)) ours.add(pid)
      }
      const system = new FakeSystem(processes)
      expect(await stop(system)).toBe(
        processes.some(({ pid, ignores }) => ours.has(pid) && ignores?.length) ? 'forced' : 'clean',
      )
      expect(system.processes).toEqual(processes.filter(({ pid }) => !ours.has(pid)))
    }),
  )
})

test('SIGKILL comes only after the whole grace period, and a survivor makes the stop unverified', async () => {
  const system = new FakeSystem([{ pid: 10, ignores: ['SIGHUP', 'SIGTERM', 'SIGKILL'] }])
  expect(await stop(system)).toBe('unverified')
  expect(system.signals.map(({ signal, at }) => [signal, at])).toEqual([
    ['SIGHUP', 0],
    ['SIGTERM', 1500],
    ['SIGKILL', 4500],
  ])
})

test('a pid that now belongs to another process is never signalled', async () => {
  const system = new FakeSystem([
    { pid: 10, start: 999 },
    { pid: 11, ppid: 10, start: 1000 },
    { pid: 12, start: 999 },
  ])
  expect(await stop(system, { ...treeAt(10), noted: [{ pid: 12, start: 100 }] })).toBe('clean')
  expect(system.signals).toEqual([])
})

test('on Windows, an older process with a stale parent id is a stranger', async () => {
  const system = new FakeSystem(
    [{ pid: 10 }, { pid: 11, ppid: 10, start: 5 }, { pid: 12, ppid: 10, start: 101 }],
    'win32',
  )
  await stop(system)
  expect(system.processes.map(({ pid }) => pid)).toEqual([11])
})

test('without a listing nothing is signalled and nothing is claimed', async () => {
  const system = new FakeSystem([{ pid: 10 }])
  system.list = () => Promise.reject(new Error('ps failed'))
  expect(await stop(system)).toBe('unverified')
  expect(system.signals).toEqual([])
})

test('spared programs keep their children, but a headless browser and a mention of one are not spared', async () => {
  const system = new FakeSystem([
    { pid: 10, name: 'tmux' },
    { pid: 11, ppid: 10, name: 'firefox' },
    { pid: 12, ppid: 11, marker: 'ours' },
    { pid: 13, ppid: 10, name: 'chrome', argv: ['chrome', '--headless=new'] },
    { pid: 14, ppid: 10, name: 'ssh', argv: ['ssh: /tmp/control [mux]'] },
    { pid: 15, ppid: 10, name: 'ssh', argv: ['ssh', 'host'] },
    { pid: 16, ppid: 10, name: 'bash', argv: ['bash', '-c', 'grep GradleDaemon log'] },
  ])
  expect(await stop(system)).toBe('clean')
  expect(system.processes.map(({ pid }) => pid)).toEqual([11, 12, 14])
})
