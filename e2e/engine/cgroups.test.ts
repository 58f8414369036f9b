import * as fs from 'node:fs'
import { expect } from 'vitest'
import { TestCgroup } from '../support/cgroup'
import { CLI } from '../support/engine'
import type { TestEngine } from '../support/engine'
import { test as base } from '../support/fixtures'
import { until } from '../support/until'
import { isAlive, readProc } from '../support/world'

const test = base.extend<{ cgroup: TestCgroup }>({
  async cgroup({ world, skip }, provide) {
    const cgroup = TestCgroup.make(world)
    if (typeof cgroup === 'string') return skip(cgroup)
    await provide(cgroup)
    await cgroup.destroy()
  },
})
const SLOW = { tags: ['slow'] }

const depthOf = (pid = 0) => readProc(pid, 'cgroup').split('/muster-tree-').length - 1

/**
 * Runs an agent whose child drops its parent, its session and its environment at once. The supervisor is
 * paused first, so that it cannot have noted the child by luck.
 */
async function escape(engine: TestEngine, depth: number) {
  const { world } = engine
  const id = await engine.run('echo ready; read -r; (env -i setsid /bin/sleep 7002 &); exec sleep 7001')
  await engine.sees(id, 'ready')
  const { pid } = await engine.reaches(id, { pid: /\d/ })
  await until(() => depthOf(pid) === depth && world.read('data/run/trees.json').includes(`"pid":${pid},`))
  const supervisor = await until(() => world.pidOf(/supervisor\.js/))
  process.kill(supervisor, 'SIGSTOP')
  await until(() => /\) T/.test(readProc(supervisor, 'stat')))
  await engine.type(id, '\r')
  await until(() => world.pidOf('sleep 7001'))
  return { id, supervisor, escaped: await until(() => world.pidOf('/bin/sleep 7002')) }
}

test('a process that drops its parent and its environment at once is stopped, and its cgroup removed', async ({
  cgroup,
}) => {
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  const { id, supervisor, escaped } = await escape(engine, 1)
  expect([(await engine.call('sessions.stop', { id })).stop, isAlive(escaped)]).toEqual(['clean', false])
  process.kill(supervisor, 'SIGCONT')
  await expect.poll(() => cgroup.subgroups()).toEqual([])
})

test.for(['nobody', 'root'] as const)(
  'as %s in a cgroup that is not delegated, none is made, and that process escapes',
  SLOW,
  async (user, { cgroup }) => {
    const engine = await cgroup.startEngine(user)
    const { id, escaped } = await escape(engine, 0)
    expect(cgroup.subgroups()).toEqual([])
    await engine.call('sessions.stop', { id })
    expect([isAlive(escaped), engine.stderr]).toEqual([true, expect.not.stringContaining('cgroup')])
  },
)

test('the supervisor ends it after the engine is killed', SLOW, async ({ cgroup, world }) => {
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  const { supervisor } = await escape(engine, 1)
  await engine.kill()
  process.kill(supervisor, 'SIGCONT')
  await expect.poll(() => world.processes()).toEqual([])
  expect(cgroup.subgroups()).toEqual([])
})

test('the next start ends it after engine and supervisor died together', SLOW, async ({ cgroup }) => {
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  const { supervisor, escaped } = await escape(engine, 1)
  process.kill(engine.pid, 'SIGSTOP')
  await until(() => /\) T/.test(readProc(engine.pid, 'stat')))
  process.kill(supervisor, 'SIGKILL')
  await engine.kill()
  expect(isAlive(escaped)).toBe(true)

  await cgroup.startEngine()
  await expect.poll(() => [isAlive(escaped), cgroup.subgroups()]).toEqual([false, []])
})

test('what a program starts before it has been moved is moved too', SLOW, async ({ cgroup, world }) => {
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  const command = ['sh', '-c', '(setsid sleep 7001 &); env -i /bin/sleep 7002 & wait']
  void engine.call('command.exec', { command, cwd: world.home }).catch(() => undefined)
  await expect
    .poll(() => ['sleep 7001', '/bin/sleep 7002'].map((child) => depthOf(world.pidOf(child))))
    .toEqual([1, 1])
  expect(depthOf(engine.pid)).toBe(0)
})

test('a git that lasts is moved, with what it has started', SLOW, async ({ cgroup, world }) => {
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  const command = ['git', '-c', 'alias.linger=!sleep 7001', 'linger']
  void engine.call('command.exec', { command, cwd: world.home }).catch(() => undefined)
  await expect.poll(() => depthOf(world.pidOf('sleep 7001'))).toBe(1)
})

test('a spared program and what a shell detached carry on', SLOW, async ({ cgroup, world }) => {
  fs.copyFileSync('/bin/sleep', world.path('bin/editor'))
  world.settings({ spare: ['editor'] })
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  await engine.run('setsid editor 7001 & sleep 7003')
  await engine.type(await engine.shell(), 'setsid sleep 7002 &\r')
  await until(() => ['editor 7001', 'sleep 7002'].every((command) => depthOf(world.pidOf(command)) === 1))
  expect(await engine.stop()).toBe(0)
  expect(new Set(world.processes().map(({ command }) => command))).toEqual(
    new Set(['editor 7001', 'sleep 7002']),
  )
  expect(cgroup.subgroups()).toHaveLength(2)
})

test('a Muster that an agent runs is stopped with all that it has left', SLOW, async ({ cgroup, world }) => {
  const call = (id: number, method: string, params: object) => JSON.stringify({ id, method, params })
  const script = 'setsid nohup sleep 7002 >/dev/null 2>&1 & exec sleep 7001'
  world.write(
    'calls',
    [
      call(1, 'initialize', { client: { name: 'test', version: '1' } }),
      call(2, 'command.exec', { command: ['sh', '-c', script], cwd: world.home }),
      '',
    ].join('\n'),
  )
  cgroup.delegate()
  const engine = await cgroup.startEngine()
  const inner = `MUSTER_HOME=${world.path('inner')} node ${CLI} serve --stdio`
  const id = await engine.run(`(cat ${world.path('calls')}; sleep 7003) | ${inner}`)
  await until(() => depthOf(world.pidOf('sleep 7002')) === 2)
  await engine.call('sessions.stop', { id })
  expect(world.pidOf(/sleep 700/)).toBeUndefined()
  await expect.poll(() => cgroup.subgroups()).toEqual([])
})
