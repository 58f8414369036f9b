import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { installAgent, startAgent, startWithAgent, test } from '../support/portable'
import { until } from '../support/until'
import { NODE, isAlive, isWindows } from '../support/world'
import { hostSystem } from '../../src/main/processes/host-system'
import { survey } from '../../src/main/processes/tree'

test('Stop ends an agent and the grandchild that it detached', async ({ world }) => {
  const engine = await startWithAgent(world)
  const { id, pid, order } = await startAgent(engine)
  const pids = [pid, await order({ detach: 'tool' }, 'detached')]
  expect(pids.map(isAlive)).toEqual([true, true])
  // Windows can only force a process that has no window and no console.
  expect((await engine.call('sessions.stop', { id })).stop).toBe(isWindows ? 'forced' : 'clean')
  expect(pids.map(isAlive)).toEqual([false, false])
  await engine.stop()
})

test('a Stop that comes with the start leaves nothing', async ({ world }) => {
  const engine = await startWithAgent(world)
  for (let round = 0; round < 5; round++) {
    const id = await engine.session({ provider: 'custom', command: ['agent'] })
    expect((await engine.call('sessions.stop', { id })).stop).not.toBe('unverified')
    expect(world.processes().filter(({ command }) => command.includes('agent'))).toEqual([])
    await engine.reaches(id, { state: 'exited' })
  }
  await engine.stop()
})

test('an agent that ends by itself takes its tools along, in either mode', async ({ world, model }) => {
  installStub(world, model)
  const engine = await startWithAgent(world)
  const { order } = await startAgent(engine)
  const inTerminal = await order({ detach: 'tool' }, 'detached')
  await order({ exit: 0 })
  await until(() => !isAlive(inTerminal))

  world.write('home/leave.cjs', LEAVE)
  const id = await engine.session({ provider: 'stub', mode: 'chat', prompt: '[[shell node leave.cjs]]' })
  const { pid = 0 } = await engine.reaches(id, { outcome: 'done' })
  const inChat = Number(world.read('home/left'))
  expect(isAlive(inChat)).toBe(true)
  process.kill(pid, 'SIGKILL')
  await until(() => !isAlive(inChat))
  await engine.stop()
})

const LEAVE = `const { pid } = require('child_process').spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)', 'editor', __filename], { detached: true, stdio: 'ignore' })
require('fs').writeFileSync('left', String(pid))
process.exit()`

test.for(['stop', 'kill'] as const)(
  'after a %s of the engine, only a spared program is left',
  async (end, { world, model }) => {
    installStub(world, model)
    world.settings({ spare: ['* editor *'] })
    world.write('home/leave.cjs', LEAVE)
    const engine = await startWithAgent(world)
    const { pid, order } = await startAgent(engine)
    const [tool, editor] = [
      await order({ detach: 'tool' }, 'detached'),
      await order({ detach: 'editor' }, 'detached'),
    ]
    const id = await engine.session({ provider: 'stub', mode: 'chat', prompt: '[[shell node leave.cjs]]' })
    const { pid: chat = 0 } = await engine.reaches(id, { outcome: 'done' })
    const supervisor = await supervisorOf(engine)

    await engine[end]()
    await until(() => !isAlive(supervisor))
    expect([pid, tool, chat].map(isAlive)).toEqual([false, false, false])
    expect([editor, Number(world.read('home/left'))].map(isAlive)).toEqual([true, true])
  },
)

test('what a shell has detached is listed after a kill, and ends with its task', async ({ world }) => {
  world.settings({ shell: installAgent(world) })
  let engine = await TestEngine.start(world)
  const { id: taskId } = await engine.task(world.repository())
  const { order } = await startAgent(engine, { provider: 'shell', taskId })
  const pid = await order({ detach: 'tool' }, 'detached')
  await until(() => world.read('data/run/trees.json').includes(`"pid":${pid},`))
  const supervisor = await supervisorOf(engine)
  await engine.kill()
  await until(() => !isAlive(supervisor))

  engine = await TestEngine.start(world)
  const { processes } = await engine.call('processes.list', { taskId })
  expect(processes.find((row) => row.pid === pid)).toMatchObject({ isLeft: true })
  await engine.call('tasks.archive', { id: taskId })
  expect(isAlive(pid)).toBe(false)
  await engine.stop()
})

async function supervisorOf(engine: TestEngine): Promise<number> {
  const children = (await hostSystem().list()).filter(({ ppid }) => ppid === engine.pid)
  return until(() => children.find((child) => child.argv().join().includes('supervisor.js'))?.pid)
}

test('Windows itself ends the trees when engine and supervisor die together', async ({ world, skip }) => {
  skip(!isWindows, 'Elsewhere the next start does, which e2e/engine shows.')
  const engine = await startWithAgent(world)
  const { pid, order } = await startAgent(engine)
  const pids = [pid, await order({ detach: 'tool' }, 'detached')]
  for (const victim of [await supervisorOf(engine), engine.pid]) process.kill(victim, 'SIGKILL')
  await expect.poll(() => pids.map(isAlive)).toEqual([false, false])
})

test('a process in a tree’s job is found after the clock was set back', async ({ skip }) => {
  skip(!isWindows, 'Jobs are Windows’ own.')
  const system = hostSystem()
  const tool = spawn(NODE, ['-e', 'process.stdin.resume()'])
  const marker = `clock-${process.pid}`
  system.enclosures?.add(marker, tool.pid ?? 0)
  const root = { pid: 0, start: Date.now() + 3_600_000 }
  const tree = { marker, reach: 'everything' as const, root, noted: [], foreground: [] }
  const { targets } = survey(tree, await system.list(), [])
  tool.stdin.end()
  await once(tool, 'exit')
  system.enclosures?.release(marker)
  expect(targets.map(({ pid }) => pid)).toEqual([tool.pid])
})

test('a task’s processes are listed with their memory and ports', async ({ world }) => {
  const engine = await startWithAgent(world)
  const { id: taskId } = await engine.task(world.repository())
  const { pid, order } = await startAgent(engine, { taskId })
  const [port, detached] = [
    await order({ listen: true }, 'port'),
    await order({ detach: 'tool' }, 'detached'),
  ]
  const { processes } = await engine.call('processes.list', { taskId })
  expect(processes.find((row) => row.pid === pid)).toMatchObject({
    ports: [port],
    memoryBytes: expect.toSatisfy((bytes) => bytes > 1e6),
  })
  expect(processes.find((row) => row.pid === detached)?.command).toContain('setInterval')
  await engine.stop()
})
