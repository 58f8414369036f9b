import { MusterError } from '@shared/errors'
import type { EngineMode } from '@shared/remote-contract'
import type { remoteMethods } from '@shared/remote-contract'
import { MIGRATIONS } from '../../store/migrations'
import type { Connection } from '../rpc/connection'
import type { Hosts } from '../remote/hosts/hosts'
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

export function remoteHandlers({
  mode,
  stopRequests,
  hosts,
  web,
}: RemoteParts): Pick<Handlers<Connection>, Exclude<keyof typeof remoteMethods, 'engine.stopEverything'>> {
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
