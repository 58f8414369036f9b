import { spawn } from 'node:child_process'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { STUBBORN, status } from '../support/stubs'
import { until } from '../support/until'
import { isAlive, readProc } from '../support/world'
import type { World } from '../support/world'

/** Starts the stubborn stub, and lets one of its children lose both parent and marker once it has been noted. */
async function startStubborn(engine: TestEngine): Promise<string> {
  const { world } = engine
  const id = await engine.run(STUBBORN)
  const hidden = await until(() => world.pidOf('/bin/sleep 7002'))
  await until(() => world.read('data/run/trees.json').includes(`"pid":${hidden},`))
  await engine.type(id, '\r')
  await until(() => world.pidOf('sleep 7003'))
  return id
}

const sleepers = (world: World) => world.processes().filter(({ command }) => /sleep 700\d$/.test(command))
const supervisorOf = (world: World) => world.pidOf(/supervisor\.js/)

test(
  'a stop ends the whole tree, says that it took force, and harms no stranger',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const stranger = spawn('sleep', ['600'], { cwd: world.home, env: world.env })
    const id = await startStubborn(engine)
    expect(sleepers(world)).toHaveLength(3)
    expect(await engine.call('sessions.stop', { id })).toMatchObject({
      stop: 'forced',
      session: { state: 'exited' },
    })
    expect(sleepers(world)).toEqual([])
    expect(isAlive(stranger.pid ?? 0)).toBe(true)
    expect(engine.states(id).slice(-2)).toEqual(['stopping', 'exited'])
  },
)

test('a stop without SIGKILL is clean, whatever the exit code', async ({ engine }) => {
  const id = await engine.run(`trap 'exit 9' HUP; ${status('state=working')} while :; do sleep 0.05; done`)
  await engine.reaches(id, { state: 'busy' })
  expect(await engine.call('sessions.stop', { id })).toMatchObject({
    stop: 'clean',
    session: { outcome: 'interrupted', exit: { code: 9 } },
  })
})

test('what an agent leaves behind when it exits by itself is ended', async ({ engine, world }) => {
  const id = await engine.run('setsid sleep 7001 & read -r')
  await until(() => world.pidOf('sleep 7001'))
  await engine.type(id, '\r')
  await engine.reaches(id, { state: 'exited', stop: 'clean' })
  expect(sleepers(world)).toEqual([])
})

test('closing a shell ends its foreground job and leaves what was detached on purpose', async ({
  engine,
  world,
}) => {
  const id = await engine.shell()
  await engine.type(id, `nohup sleep 7001 & bash -c "trap '' HUP; sleep 7002"\r`)
  await until(() => sleepers(world).filter(({ command }) => command.startsWith('sleep')).length === 2)
  await engine.call('sessions.stop', { id })
  await engine.stop()
  expect(world.processes().map(({ command }) => command)).toEqual(['sleep 7001'])
})

test.for(['the end of stdin', 'SIGTERM'])(
  '%s ends every tree and exits 0, with a large answer unread',
  async (way, { engine, world }) => {
    await startStubborn(engine)
    await engine.call('client.save', { key: 'big', value: 'x'.repeat(1024 * 1024) })
    engine.process.stdout.pause()
    engine.process.stderr.pause()
    engine.process.stdin.write('{"id":"big","method":"client.load","params":{"key":"big"}}\n')
    await until(() => engine.process.stdout.readableLength > 0)

    if (way === 'SIGTERM') engine.process.kill('SIGTERM')
    else engine.process.stdin.end()
    expect(await engine.exited).toBe(0)
    expect(world.processes()).toEqual([])
  },
)

test.for(['engine', 'launcher'])(
  'after SIGKILL of the %s nothing is left',
  async (victim, { engine, world }) => {
    await startStubborn(engine)
    process.kill(victim === 'engine' ? engine.pid : (engine.process.pid ?? 0), 'SIGKILL')
    await expect.poll(() => world.processes(), { timeout: 10_000 }).toEqual([])
    expect(await engine.exited).toBe('SIGKILL')
  },
)

test(
  'a supervisor that dies is replaced by one that knows the trees',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    await startStubborn(engine)
    const first = await until(() => supervisorOf(world))
    process.kill(first, 'SIGKILL')
    await until(() => engine.stderr.includes('starting another') && (supervisorOf(world) ?? first) !== first)
    await engine.call('system.ping', {})
    await engine.kill()
    await expect.poll(() => world.processes()).toEqual([])
  },
)

test(
  'what engine and supervisor left when they died together is swept at the next start',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const id = await startStubborn(engine)
    process.kill(engine.pid, 'SIGSTOP')
    await until(() => /\) T/.test(readProc(engine.pid, 'stat')))
    process.kill(await until(() => supervisorOf(world)), 'SIGKILL')
    await engine.kill()
    expect(sleepers(world)).toHaveLength(3)

    const next = await TestEngine.start(world)
    expect((await next.call('sessions.get', { id })).session.state).toBe('exited')
    await expect.poll(() => sleepers(world)).toEqual([])
  },
)
