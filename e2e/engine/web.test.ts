import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { get } from 'node:http'
import { expect } from 'vitest'
import { muster, serveSocket } from '../support/cli'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { closeOf, openWebSocket, redeem, webClient } from '../support/peers'

async function paired(engine: TestEngine, values = {}) {
  await engine.call('settings.update', { values: { web: true, webPort: 0, ...values } })
  const origin = (await engine.call('web.status', {})).origins.at(-1) ?? ''
  const { link } = await engine.call('web.pair', { origin })
  const answer = await redeem(link)
  const { token }: any = await answer.json()
  return { origin, link, token, cookie: answer.headers.get('set-cookie')?.split(';')[0] ?? '' }
}

/** Unlike `fetch`, this sends any Host and any path as they are. */
async function statusOf(origin: string, path: string, headers = {}) {
  const [response] = await once(
    get({ host: '127.0.0.1', port: new URL(origin).port, path, headers }),
    'response',
  )
  return response.resume().statusCode
}

test('it listens on loopback alone', { tags: ['linux'] }, async ({ engine }) => {
  const { origin } = await paired(engine)
  const port = Number(new URL(origin).port).toString(16).toUpperCase().padStart(4, '0')
  expect(readFileSync('/proc/net/tcp', 'utf8')).toMatch(new RegExp(`0100007F:${port} 0+:0000 0A`))
})

test('it is off until asked for, and a link works once', async ({ engine, world }) => {
  await expect(engine.call('web.pair', {})).rejects.toThrow('Browser access is off')
  const { origin, link, token, cookie } = await paired(engine)
  expect((await redeem(link)).status).toBe(401)
  expect(await (await fetch(origin, { headers: { cookie } })).text()).toContain('<div id="root">')
  expect(world.read('data/muster.db-wal') + world.read('data/muster.db')).not.toContain(token)

  const closed = closeOf(await webClient(origin, token))
  await engine.call('settings.update', { values: { web: false } })
  await closed
  await expect(fetch(origin)).rejects.toThrow('fetch failed')
})

test('a missing, wrong or revoked token gets nothing but the pairing page', async ({ engine }) => {
  const { origin, token, cookie } = await paired(engine)
  const page = await (await fetch(origin, { headers: { cookie } })).text()
  const asset = /assets\/[\w.-]+\.js/.exec(page)?.[0]
  const shown = async (headers = {}) => {
    const response = await fetch(`${origin}/${asset}`, { headers })
    return [response.status, (await response.text()).includes('Pair this browser')]
  }
  expect([await shown({ cookie }), await shown(), await shown({ cookie: `${cookie}x` })]).toEqual([
    [200, false],
    [401, true],
    [401, true],
  ])
  expect(await statusOf(origin, '/assets/../../main/cli.js', { cookie })).toBe(404)
  // Other ports of the host see the cookie, so it must not open the engine.
  for (const wrong of [undefined, 'wrong', cookie.split('=')[1]])
    await expect(openWebSocket(origin, wrong, { cookie })).rejects.toThrow('401')

  const closed = closeOf(await webClient(origin, token))
  const [device] = (await engine.call('web.status', {})).devices
  await engine.call('web.revoke', { id: device?.id ?? '' })
  await closed
  await expect(openWebSocket(origin, token)).rejects.toThrow('401')
  expect([device?.name, await shown({ cookie })]).toEqual(['Phone', [401, true]])
})

test('a foreign Origin or Host is refused even with the token, and a listed one is served', async ({
  engine,
}) => {
  const listed = 'https://desk.example'
  const { origin, token, cookie } = await paired(engine, { webOrigins: ['HTTPS://Desk.Example:443/'] })
  for (const foreign of ['https://other.example', 'http://127.0.0.1:1', 'null', `${listed}.other.example`]) {
    await expect(openWebSocket(origin, token, { origin: foreign })).rejects.toThrow('403')
    expect((await redeem((await engine.call('web.pair', { origin })).link, { origin: foreign })).status).toBe(
      403,
    )
  }
  const statuses = ['rebound.example', 'localhost.other.example', 'desk.example', 'localhost:9999'].map(
    (host) => statusOf(origin, '/', { host, cookie }),
  )
  expect(await Promise.all(statuses)).toEqual([403, 403, 200, 200])
  ;(await openWebSocket(origin, token, { origin: listed, host: 'desk.example' })).close()
  expect((await engine.call('web.pair', {})).link).toMatch(`${listed}/pair#`)
})

test('guessing is cut short, without shutting out a paired browser, which keeps to its role', async ({
  engine,
}) => {
  const { origin, token } = await paired(engine)
  const statuses = []
  for (let guess = 0; guess < 11; guess++) statuses.push((await redeem(`${origin}/pair#${guess}`)).status)
  expect(statuses).toEqual([...Array(10).fill(401), 429])
  await expect(openWebSocket(origin, 'wrong')).rejects.toThrow('429')

  const client = await webClient(origin, token)
  await client.call('initialize', { role: 'owner' })
  for (const refused of [
    client.call('web.pair', {}),
    client.call('fs.read', { path: '/' }),
    client.call('settings.update', { values: { WebOrigins: [] } }),
  ].map((call) => call.catch(({ kind }) => kind)))
    expect(await refused).toBe('untrusted')
})

test('muster serve --web prints a link, and muster pair lists and revokes', async ({ world }) => {
  const { output } = await serveSocket(world, ['--web', '--port', '0'])
  expect((await redeem(/http:\S+/.exec(output.stderr)?.[0] ?? '')).status).toBe(200)
  expect((await redeem((await muster(world, ['pair'])).stdout.trim())).status).toBe(200)
  const [first, second] = JSON.parse((await muster(world, ['pair', '--list', '--json'])).stdout).devices
  expect((await muster(world, ['pair', '--revoke', first.id])).stdout).toMatch(
    new RegExp(`^${second.id}  Phone.*\n$`),
  )
})
