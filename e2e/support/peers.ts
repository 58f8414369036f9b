import { once } from 'node:events'
import { connect } from 'node:net'
import { WebSocket } from 'ws'
import { EngineClient } from '@shared/client'
import type { HostStatus } from '@shared/remote-contract'
import { readEndpoint } from '../../src/main/api/engine/endpoint'
import { clientOverLines } from '../../src/main/api/rpc/line-client'
import type { TestEngine } from './engine'
import { until } from './until'
import type { World } from './world'

export const closeOf = (client: EngineClient) =>
  new Promise((resolve) => client.closed.on(() => resolve(true)))

export function socketClient(world: World) {
  const socket = connect(readEndpoint(world.data) ?? '')
  const client = clientOverLines(socket, socket)
  client.closed.on(() => socket.destroy())
  return client
}

export async function joinHost(world: World, name: string) {
  const client = socketClient(world)
  await client.call('hosts.join', { name })
  return client
}

/** Gives a function that waits for a host to be in a state. */
export async function watchHosts(engine: TestEngine) {
  let hosts: HostStatus[] = []
  engine.client.on('hosts.changed', (changed) => ({ hosts } = changed))
  ;({ hosts } = await engine.call('hosts.watch', {}))
  return (name: string, state: HostStatus['state']) =>
    until(
      () => hosts.find((host) => host.name === name && host.state === state),
      () => `${name} to be ${state}: ${JSON.stringify(hosts)} ${engine.stderr}`,
    )
}

/** Does what the pairing page does with a link. */
export function redeem(link: string, headers = {}) {
  const { origin, hash } = new URL(link)
  return fetch(`${origin}/pair`, {
    method: 'POST',
    headers,
    body: JSON.stringify({ code: hash.slice(1), name: 'Phone' }),
  })
}

export async function openWebSocket(origin: string, token?: string, headers = {}) {
  const socket = new WebSocket(
    `${origin.replace('http', 'ws')}/engine`,
    ['muster', ...(token ? [token] : [])],
    {
      headers: { origin, ...headers },
    },
  )
  await once(socket, 'open')
  return socket.on('error', () => undefined)
}

export async function webClient(origin: string, token: string) {
  const socket = await openWebSocket(origin, token)
  const client = new EngineClient((message) => socket.send(JSON.stringify(message)))
  socket
    .on('message', (data: Buffer) => client.receive(JSON.parse(String(data))))
    .on('close', () => client.close())
  return client
}
