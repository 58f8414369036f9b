import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { FakeSystem } from './fake-system.test-helper'
import { Trees } from './trees'

const treesOn = (system, world) =>
  new Trees({
    engineId: 'engine',
    system,
    supervisorScript: world.write('idle.js', 'process.stdin.resume()'),
    ledgerPath: world.path('ledger'),
    spareList: () => [],
    log: () => undefined,
  })

test.for(['linux', 'win32'] as const)(
  'on %s, a companion that is older than the root is stopped with it',
  async (platform, { world }) => {
    const system = new FakeSystem([], platform)
    const trees = treesOn(system, world)
    const tree = trees.open('session', 'everything', 'SIGTERM')
    // Windows shows no process's environment.
    const marker = platform === 'win32' ? undefined : tree.record.marker
    system.processes = [
      { pid: 9, start: 60 },
      { pid: 10, ppid: process.pid, start: 50, marker },
      { pid: 11, ppid: marker ? 1 : 10, start: 60, marker },
      { pid: 12, ppid: process.pid, start: 100, marker },
    ]
    tree.adoptCompanion(10)
    tree.adopt(12)

    expect([await tree.stop(), system.processes.map(({ pid }) => pid)]).toEqual(['clean', [9]])
    await trees.close()
  },
)

test.for(['linux', 'darwin', 'win32'] as const)(
  'on %s, a stop with no pid is unverified',
  async (platform, { world }) => {
    const trees = treesOn(new FakeSystem([{ pid: 12, ppid: process.pid, start: 100 }], platform), world)
    const tree = trees.open('session', 'everything', 'SIGTERM')
    tree.adopt(0)
    expect(await tree.stop()).toBe('unverified')
    await trees.close()
  },
)

test('a stop is unverified while its process cannot be looked up, and clean once it can', async ({
  world,
}) => {
  const system = new FakeSystem([])
  const { find } = system
  system.find = () => Promise.reject(new Error('Refused'))
  const trees = treesOn(system, world)
  const tree = trees.open('session', 'everything', 'SIGTERM')
  tree.adopt(12)
  expect(await tree.stop()).toBe('unverified')

  system.find = find
  system.processes = [{ pid: 12, ppid: process.pid, start: 100, marker: tree.record.marker }]
  expect([await tree.stop(), tree.record.root?.pid, system.processes]).toEqual(['clean', 12, []])
  await trees.close()
})

test('a stop waits for a pid that comes late', async ({ world }) => {
  const system = new FakeSystem([], 'win32')
  const trees = treesOn(system, world)
  const tree = trees.open('session', 'everything', () => (system.processes = []))
  const started = Promise.withResolvers<number>()
  tree.adopt(started.promise)
  const stopping = tree.stop()
  await new Promise(setImmediate)
  system.processes = [{ pid: 12, ppid: process.pid, start: 100 }]
  started.resolve(12)
  expect([await stopping, system.processes]).toEqual(['clean', []])
  await trees.close()
})
