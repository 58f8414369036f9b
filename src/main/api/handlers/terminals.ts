import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { conversationText } from '../../sessions/chat/as-text'
import type { ViewerSink } from '../../terminals/viewer'
import type { Connection } from '../rpc/connection'
import type { Conversations } from '../../sessions/chat/conversations'
import type { Sessions } from '../../sessions/sessions'
import type { Store } from '../../store/store'
import type { Mirrors } from '../../terminals/mirrors'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  store: Store
  sessions: Sessions
  conversations: Conversations
  mirrors: Mirrors
}

export const toBytes = (data: Uint8Array | string): Uint8Array =>
  typeof data === 'string' ? Buffer.from(data, 'base64') : data

function sinkFor(id: string, connection: Connection): ViewerSink {
  return {
    opened: (screen) => connection.notify('terminal.opened', { id, ...screen }),
    data: (data) => connection.notify('terminal.data', { id, data }),
    resync: (screen) => connection.notify('terminal.resync', { id, ...screen }),
    exited: (exit) => connection.notify('terminal.exited', { id, ...exit }),
    isCongested: () => connection.isCongested,
  }
}

export function terminalHandlers({
  store,
  sessions,
  conversations,
  mirrors,
}: Needed): Pick<Handlers<Connection>, Extract<Method, `terminal.${string}`>> {
  return {
    async 'terminal.open'({ id, cols, rows, screenFirst, yields }, connection) {
      if ((cols === undefined) !== (rows === undefined))
        throw new MusterError('invalid', 'Give both "cols" and "rows", or neither.')
      const terminal = sessions.runs.terminal(id)
      connection.viewers.get(id)?.close()
      const size = cols && rows ? { cols, rows, yields } : undefined
      const lookAway = sessions.sleeper.view(id)
      const viewer = terminal.attach(sinkFor(id, connection), size, () => {
        connection.viewers.delete(id)
        lookAway()
      })
      connection.viewers.set(id, viewer)
      await (screenFirst ? viewer.glance() : viewer.sync())
      return {}
    },
    'terminal.write'({ id, data }) {
      sessions.type(id, toBytes(data))
      return {}
    },
    'terminal.resize'({ id, cols, rows, yields }, connection) {
      const viewer = connection.viewers.get(id)
      if (viewer) viewer.size = { cols, rows, yields }
      sessions.runs.terminal(id).fitViewers({ cols, rows })
      return {}
    },
    'terminal.ack'({ id, bytes }, connection) {
      connection.viewers.get(id)?.acknowledge(bytes)
      return {}
    },
    'terminal.close'({ id }, connection) {
      connection.viewers.get(id)?.close()
      return {}
    },
    'terminal.read': async ({ id, scrollback = 0 }) => ({
      text:
        store.sessions.get(id).mode === 'chat'
          ? conversationText(conversations.of(id).page().items, scrollback)
          : await sessions.runs.terminal(id).read(scrollback),
    }),
    'terminal.setTheme'(theme) {
      mirrors.setTheme(theme)
      return {}
    },
  }
}
