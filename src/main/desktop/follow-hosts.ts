import type { EngineClient } from '@shared/client'
import type { HostStatus } from '@shared/remote-contract'
import type { Connector } from '../api/rpc/connection'
import { connectInProcess } from '../api/engine/in-process'
import type { Roster } from './roster'

/** Adds each connected host to the roster, so that the tray and notifications cover it too. */
export async function followHosts(engine: Connector, client: EngineClient, roster: Roster): Promise<void> {
  const joined = new Set<string>()

  async function join(name: string): Promise<void> {
    const remote = connectInProcess(engine)
    joined.add(name)
    remote.closed.on(() => joined.delete(name))
    try {
      await remote.call('hosts.join', { name })
      remote.notify('initialize', { client: { name: 'Tray', version: '' } })
      await remote.call('events.subscribe', {})
      await roster.follow(remote, name)
    } catch {
      // Its next link brings another try.
      remote.close()
    }
  }

  function joinAll({ hosts }: { hosts: HostStatus[] }): void {
    for (const { name, state } of hosts) if (state === 'connected' && !joined.has(name)) void join(name)
  }
  client.on('hosts.changed', joinAll)
  joinAll(await client.call('hosts.watch', {}))
}
