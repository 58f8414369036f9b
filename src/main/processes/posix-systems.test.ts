// Real processes, seen through this machine's own calls and, on Linux, also through the stand-in for macOS.
import { spawn } from 'node:child_process'
import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { constants, tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { spawn as spawnTerminal } from 'node-pty'
import { afterAll, describe, expect, onTestFinished, test } from 'vitest'
import { NO_STAND_IN, buildStandIn, macPreload } from '../../../e2e/support/darwin-stand-in'
import { until } from '../../../e2e/support/until'
import { darwinKernel } from './darwin-kernel'
import { createMeter } from './host-meter'
import { hostSystem, runSystemTool } from './host-system'
import { stopTree } from './ladder'
import { idOf } from './system'
import type { ProcessSystem } from './system'
import { macosSystem } from './system-macos'
import type { TreeRecord } from './tree'

const require = createRequire(import.meta.url)
const SUPERVISOR = join(import.meta.dirname, '../../../out/main/supervisor.js')
const folder = mkdtempSync(join(tmpdir(), 'muster-'))
afterAll(() => rmSync(folder, { recursive: true, force: true }))

let library: string | undefined
const standIn = () => (library ??= buildStandIn(folder))
const host = hostSystem()

function start([file = '', ...args]: string[], env = {}) {
  const child = spawn(file, args, { env: { ELECTRON_RUN_AS_NODE: '1', ...env }, detached: true })
  onTestFinished(() => void child.kill('SIGKILL'))
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]()
  const line = async (): Promise<string> => (await lines.next()).value
  return Object.assign(child as ChildProcessWithoutNullStreams & { pid: number }, { line })
}
const node = (script: string, ...args: string[]) => [process.execPath, '-e', script, ...args]

/** Waits until this pid runs `sleep`, and ends it after the test if it still does. */
async function sleeper(pid: number) {
  const found = await until(async () => [await host.find(pid)].find((info) => info?.name === 'sleep'))
  onTestFinished(async () => {
    if ((await host.find(pid))?.start === found.start) process.kill(pid, 'SIGKILL')
  })
  return pid
}

async function treeOf(system: ProcessSystem, pid: number): Promise<TreeRecord> {
  const root = idOf(await until(() => system.find(pid)))
  return { marker: 'ours', reach: 'everything', root, noted: [], foreground: [] }
}

const ORPHANING = '(/bin/sleep 7001 >/dev/null & echo $!)'
const isWindows = process.platform === 'win32'

