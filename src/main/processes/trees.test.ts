import { expect } from 'vitest'
import { test } from '../../../e2e/support/fixtures'
import { FakeSystem } from './fake-system.test-helper'
import { Trees } from './trees'

test.for(['linux', 'win32'] as const)(
  'on %s, a companion that is older than the root is stopped with it',
  async (platform, { world }) => {
    const system = new FakeSystem([], platform)
    const trees = new Trees({
      engineId: 'engine',
      system,
      supervisorScript: world.write('idle.js', 'process.stdin.resume()'),
      ledgerPath: world.path('ledger'),
      spareList: () => [],
      log: () => undefined,
    })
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
