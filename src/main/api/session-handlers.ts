import type { Method } from '@shared/contract'
import type { Connection } from './connection'
import type { Parts } from './parts'
import type { Handlers } from './rpc'

type SessionMethod = Extract<Method, `${'sessions' | 'prompts'}.${string}`>

export function sessionHandlers(parts: Parts): Pick<Handlers<Connection>, SessionMethod> {
  const { store, settings, sessions } = parts
  const { prompts } = sessions

  return {
    'sessions.create': async (params) => ({ session: await sessions.create(params) }),
    'sessions.list'(page) {
      const { rows, nextCursor } = store.sessions.page(page)
      return { sessions: rows, nextCursor }
    },
    'sessions.get': ({ id }) => ({ session: store.sessions.get(id) }),
    async 'sessions.resume'({ id }) {
      // A conversation must not get a second writer while the first is still being ended.
      await parts.recovered
      return { session: await sessions.resume(id) }
    },
    async 'sessions.restore'() {
      await parts.recovered
      return { sessions: settings.current.resumeOnStart ? await sessions.restorer.restore(sessions) : [] }
    },
    'sessions.interrupt': async ({ id }) => ({ session: await sessions.interrupt(id) }),
    'sessions.stop': ({ id }) => sessions.stop(id),
    'sessions.markRead': ({ id }) => ({ session: store.sessions.update(id, { unread: false }) }),
    async 'sessions.remove'({ id }) {
      await sessions.remove(id)
      return {}
    },
    'sessions.prompt': ({ id, text }) => sessions.prompt(id, text),

    'prompts.get': ({ sessionId, id }) => ({ text: prompts.text(sessionId, id) }),
    'prompts.update': ({ sessionId, id, ...changes }) => ({
      session: prompts.update(sessionId, id, changes),
    }),
    'prompts.remove': ({ sessionId, id }) => ({ session: prompts.remove(sessionId, id) }),
  }
}
