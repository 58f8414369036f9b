import type { Method } from '@shared/contract'
import { fromWire } from '../../sessions/prompt-images'
import { asPlainPrompt } from '../../sessions/prompt-text'
import { showImages } from '../../sessions/show-images'
import type { TaskContext } from '../../tasks/context'
import { createFileFinder } from '../../tasks/find-files'
import type { Connection } from '../rpc/connection'
import type { Git } from '../../git/git'
import type { Sessions } from '../../sessions/sessions'
import type { SettingsStore } from '../../store/settings'
import type { Store } from '../../store/store'
import type { Handlers } from '../rpc/rpc'

interface Needed {
  store: Store
  settings: SettingsStore
  sessions: Sessions
  git: Git
  tasks: TaskContext
  recovered: Promise<void>
}

type SessionMethod = Exclude<
  Extract<Method, `${'sessions' | 'prompts'}.${string}` | 'projects.findFiles'>,
  'sessions.continue' | 'sessions.dismiss'
>

export function sessionHandlers(parts: Needed): Pick<Handlers<Connection>, SessionMethod> {
  const { store, settings, sessions } = parts
  const { prompts, controls } = sessions
  const findFiles = createFileFinder(parts.git)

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
      const isWanted = sessions.restorer.takeHandOver() || settings.current.resumeOnStart
      return { sessions: isWanted ? await sessions.restorer.restore() : [] }
    },
    'sessions.interrupt': async ({ id }) => ({ session: await sessions.interrupt(id) }),
    'sessions.stop': ({ id }) => sessions.stop(id),
    'sessions.markRead': ({ id }) => ({ session: store.sessions.update(id, { unread: false }) }),
    async 'sessions.remove'({ id }) {
      await sessions.remove(id)
      return {}
    },
    'sessions.prompt': ({ id, text, images, steer }, { agent }) =>
      // In chat mode a leading slash is one of the agent's commands, which are the user's to give.
      sessions.prompt(id, agent ? asPlainPrompt(text) : text, {
        steer,
        images: fromWire(images),
      }),
    async 'sessions.show'({ id, text, images }) {
      await parts.recovered
      return showImages(parts.tasks, id, text, fromWire(images))
    },
    'sessions.findFiles': async ({ id, query }) => ({
      paths: await findFiles(store.sessions.get(id).cwd, query),
    }),

    'projects.findFiles': async ({ id, query }) => ({
      paths: await findFiles(store.projects.get(id).path, query),
    }),

    'sessions.setModel': async ({ id, model }) => ({
      session: await controls.set(id, { setting: 'model', value: model }),
    }),
    'sessions.setReasoning': async ({ id, reasoning }) => ({
      session: await controls.set(id, { setting: 'reasoning', value: reasoning }),
    }),
    'sessions.setPermissions': async ({ id, permissions }) => ({
      session: await controls.set(id, { setting: 'permissions', value: permissions }),
    }),
    'sessions.setMode': async ({ id, mode }) => ({ session: await controls.setMode(id, mode) }),
    'sessions.clear': async ({ id }) => ({ session: await controls.clear(id) }),
    'sessions.compact': async ({ id }) => ({ session: await controls.compact(id) }),

    'prompts.get': ({ sessionId, id }) => ({ text: prompts.text(sessionId, id) }),
    'prompts.update': ({ sessionId, id, ...changes }) => ({
      session: prompts.update(sessionId, id, changes),
    }),
    'prompts.remove': ({ sessionId, id }) => ({ session: prompts.remove(sessionId, id) }),
  }
}
