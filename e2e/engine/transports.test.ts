// What holds for terminals and events on stdio must hold on every other way to an engine.
import { spawn } from 'node:child_process'
import { connect } from 'node:net'
import { describe, expect } from 'vitest'
import { EngineClient } from '@shared/client'
import { readEndpoint } from '../../src/main/api/engine/endpoint'
import { clientOverLines } from '../../src/main/api/rpc/line-client'
import { servePort } from '../../src/main/api/rpc/port-transport'
import { engineAt } from '../../src/main/api/remote/relay'
import { MUSTER, serveSocket } from '../support/cli'
import { TestEngine, base64 } from '../support/engine'
import { test } from '../support/fixtures'
import { closeOf, openWebSocket, redeem, socketClient } from '../support/peers'
import { installMuster, startSshHost } from '../support/ssh'
import { until } from '../support/until'
import { NODE } from '../support/world'
import type { World } from '../support/world'

const RACES = process.env.MUSTER_TEST_FULL ? 400 : 24

interface Peer {
  client: EngineClient
  /** Stops and starts reading. */
  setPaused(isPaused: boolean): unknown
  hangUp(): unknown
}

function overSocket(world: World): Peer {
  const socket = connect(readEndpoint(world.data) ?? '')
  return {
    client: clientOverLines(socket, socket),
    setPaused: (isPaused) => (isPaused ? socket.pause() : socket.resume()),
    hangUp: () => socket.destroy(),
  }
}

/** Each is given the engine's world and a spare one, and gives a way to make clients. */
const TRANSPORTS: Record<string, (world: World, near: World) => Promise<() => Promise<Peer>>> = {
  'the local socket': async (world) => async () => overSocket(world),

  'muster connect': async (world) => async () => {
    const child = spawn(NODE, [MUSTER[1], 'connect'], { env: world.env })
    return {
      client: clientOverLines(child.stdout, child.stdin),
      setPaused: (isPaused) => (isPaused ? child.stdout.pause() : child.stdout.resume()),
      hangUp: () => child.kill('SIGKILL'),
    }
  },

  'a window’s port to a background engine': async (world) => async () => {
    const { port1: near, port2: far } = new MessageChannel()
    let held: unknown[] | undefined
    const client = new EngineClient((message) => near.postMessage(message))
    const take = (data: unknown) => (typeof data === 'number' ? near.postMessage(data) : client.receive(data))
    near.on('message', (data) => (held ? held.push(data) : take(data))).on('close', () => client.close())
    servePort(engineAt(readEndpoint(world.data) ?? ''), {
      postMessage: (message) => far.postMessage(message),
      on: (event: string, listener: any) => far.on(event, (data) => listener({ data })),
      start: () => far.start(),
      close: () => far.close(),
    })
    function setPaused(isPaused: boolean) {
      const missed = held ?? []
      held = isPaused ? missed : undefined
      if (!isPaused) missed.forEach(take)
    }
    return { client, setPaused, hangUp: () => near.close() }
  },

  async ssh(world, near) {
    installMuster(world)
    const { name } = await startSshHost(near, world)
    near.settings({ hosts: [{ name }], heartbeatSeconds: 0 })
    await TestEngine.start(near)
    return async () => {
      const peer = overSocket(near)
      await peer.client.call('hosts.join', { name })
      return peer
    }
  },

  async 'a WebSocket'(world) {
    const { link } = await socketClient(world).call('web.pair', {})
    const { token }: any = await (await redeem(link)).json()
    return async () => {
      const socket = await openWebSocket(new URL(link).origin, token)
      const client = new EngineClient((message) => socket.send(JSON.stringify(message)))
      socket
        .on('message', (data: Buffer) => client.receive(JSON.parse(String(data))))
        .on('close', () => client.close())
      return {
        client,
        setPaused: (isPaused) => (isPaused ? socket.pause() : socket.resume()),
        hangUp: () => socket.terminate(),
      }
    }
  },
}

function view(client: EngineClient, id: string) {
  const seen = { kinds: [] as string[], text: '', cols: 0 }
  for (const kind of ['opened', 'data', 'resync', 'exited'] as const)
    client.on(`terminal.${kind}`, ({ id: from, snapshot, data, cols }: any) => {
      if (from !== id) return
      if (kind !== 'data') seen.kinds.push(kind)
      seen.text = (snapshot ? '' : seen.text) + Buffer.from(snapshot ?? data ?? '', 'base64').toString()
      seen.cols = cols ?? seen.cols
    })
  return seen
}