describe.skipIf(isWindows).for(['this system', 'the stand-in for macOS'])('%s', (kind) => {
  const isStandIn = kind !== 'this system'
  const isMac = isStandIn || process.platform === 'darwin'
  const it = test.extend<{ system: ProcessSystem }>({
    async system({ skip }, provide) {
      skip(isStandIn && Boolean(NO_STAND_IN), NO_STAND_IN)
      await provide(isStandIn ? macosSystem(() => darwinKernel(standIn())) : hostSystem())
    },
  })

  it('shows a child with its family, arguments and marker, and no longer once it has ended', async ({
    system,
  }) => {
    const command = node('console.log(); process.stdin.resume()', 'a b', '', '字', 'MUSTER_TREE=no')
    const child = start(command, { MUSTER_TREE: 'ours/a b' })
    await child.line()
    const { pid } = child
    const [own, info] = [await system.find(process.pid), await system.find(pid)]
    expect(info).toMatchObject({ pid, ppid: process.pid, group: pid, session: pid })
    expect([info?.argv(), info?.marker(), info?.parentSerial]).toEqual([command, 'ours/a b', own?.serial])
    expect(info?.start).toBeGreaterThanOrEqual(own?.start ?? Infinity)
    expect(typeof info?.serial).toBe(isMac ? 'number' : 'undefined')
    expect(system.bootId).toMatch(/^[\da-f-]{36}$/i)
    const listed = await system.list()
    expect(listed.find((other) => other.pid === pid)?.start).toBe(info?.start)
    // Another user's, unless this runs as root.
    expect(listed.map((other) => other.pid)).toContain(1)

    child.stdin.end()
    await once(child, 'exit')
    expect(await system.find(pid)).toBeUndefined()
  })

  it('counts a zombie as ended', async ({ system }) => {
    const parent = start(['/bin/sh', '-c', '/bin/sleep 7001 & echo $!; exec /bin/sleep 7002'])
    const pid = await sleeper(Number(await parent.line()))
    await sleeper(parent.pid)
    process.kill(pid, 'SIGKILL')
    await expect.poll(() => system.find(pid)).toBeUndefined()
    expect(process.kill(pid, 0)).toBe(true)
  })

  it('shows which job holds a terminal', async ({ system }) => {
    const shell = spawnTerminal('/bin/sh', ['-i'], { env: {} })
    onTestFinished(() => shell.kill('SIGKILL'))
    shell.write('/bin/sleep 7001\r')
    const isJob = ({ ppid, name }) => ppid === shell.pid && name === 'sleep'
    const job = await sleeper((await until(async () => (await system.list()).find(isJob))).pid)
    await expect.poll(async () => (await system.find(shell.pid))?.foregroundGroup).toBe(job)
  })

  it('stops an orphan that shows no marker, and leaves its like in another session', async ({ system }) => {
    const [root, stranger] = [0, 1].map(() => start(['/bin/sh', '-c', `${ORPHANING}; echo; read line`]))
    const orphans: number[] = []
    for (const shell of [root, stranger]) {
      orphans.push(await sleeper(Number(await shell?.line())))
      await shell?.line()
    }
    const tree = await treeOf(system, root?.pid ?? 0)
    expect(await stopTree(tree, { system, spareList: [], ask: 'SIGTERM' })).toBe('clean')
    expect(await Promise.all(orphans.map(async (pid) => (await host.find(pid))?.name))).toEqual([
      undefined,
      'sleep',
    ])
  })

  it.runIf(isMac)('stops it also when the root has ended before any look', async ({ system }) => {
    const root = start(['/bin/sh', '-c', `read line; ${ORPHANING}`], { MUSTER_TREE: 'ours' })
    const tree = await treeOf(system, root.pid)
    const exited = once(root, 'exit')
    root.stdin.end()
    const orphan = await sleeper(Number(await root.line()))
    await exited
    expect(await stopTree(tree, { system, spareList: [], ask: 'SIGTERM' })).toBe('clean')
    expect(await host.find(orphan)).toBeUndefined()
  })

  it.runIf(isMac)('wakes for a fork, and not without one', async ({ system }) => {
    const root = start(['/bin/sh', '-c', 'echo; read line; /bin/sleep 7001 & echo $!; wait'])
    await root.line()
    const wait = (ms: number) => system.waitForFork?.([root.pid], undefined, ms)
    expect([wait(60_000), wait(0)]).toEqual([true, false])
    root.stdin.write('\n')
    await sleeper(Number(await root.line()))
    expect([wait(60_000), wait(0)]).toEqual([true, false])
  })

  it.runIf(isMac)(
    'has a supervisor that ends what a tool’s shell left when the engine goes',
    async ({ system }) => {
      const tool = JSON.stringify(['-c', `read line; ${ORPHANING}`])
      const agent = start(
        node(`const shell = child_process.spawn('/bin/sh', ${tool}, { detached: true, stdio: 'inherit' })
        console.log(shell.pid); shell.on('exit', () => console.log()); setInterval(() => {}, 1e6)`),
      )
      const preload = join(folder, 'preload.cjs')
      writeFileSync(preload, isStandIn ? macPreload(standIn(), require.resolve('koffi')) : '')
      const supervisor = start([process.execPath, '--require', preload, SUPERVISOR, String(process.pid)])
      const order = { type: 'watch', tree: await treeOf(system, agent.pid), spareList: [] }
      supervisor.stdin.write(`${JSON.stringify(order)}\n`)
      const shell = await agent.line()
      while (!(await supervisor.line()).includes(`"pid":${shell},`));

      // Paused, so that it does not see the orphan while that still has a parent.
      supervisor.kill('SIGSTOP')
      agent.stdin.write('\n')
      const orphan = await sleeper(Number(await agent.line()))
      await agent.line()
      supervisor.stdin.end()
      supervisor.kill('SIGCONT')
      expect(await once(supervisor, 'exit')).toEqual([0, null])
      expect([await host.find(orphan), await host.find(agent.pid)]).toEqual([undefined, undefined])
    },
  )

  it.runIf(isStandIn)('gives a long name whole', async ({ system }) => {
    const path = join(folder, 'A Name Longer Than The Table Holds')
    copyFileSync('/bin/sh', path)
    const child = start([path, '-c', 'echo; read line'])
    await child.line()
    expect((await system.find(child.pid))?.name).toBe('A Name Longer Than The Table Holds')
  })

  it.runIf(isStandIn).for(['EPERM', 'ENOMEM'] as const)(
    'calls a stop unverified, and signals nothing, when the kernel answers %s',
    async (error, { system }) => {
      const { pid } = start(['/bin/sleep', '7001'])
      const tree = await treeOf(system, pid)
      const failWith = require('koffi').load(standIn()).func('void fail_with(int)')
      failWith(constants.errno[error])
      onTestFinished(() => failWith(0))
      await expect(system.find(pid)).rejects.toThrow(/sysctl|memory/)
      expect(await stopTree(tree, { system, spareList: [], ask: 'SIGTERM' })).toBe('unverified')
      expect(await host.find(pid)).toBeDefined()
    },
  )
})

test.skipIf(isWindows)('the meter shows a server’s port, memory and processor time', async () => {
  const server = start(
    node(`globalThis.held = Buffer.alloc(1e8, 1); while (process.cpuUsage().user < 1e5);
      net.createServer().listen(0, '127.0.0.1', function () { console.log(this.address().port) })`),
  )
  const port = Number(await server.line())
  const meter = createMeter(process.platform, runSystemTool)
  expect(await meter.ports([server.pid])).toEqual([[server.pid, port]])
  const usage = (await meter.usage([server.pid])).get(server.pid)
  expect(usage?.memoryBytes).toBeGreaterThan(5e7)
  expect(usage?.cpuMs).toBeGreaterThan(50)
})
