import { once } from 'node:events'
import { existsSync, statSync } from 'node:fs'
import { connect } from 'node:net'
import { dirname } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect } from 'vitest'
import { chooseAddress } from '../../src/main/api/engine/endpoint'
import { clientOverLines } from '../../src/main/api/rpc/line-client'
import { muster, serveSocket } from '../support/cli'
import { test } from '../support/fixtures'

const line = (method: string, params = {}) => `${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`

function clientAt(address: string) {
  const socket = connect(address)
  return clientOverLines(socket, socket)
}

test.for(['data', 'deep/'.repeat(30)])(
  'the socket is private, answers a half-closed client, and goes with its engine (%#)',
  { tags: ['posix'] },
  async (folder, { world }) => {
    world.env.MUSTER_HOME = world.path(folder)
    const { address, child, done } = await serveSocket(world)
    expect([statSync(address).mode & 0o777, statSync(dirname(address)).mode & 0o777]).toEqual([0o600, 0o700])
    const answer = await text(
      connect(address).end(line('command.exec', { command: ['echo', 'hi'], cwd: '/' })),
    )
    expect(JSON.parse(answer).result.stdout).toBe('hi\n')
    expect(await muster(world, ['serve'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('in use by muster serve'),
    })

    const closed = new Promise((resolve) => clientAt(address).closed.on(() => resolve(true)))
    child.kill('SIGTERM')
    expect([(await done).code, await closed, existsSync(address)]).toEqual([0, true, false])
  },
)

test('the socket of a killed engine means no engine, and the next one takes its place', async ({ world }) => {
  const first = await serveSocket(world)
  process.kill((await clientAt(first.address).call('initialize', {})).pid, 'SIGKILL')
  await first.done
  expect(await muster(world, ['ls'])).toMatchObject({
    code: 4,
    stderr: expect.stringContaining('No engine is running'),
  })
  await serveSocket(world)
  expect((await muster(world, ['ls'])).code).toBe(0)
})

test(
  'a silent peer is dropped, while one that answers stays, and is answered during a flood',
  { tags: ['slow', 'posix'] },
  async ({ world }) => {
    const { address } = await serveSocket(world, ['--heartbeat', '0.5'])
    const lively = clientAt(address)
    const { session } = await lively.call('sessions.create', {
      provider: 'custom',
      cwd: world.home,
      command: ['yes'],
    })
    await lively.call('terminal.open', { id: session.id })
    for (let round = 0; round < 2; round++)
      expect(await text(connect(address))).toContain('"method":"system.ping"')
    expect(await lively.call('system.ping', {})).toEqual({})
  },
)

test('a client that asks without reading is closed, and harms nobody', async ({ world }) => {
  const { address } = await serveSocket(world, ['--heartbeat', '0'])
  const other = clientAt(address)
  await other.call('client.save', { key: 'big', value: 'x'.repeat(1_000_000) })
  const greedy = connect(address).pause()
  const failed = once(greedy, 'error')
  const asking = setInterval(() => greedy.write(line('client.load', { key: 'big' }).repeat(10)), 20)
  await failed
  clearInterval(asking)
  expect(await other.call('system.ping', {})).toEqual({})
})

test('on Windows the address is a named pipe that cannot be guessed', () => {
  const address = () => chooseAddress('C:\\Muster', 'win32', () => '')
  expect(address()).toMatch(/^\\\\\.\\pipe\\muster-[0-9a-f]{32}$/)
  expect(address()).not.toBe(address())
})
