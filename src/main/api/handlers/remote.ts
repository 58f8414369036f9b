import { MusterError } from '@shared/errors'
import type { EngineMode } from '@shared/remote-contract'
import type { remoteMethods } from '@shared/remote-contract'
import { worstEvidence } from '../../processes/ladder'
import { MIGRATIONS } from '../../store/migrations'
import type { Connection } from '../rpc/connection'
import type { Hosts } from '../remote/hosts/hosts'
import type { Parts } from '../engine/parts'
import { relay } from '../remote/relay'
import type { StopRequests } from '../engine/stop-requests'
import type { Handlers } from '../rpc/rpc'
import type { WebAccess } from '../remote/web/web-access'

export interface RemoteParts {
  mode: EngineMode
  stopRequests: StopRequests
  hosts: Hosts
  web: WebAccess
}

export function remoteHandlers(
  { store, sessions, sessionProcesses, landings, races, tasks }: Parts,
  { mode, stopRequests, hosts, web }: RemoteParts,
): Pick<Handlers<Connection>, keyof typeof remoteMethods> {
  return {
    async 'engine.status'(_, connection) {
      connection.hold(
        'engine',
        stopRequests.changed.on(() => connection.notify('engine.changed', {})),
      )
      const holdingUp = await stopRequests.holdingUp()
      return { mode, format: MIGRATIONS.length, isRetiring: stopRequests.isPending, holdingUp }
    },
    'engine.stop'({ when }, connection) {
      if (when === 'now') stopRequests.now()
      else stopRequests.whenIdle(connection, when === 'idle')
      return {}
    },
    async 'engine.stopEverything'() {
      races.cancelChecks()
      const cancelled = Promise.all([landings.cancelAll(), tasks.operations.cancel()])
      const ofSessions = await sessions.stopEvery()
      const ofTasks = await Promise.all(store.tasks.all().map(({ id }) => sessionProcesses.stopLeftovers(id)))
      await cancelled
      return { stop: worstEvidence([...ofSessions, ...ofTasks, await sessionProcesses.stopOwnWork()]) }
    },

    'hosts.watch'(_, connection) {
      const release = hosts.hold(() => connection.notify('hosts.changed', { hosts: hosts.list() }))
      connection.hold('hosts', release)
      return { hosts: hosts.list() }
    },
    async 'hosts.join'({ name }, connection) {
      if (connection.subscription || connection.viewers.size > 0)
        throw new MusterError('conflict', 'Only a connection that follows nothing here can join a host.')
      connection.hold('hosts', hosts.hold())
      relay(connection, await hosts.get(name).openEngine())
      // Its role holds there too.
      if (connection.isWeb)
        connection.receive({ jsonrpc: '2.0', method: 'initialize', params: { role: 'web' } })
      return {}
    },
    'hosts.retry'({ name }) {
      hosts.get(name).retry()
      return {}
    },
    'hosts.install': ({ name }) =>
      hosts
        .get(name)
        .install()
        .then(() => ({})),
    'hosts.forward': async ({ name, port }) => ({ localPort: await hosts.get(name).forwards.add(port) }),
    'hosts.unforward'({ name, port }) {
      hosts.get(name).forwards.remove(port)
      return {}
    },

    'web.status': () => web.status(),
    'web.pair': ({ origin }) => web.pair(origin),
    'web.revoke'({ id }) {
      web.devices.revoke(id)
      return {}
    },
  }
}
