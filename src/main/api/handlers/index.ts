import { homedir } from 'node:os'
import { z } from 'zod'
import { PROTOCOL_VERSION } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { Prober } from '../../providers/prober'
import { backlogHandlers } from './backlog'
import { chatHandlers } from './chat'
import { fileHandlers } from './files'
import type { Connection } from '../rpc/connection'
import { diagnose } from '../engine/diagnostics'
import type { LogFile } from '../engine/log-file'
import type { Parts } from '../engine/parts'
import { remoteHandlers } from './remote'
import type { RemoteParts } from './remote'
import { agentReviewHandlers } from './agent-reviews'
import { reviewHandlers } from './review'
import type { Handlers } from '../rpc/rpc'
import { scheduleHandlers } from './schedules'
import { sandboxHandlers } from './sandbox'
import { sessionHandlers } from './sessions'
import { Subscription } from '../rpc/subscription'
import { systemHandlers } from './system'
import { taskHandlers } from './tasks'
import { terminalHandlers } from './terminals'
import { transcriptHandlers } from './transcripts'
import { githubHandlers } from './github'
import { upstreamHandlers } from './upstream'
import { workHandlers } from './work'

/** Each group of handlers names the few parts that it needs. */
export function createHandlers(parts: Parts, remote: RemoteParts, logFile: LogFile): Handlers<Connection> {
  const { store, settings, catalogue } = parts
  const prober = new Prober(catalogue, (folder) =>
    store.projects.all().some(({ path, isTrusted }) => isTrusted && path === folder),
  )
  const clientState = store.records('client_state', z.string())

  return {
    initialize({ client, role, token, sessionId, cwd }, connection) {
      connection.clientName ??= client?.name
      if (!connection.agent && (role === 'agent' || token !== undefined)) {
        // A caller that is refused here, and goes on regardless, must not find itself the owner.
        connection.isRefused = true
        connection.agent =
          token === undefined
            ? parts.work.delegation.identify({ sessionId, cwd })
            : { sessionId: parts.tokens.holderOf(token), cwd }
        connection.isRefused = false
      }
      if (role === 'web') connection.isWeb = true
      return {
        protocol: PROTOCOL_VERSION,
        version: parts.version,
        pid: process.pid,
        ...store.identity,
        platform: process.platform,
        userHome: homedir(),
      }
    },
    'system.ping': () => ({}),
    'system.diagnostics': async () => ({ text: await diagnose(parts, remote.mode, logFile) }),
    'notices.list': () => ({ notices: store.notices.all() }),
    'notices.dismiss'({ id }) {
      store.notices.dismiss(id)
      return {}
    },
    'events.subscribe'({ after }, connection) {
      const { log } = store
      const mustReload = after !== undefined && !log.reaches(after)
      connection.subscription?.close()
      connection.subscription = new Subscription(log, after === undefined || mustReload ? log.seq : after, {
        send: (event) => connection.notify('event', event),
        isCongested: () => connection.isCongested,
      })
      return mustReload ? { seq: log.seq, reload: true } : { seq: log.seq }
    },

    'settings.get': () => settings.read(),
    'settings.update': ({ values }) =>
      typeof values.shell === 'string'
        ? catalogue.checkShell(values.shell).then(() => settings.update(values))
        : settings.update(values),
    'settings.setAside'() {
      if (settings.read().problems.length === 0)
        throw new MusterError('conflict', 'Nothing is wrong with the settings file.')
      return { path: settings.setAside() }
    },
    'client.load': ({ key }) => ({ value: clientState.get(key) }),
    'client.save'({ key, value }) {
      if (value === null) clientState.delete(key)
      else clientState.set(key, value)
      return {}
    },

    'providers.list': (params) => catalogue.list(params),
    'providers.probe': (params) => prober.probe(params),

    ...systemHandlers(parts),

    ...taskHandlers(parts),

    ...sessionHandlers(parts),

    ...chatHandlers(parts),

    ...workHandlers(parts),

    ...backlogHandlers(parts),

    ...scheduleHandlers(parts),

    ...fileHandlers(parts),

    ...reviewHandlers(parts),

    ...agentReviewHandlers(parts),

    ...sandboxHandlers(parts),

    ...upstreamHandlers(parts),

    ...githubHandlers(parts),

    ...remoteHandlers(remote),

    ...terminalHandlers(parts),

    ...transcriptHandlers(parts),
  }
}
