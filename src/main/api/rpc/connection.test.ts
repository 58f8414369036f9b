import { EventEmitter } from 'node:events'
import { join } from 'node:path'
import { expect, onTestFinished, vi } from 'vitest'
import { EngineClient } from '@shared/client'
import { test } from '../../../../e2e/support/fixtures'
import { ROOT } from '../../../../e2e/support/world'
import type { World } from '../../../../e2e/support/world'
import { Engine } from '../engine/engine'
import { servePort } from './port-transport'

function startEngine(world: World) {
  for (const name of Object.keys(process.env)) vi.stubEnv(name, undefined)
  for (const [name, value] of Object.entries(world.env)) vi.stubEnv(name, value)
  onTestFinished(() => void vi.unstubAllEnvs())
  return new Engine({
    home: world.data,
    scripts: join(ROOT, 'out/main'),
    owner: 'test',
    startedFromTerminal: true,
    log: console.error,
  })
}

/** A page's end of a port, which can hang. */
function openPage(engine: Engine) {
  const port = new EventEmitter()
  const client = new EngineClient((data) => port.emit('message', { data }))
  const page = { client, isHung: false, isClosed: false, unread: [] as unknown[], read }
  function read() {
    for (const data of page.isHung ? [] : page.unread.splice(0)) {
      if (typeof data === 'number') port.emit('message', { data })
      else client.receive(data)
    }
  }
  const connection = servePort(engine, {
    on: (event: string, listener: any) => port.on(event, listener),
    postMessage: (data) => (page.unread.push(data), queueMicrotask(read)),
    start() {},
    close: () => (page.isClosed = true),
  })
  return Object.assign(page, { connection })
}

test(
  'a client that overflows is closed and released, and nobody else notices',
  { tags: ['posix'] },
  async ({ world }) => {
    const engine = startEngine(world)
    const [greedy, other] = [openPage(engine), openPage(engine)]
    const {
      session: { id },
    } = await other.client.call('sessions.create', {
      provider: 'custom',
      cwd: world.home,
      command: ['bash', '-c', 'while read -r; do stty size; done'],
    })
    const sizeIs = async (size: string) => {
      await other.client.call('terminal.write', { id, data: Buffer.from('\n') })
      await expect
        .poll(async () => (await other.client.call('terminal.read', { id })).text.split('\n').at(-1))
        .toBe(size)
    }
    await other.client.call('terminal.open', { id, cols: 80, rows: 24 })
    await greedy.client.call('terminal.open', { id, cols: 200, rows: 50 })
    await greedy.client.call('events.subscribe', {})
    await greedy.client.call('client.save', { key: 'big', value: 'x'.repeat(1_000_000) })
    await sizeIs('50 200')

    greedy.isHung = true
    for (let count = 0; count < 100; count++) void greedy.client.call('client.load', { key: 'big' })
    expect([greedy.isClosed, greedy.connection.viewers.size]).toEqual([true, 0])
    expect(greedy.unread.length).toBeLessThan(140)
    await sizeIs('24 80')

    expect(await engine.shutDown(10_000)).toBe(true)
    expect([other.isClosed, other.connection.viewers.size]).toEqual([true, 0])
  },
)

test('a stalled subscriber is sent nothing, and then the latest of each thing', async ({ world }) => {
  const engine = startEngine(world)
  const [slow, other] = [openPage(engine), openPage(engine)]
  const seen: number[] = []
  slow.client.on('event', ({ seq }) => seen.push(seq))
  await slow.client.call('client.save', { key: 'big', value: 'x'.repeat(1_500_000) })
  const { seq } = await slow.client.call('events.subscribe', {})
  slow.isHung = true
  for (let count = 0; count < 2; count++) void slow.client.call('client.load', { key: 'big' })
  for (const fontSize of [14, 15, 16]) await other.client.call('settings.update', { values: { fontSize } })

  slow.isHung = false
  slow.read()
  await expect.poll(() => seen).toEqual([seq + 3])
  await engine.shutDown(10_000)
})
