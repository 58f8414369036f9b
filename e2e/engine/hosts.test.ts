import { execFileSync } from 'node:child_process'
import { hash } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { expect } from 'vitest'
import type { EngineEvent } from '@shared/model'
import { installClaude } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { closeOf, joinHost, socketClient, watchHosts } from '../support/peers'
import { commandHost, installMuster, startSshHost } from '../support/ssh'
import { until } from '../support/until'
import { ELECTRON } from '../support/world'

test(
  'over ssh, a turn goes on through a cut link, and nothing is lost or doubled',
  { tags: ['slow'] },
  async ({ world, remote, model }) => {
    const repository = remote.repository()
    installClaude(remote, model, [repository])
    installMuster(remote)
    const ssh = await startSshHost(world, remote)
    world.settings({ hosts: [{ name: ssh.name }] })
    const engine = await TestEngine.start(world)
    const reaches = await watchHosts(engine)
    const events: EngineEvent[] = []
    async function join(after?: number) {
      await reaches(ssh.name, 'connected')
      const client = await joinHost(world, ssh.name)
      client.on('event', (event) => events.push(event))
      await client.call('events.subscribe', { after })
      return client
    }

    const first = await join()
    const projectId = (await first.call('projects.add', { path: repository })).project.id
    const { task } = await first.call('tasks.create', { projectId, title: 'Fix login' })
    const { id } = (await first.call('sessions.create', { provider: 'claude', taskId: task.id })).session
    const latest = () =>
      events.flatMap((event) => (event.type === 'session.updated' ? event.session : [])).at(-1)
    const { pid } = await until(() => latest()?.state === 'idle' && latest())
    expect(ssh.cable.logins).toBe(1)

    // The prompt arrives, and its answer does not.
    ssh.cable.losesAnswers = true
    const prompt = { id, text: 'Only once [[hold]]', requestId: 'the prompt' }
    const lost = first.call('sessions.prompt', prompt).catch(({ message }) => message)
    await expect.poll(() => model.holding).toBe(1)
    ssh.cut()
    expect(await lost).toContain('lost')
    await reaches(ssh.name, 'lost')
    model.release()
    const there = socketClient(remote)
    await expect.poll(async () => (await there.call('sessions.get', { id })).session.outcome).toBe('done')

    ssh.mend()
    const second = await join(events.at(-1)?.seq)
    expect((await second.call('sessions.prompt', prompt)).delivery).toBe('confirmed')
    await expect.poll(latest).toMatchObject({ state: 'idle', outcome: 'done', pid })
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => (events[0]?.seq ?? 0) + index))
    expect(model.turns.map((turn) => turn.prompt?.includes('Only once'))).toEqual([true])
    expect((await second.call('terminal.read', { id })).text).toContain('Thinking it over')

    await engine.kill()
    await expect.poll(() => world.processes()).toEqual([])
    await expect.poll(() => remote.pidOf(/connect --multiplex/)).toBeUndefined()
    expect((await there.call('sessions.get', { id })).session).toMatchObject({ state: 'idle', pid })
  },
)

test(
  'a host that goes silent is noticed, and holds up no other',
  { tags: ['slow'] },
  async ({ world, remote, another }) => {
    installMuster(remote)
    const ssh = await startSshHost(world, remote)
    const hosts = [
      { name: 'mute', command: ['sh', '-c', 'exec sleep 7001'] },
      { name: ssh.name },
      commandHost(another, 'container'),
      { name: 'absent', command: ['no-such-program'] },
      commandHost(world, 'itself'),
    ]
    world.settings({ hosts, heartbeatSeconds: 3 })
    const engine = await TestEngine.start(world)
    const reaches = await watchHosts(engine)
    const [silent, lively] = [await joinHost(world, ssh.name), await joinHost(world, 'container')]
    expect((await reaches('absent', 'lost')).problem).toContain('"no-such-program" was not found')
    expect((await reaches('itself', 'lost')).problem).toBe('That is the same engine as this one.')

    const closed = closeOf(silent)
    ssh.cable.isSilent = true
    for (let count = 0; count < 20; count++)
      silent.notify('client.save', { key: 'big', value: 'x'.repeat(1_000_000) })
    expect((await lively.call('initialize', {})).userHome).toBe(another.home)
    expect((await reaches(ssh.name, 'lost')).problem).toBe('It has stopped answering.')
    await closed

    world.settings({ hosts: [] })
    await expect.poll(() => world.pidOf(/sleep 7001|^\/usr\/bin\/ssh/)).toBeUndefined()
    await engine.stop()
  },
)

test('an unknown host key is refused, and says what to do', async ({ world, remote }) => {
  const { name } = await startSshHost(world, remote)
  world.write('ssh/known_hosts', '')
  world.settings({ hosts: [{ name }] })
  const engine = await TestEngine.start(world)
  expect((await (await watchHosts(engine))(name, 'lost')).problem).toContain('Run "ssh build-box" once')
  expect(
    await engine.call('settings.update', { values: { hosts: [{ name: '-oProxyCommand=x' }] } }).catch(String),
  ).toContain('must not start with "-"')
  await engine.stop()
})

test(
  'a bare host gets Node and the engine, and its port is forwarded across a lost link',
  { tags: ['slow'] },
  async ({ world, remote }) => {
    // The archive has the layout of Node's own, around the Node inside Electron.
    const archive = `node-v24.0.0-linux-${process.arch}`
    remote.write(
      `mirror/${archive}/bin/node`,
      `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${ELECTRON} "$@"`,
      0o755,
    )
    const packed = execFileSync('tar', ['-cz', '-C', remote.path('mirror'), archive])
    let sum = 'wrong'
    const site = createServer(({ url }, response) =>
      response.end(url?.endsWith('.txt') ? `${sum}  ${archive}.tar.gz\n` : packed),
    ).unref()
    await once(site.listen(0, '127.0.0.1'), 'listening')
    const { port } = site.address() as AddressInfo
    remote.env.NODEJS_ORG_MIRROR = `http://127.0.0.1:${port}`
    execFileSync('ln', ['-sf', '/bin/false', remote.path('bin/node')])
    const ssh = await startSshHost(world, remote)
    const { name } = ssh
    world.settings({ hosts: [{ name }] })
    const engine = await TestEngine.start(world)
    const reaches = await watchHosts(engine)

    await reaches(name, 'bare')
    await expect(engine.call('hosts.install', { name })).rejects.toThrow('does not match its checksum')
    sum = hash('sha256', packed)
    await engine.call('hosts.install', { name })
    await reaches(name, 'connected')
    const client = await joinHost(world, name)
    const { session } = await client.call('sessions.create', {
      provider: 'custom',
      cwd: remote.home,
      command: ['pwd'],
    })
    await expect
      .poll(async () => (await client.call('terminal.read', { id: session.id })).text)
      .toBe(remote.home)

    // Both ends are this machine, so the port is taken here.
    const { localPort } = await engine.call('hosts.forward', { name, port })
    const download = async () =>
      Buffer.from(await (await fetch(`http://127.0.0.1:${localPort}/`)).arrayBuffer())
    expect([localPort === port, await download()]).toEqual([false, packed])
    ssh.cut()
    await reaches(name, 'lost')
    await expect(download()).rejects.toThrow('fetch failed')
    ssh.mend()
    expect([(await reaches(name, 'connected')).forwards, await download()]).toEqual([
      [{ port, localPort }],
      packed,
    ])
    await engine.call('hosts.unforward', { name, port })
    await expect(download()).rejects.toThrow('fetch failed')
    await engine.stop()
  },
)