describe.for(Object.entries(TRANSPORTS))('%s', ([, prepare]) => {
  async function start(world: World, near: World, heartbeat: number) {
    const server = await serveSocket(world, ['--web', '--port', '0', '--heartbeat', String(heartbeat)])
    const open = await prepare(world, near)
    const peer = await open()
    const run = async (script: string) =>
      (
        await peer.client.call('sessions.create', {
          provider: 'custom',
          cwd: world.home,
          command: ['bash', '-c', script],
        })
      ).session.id
    return { server, open, peer, client: peer.client, run }
  }

  test('keeps order, serves every open, replays events, and lets go of a client that has gone', async ({
    world,
    remote,
  }) => {
    const { server, open, client, run } = await start(world, remote, 0)
    const events: any[] = []
    client.on('event', (event) => events.push(event))
    const { seq: first } = await client.call('events.subscribe', {})
    await expect(client.call('terminal.open', {} as never)).rejects.toThrow('id')
    await expect(client.call('terminal.open', { id: 'nope' })).rejects.toMatchObject({ kind: 'not_found' })

    const id = await run('stty -echo; echo ready; while read -r key; do echo "<$key $(stty size)>"; done')
    const seen = view(client, id)
    for (let repeat = 0; repeat < 2; repeat++) await client.call('terminal.open', { id, cols: 80, rows: 24 })
    await until(() => seen.text.includes('ready'))
    const keys = Array.from({ length: 20 }, (_, key) => key)
    for (const key of keys) client.notify('terminal.write', { id, data: base64(`${key}\n`) })
    await expect.poll(() => seen.text.match(/<.*>/g)).toEqual(keys.map((key) => `<${key} 24 80>`))

    const other = await open()
    const again = view(other.client, id)
    await other.client.call('terminal.open', { id, cols: 120, rows: 30 })
    await expect
      .poll(() => [seen.cols, again.kinds[0], again.text])
      .toEqual([120, 'opened', expect.stringContaining('<19 24 80>')])
    other.hangUp()
    await expect.poll(() => seen.cols).toBe(80)

    for (let at = 0; at < RACES; at += 8)
      await Promise.all(
        keys.slice(0, 8).map(async (offset) => {
          const brief = await run(`echo last words; sleep 0.00${offset}`)
          const ends = view(client, brief)
          for (const count of [2, 4]) {
            await client.call('terminal.open', { id: brief })
            await until(() => ends.kinds.length === count)
            expect(ends.text.match(/last words/g)).toHaveLength(1)
          }
          expect(ends.kinds.join()).toBe('opened,exited,opened,exited')
        }),
      )

    const late = (await open()).client
    const replayed: any[] = []
    late.on('event', (event) => replayed.push(event))
    await late.call('events.subscribe', { after: first })
    await expect.poll(() => replayed.length === events.length && replayed).toEqual(events)
    expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => first + index + 1))
    const closed = closeOf(late)
    server.child.kill('SIGTERM')
    await closed
  })

  test(
    'resynchronises a slow viewer, and closes a greedy client alone',
    { tags: ['slow'] },
    async ({ world, remote }) => {
      const { open, peer, client, run } = await start(world, remote, 0)
      const other = await run('read -r; seq 1500000; echo the end; sleep 600')
      const seen = view(client, other)
      await client.call('terminal.open', { id: other })
      await client.call('terminal.write', { id: other, data: base64('\n') })
      peer.setPaused(true)
      await until(() => world.pidOf('sleep 600'), undefined, 60_000)
      peer.setPaused(false)
      await until(() => seen.text.includes('1496000\r\n') && seen.text.includes('the end'))
      expect(seen.kinds).toContain('resync')

      await client.call('client.save', { key: 'big', value: 'x'.repeat(2_000_000) })
      const greedy = await open()
      await greedy.client.call('terminal.open', { id: other, cols: 200, rows: 50 })
      await until(() => seen.cols === 200)
      await client.call('terminal.resize', { id: other, cols: 80, rows: 24 })
      greedy.setPaused(true)
      const answers = Promise.allSettled(
        Array.from({ length: 50 }, () => greedy.client.call('client.load', { key: 'big' })),
      )
      // Its viewer goes with it, and so the terminal shrinks.
      await until(() => seen.cols === 80)
      greedy.setPaused(false)
      expect((await answers).at(-1)?.status).toBe('rejected')
      expect(await client.call('system.ping', {})).toEqual({})
    },
  )

  test(
    'drops a silent peer, and keeps one that answers during a flood',
    { tags: ['slow'] },
    async ({ world, remote }) => {
      const { open, client, run } = await start(world, remote, 0.5)
      await client.call('terminal.open', { id: await run('yes') })
      for (let round = 0; round < 2; round++) {
        const silent = (await open()).client
        silent.receive = () => undefined
        await closeOf(silent)
      }
      expect(await client.call('system.ping', {})).toEqual({})
    },
  )
})
