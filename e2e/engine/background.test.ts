import { spawn } from 'node:child_process'
import { existsSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { muster, otherMuster } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { closeOf, joinHost, socketClient, watchHosts } from '../support/peers'
import { commandHost } from '../support/ssh'
import { STUBBORN } from '../support/stubs'
import { until } from '../support/until'
import { NODE, isAlive } from '../support/world'

const greeting = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize' })}\n`

test(
  'however many race to start one, a data folder gets one engine, also after that was killed',
  { tags: ['slow'] },
  async ({ world }) => {
    async function race() {
      const connects = [1, 2, 3, 4].map(() => muster(world, ['connect'], { input: greeting }))
      expect((await muster(world, ['serve', '--detach'])).code).toBe(0)
      const pids = (await Promise.all(connects)).map(({ stdout }) => JSON.parse(stdout).result.pid)
      await expect
        .poll(() =>
          world.processes().flatMap(({ pid, command }) => (/cli\.js serve/.test(command) ? pid : [])),
        )
        .toEqual([...new Set(pids)])
      return pids[0]
    }
    const first = await race()
    process.kill(first, 'SIGKILL')
    await until(() => !isAlive(first))
    expect(await race()).not.toBe(first)
    expect((await muster(world, ['serve', '--stdio'])).stderr).toContain('in use by muster serve --detach')
  },
)

test(
  'after a crash, a background engine resumes the agents unless told not to',
  { tags: ['slow'] },
  async ({ world, model }) => {
    installStub(world, model)
    const first = await TestEngine.start(world)
    const id = await first.session({ provider: 'stub', mode: 'chat', prompt: 'Hello' })
    await first.reaches(id, { state: 'idle', outcome: 'done' })
    await first.kill()

    await muster(world, ['serve', '--detach', '--no-resume'])
    expect((await muster(world, ['wait', id, '--state', 'starting,idle', '--timeout', '0'])).code).toBe(5)
    const { pid } = await socketClient(world).call('initialize', {})
    process.kill(pid, 'SIGKILL')
    await until(() => !isAlive(pid))

    await muster(world, ['serve', '--detach', '--web', '--port', '0'])
    const client = socketClient(world)
    await expect.poll(async () => (await client.call('sessions.get', { id })).session.state).toBe('idle')
  },
)

test(
  'a background engine outlives its installation, and one command stops everything',
  { tags: ['slow'] },
  async ({ world }) => {
    const older = otherMuster(world, '0.0.1')
    const start = spawn(NODE, [older.cli, 'serve', '--detach'], { env: world.env })
    await until(() => start.exitCode === 0)
    rmSync(older.root, { recursive: true })

    const client = socketClient(world)
    await client.call('sessions.create', {
      provider: 'custom',
      cwd: world.home,
      command: ['bash', '-c', STUBBORN],
    })
    await client.call('sessions.create', { provider: 'shell', cwd: world.home })
    await until(() => world.pidOf(/sleep 7003/))
    expect((await muster(world, ['stop', '--all'])).code).toBe(0)
    await expect.poll(() => world.processes()).toEqual([])
    const next = await TestEngine.start(world)
    expect((await next.call('sessions.restore', {})).sessions).toEqual([])
    await next.stop()
  },
)

test(
  'an engine that was started on demand stays for its sessions, and ends when it is unused',
  { tags: ['slow'] },
  async ({ world }) => {
    world.env.MUSTER_UNUSED_MS = '1500'
    const command = ['bash', '-c', 'until [ -e go ]; do sleep 0.05; done; sleep 3; touch finished']
    const call = {
      id: 1,
      method: 'sessions.create',
      params: { provider: 'custom', cwd: world.home, command },
    }
    expect((await muster(world, ['connect'], { input: JSON.stringify(call) })).stdout).toContain('"session"')
    world.write('home/go', '')
    await expect.poll(() => world.processes()).toEqual([])
    expect(existsSync(world.path('home/finished'))).toBe(true)
  },
)

test(
  'an engine of another version is used, and replaced once it is idle',
  { tags: ['slow'] },
  async ({ world, remote, model }) => {
    installStub(remote, model)
    remote.settings({ resumeOnStart: false })
    const start = spawn(
      NODE,
      [otherMuster(remote, '0.0.1').cli, 'serve', '--detach', '--web', '--port', '0'],
      {
        env: remote.env,
      },
    )
    await until(() => start.exitCode === 0)
    const direct = socketClient(remote)
    const launch = {
      provider: 'stub',
      mode: 'chat',
      cwd: remote.home,
      prompt: 'Mind the walrus [[hold]]',
    } as const
    const { id } = (await direct.call('sessions.create', launch)).session
    await expect.poll(() => model.holding).toBe(1)

    world.settings({ hosts: [commandHost(remote, 'box')] })
    const engine = await TestEngine.start(world)
    const reaches = await watchHosts(engine)
    expect((await reaches('box', 'connected')).version).toBe('0.0.1')
    await expect
      .poll(() => direct.call('engine.status', {}))
      .toMatchObject({ isRetiring: true, holdingUp: [id] })
    const closed = closeOf(direct)
    model.release()
    await closed
    await reaches('box', 'lost')

    expect((await reaches('box', 'connected')).version).not.toBe('0.0.1')
    const client = await joinHost(world, 'box')
    await expect.poll(async () => (await client.call('sessions.get', { id })).session.state).toBe('idle')
    await client.call('sessions.prompt', { id, text: 'Again' })
    await expect.poll(() => JSON.stringify(model.turns.at(-1)?.body)).toMatch(/walrus.*Again/)
    expect((await client.call('web.status', {})).origins).toHaveLength(1)
    await engine.stop()
  },
)
