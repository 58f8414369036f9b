import { expect, test } from 'vitest'
import { stopChild } from './child'
import { FakeSystem, treeAt } from './fake-system.test-helper'
import type { FakeProcess } from './fake-system.test-helper'
import { stopTree } from './ladder'
import { createMeter } from './host-meter'

async function stopOnWindows(processes: FakeProcess[], pipesClose: boolean) {
  const system = new FakeSystem(processes, 'win32')
  const tree = {
    stop: () => stopTree(treeAt(10), { system, clock: system, ask: 'SIGTERM', spareList: [] }),
  }
  const evidence = await stopChild({
    tree,
    hasExited: () => !processes.some(({ pid }) => pid === 10),
    pipesClose: async () => pipesClose,
  })
  return [evidence, ...system.signals.map(({ signal, at }) => `${signal} at ${Math.floor(at / 100) / 10}`)]
}

test.for<[string, FakeProcess[], boolean, string[]]>([
  ['has closed is accepted unsignalled', [], true, ['clean']],
  [
    'has exited with its pipes open is unverified and not forced',
    [{ pid: 11, ppid: 10 }],
    false,
    ['unverified'],
  ],
  ['stops when asked is clean', [{ pid: 10 }], true, ['clean', 'SIGTERM at 0']],
  [
    'does not is forced once',
    [{ pid: 10, ignores: ['SIGTERM'] }],
    true,
    ['forced', 'SIGTERM at 0', 'SIGKILL at 1.5'],
  ],
  [
    'survives that is unverified',
    [{ pid: 10, ignores: ['SIGTERM', 'SIGKILL'] }],
    false,
    ['unverified', 'SIGTERM at 0', 'SIGKILL at 1.5'],
  ],
])('on Windows, a probe that %s', async ([, processes, pipesClose, wanted]) => {
  expect(await stopOnWindows(processes, pipesClose)).toEqual(wanted)
})

test('macOS usage and ports come from ps and lsof', async () => {
  const meter = createMeter('darwin', async (tool) =>
    tool.endsWith('ps')
      ? '  7  2048  61:02.50\n'
      : 'p7\nf3\nn*:3000\nf4\nn[::1]:3001\np9\nf3\nn127.0.0.1:80\n',
  )
  expect(await meter.usage([7])).toEqual(new Map([[7, { cpuMs: 3_662_500, memoryBytes: 2_097_152 }]]))
  expect(await meter.ports([7, 9])).toEqual([
    [7, 3000],
    [7, 3001],
    [9, 80],
  ])
})
