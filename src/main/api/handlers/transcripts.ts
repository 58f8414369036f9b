import { isAbsolute } from 'node:path'
import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Runtime } from '@shared/transcripts'
import type { Connection } from '../rpc/connection'
import type { Receipts } from '../../transcripts/receipts'
import type { Runtimes } from '../../transcripts/runtimes'
import type { Transcripts } from '../../transcripts/transcripts'
import type { StoredConversations } from '../../work/stored-conversations'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  transcripts: Transcripts
  runtimes: Runtimes
  receipts: Receipts
  storedConversations: StoredConversations
  recovered: Promise<void>
}

type TranscriptMethod = Extract<Method, `${'transcripts' | 'runtimes'}.${string}` | 'usage.summary'>

/** Sends a list of runtimes whenever it differs from the last one. */
function runtimeSender(connection: Connection, list: () => Runtime[]): () => void {
  let sent = JSON.stringify(list())
  return () => {
    const runtimes = list()
    if (JSON.stringify(runtimes) === sent) return
    sent = JSON.stringify(runtimes)
    connection.notify('transcripts.runtimes', { runtimes })
  }
}

export function transcriptHandlers(parts: Needed): Pick<Handlers<Connection>, TranscriptMethod> {
  const { transcripts, runtimes, receipts, storedConversations } = parts
  const { indexing, library } = transcripts

  return {
    'transcripts.discover': (query) => transcripts.discover(query),
    'transcripts.get': ({ locator }) => storedConversations.inspect(locator),
    'transcripts.read': async ({ locator, ...range }) =>
      library.call('read', { ...(await transcripts.wanted(locator)), ...range }),
    async 'transcripts.follow'({ locator }, connection) {
      const { subscription, stop } = await transcripts.follow(locator, {
        send: (event) => connection.notify('transcripts.event', { subscription, event }),
        isCongested: () => connection.isCongested,
      })
      connection.hold(`transcript ${subscription}`, stop)
      return { subscription }
    },
    'transcripts.unfollow': ({ subscription }, connection) => ({
      removed: connection.hold(`transcript ${subscription}`),
    }),

    async 'transcripts.watch'(_, connection) {
      const subscriptions = [
        indexing.onChange(() => connection.notify('transcripts.changed', {})),
        indexing.progressed.on(() => connection.notify('transcripts.progress', indexing.status)),
      ]
      // Held at once, so that an unwatch which overtakes the first look still ends it.
      let isHeld = true
      connection.hold('transcripts', () => {
        isHeld = false
        for (const unsubscribe of subscriptions) unsubscribe()
      })
      let send: (() => void) | undefined = undefined
      const stop = await runtimes.watch((await transcripts.scope()).homes, () => send?.())
      send = runtimeSender(connection, () => runtimes.all())
      if (isHeld) subscriptions.push(stop)
      else stop()
      return { runtimes: runtimes.all(), ...indexing.status }
    },
    'transcripts.unwatch': (_, connection) => ({ removed: connection.hold('transcripts') }),
    'runtimes.watch'({ token }, connection) {
      if (!receipts.accepts(token)) throw new MusterError('untrusted', 'That is not this engine’s token.')
      connection.hold('runtimes', runtimes.ownChanged.on(runtimeSender(connection, () => runtimes.own())))
      return { runtimes: runtimes.own() }
    },

    'transcripts.search': (query) => transcripts.search(query),
    'transcripts.deleteIndex': () => indexing.delete().then(() => ({})),
    'usage.summary': (query) => transcripts.usage(query),

    'transcripts.resume': (request) => parts.recovered.then(() => storedConversations.resume(request)),
    async 'transcripts.task'({ locator, newTask }) {
      await parts.recovered
      return { task: await storedConversations.taskOf(await transcripts.get(locator), newTask) }
    },
    'transcripts.brief': async ({ locator }) => ({ text: await storedConversations.brief(locator) }),
    async 'transcripts.export'({ locator, path }) {
      if (!isAbsolute(path) || !/\.(md|markdown|txt)$/i.test(path))
        throw new MusterError('invalid', `Give the full path of a .md file, not "${path}".`)
      await library.call('export', { ...(await transcripts.wanted(locator)), path })
      return {}
    },
  }
}
