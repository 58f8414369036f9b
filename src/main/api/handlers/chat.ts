import type { Method } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Conversation } from '../../sessions/chat/conversation'
import { viewChat } from '../rpc/chat-viewer'
import type { Connection } from '../rpc/connection'
import type { Requests } from '../../sessions/requests'
import { ChatRewinds } from '../../work/chat-rewinds'
import type { ChatRewindParts } from '../../work/chat-rewinds'
import type { Handlers } from '../rpc/rpc'

interface Needed extends ChatRewindParts {
  requests: Requests
  recovered: Promise<void>
}

type ChatMethod = Extract<Method, `${'chat' | 'requests'}.${string}`>

export function chatHandlers(parts: Needed): Pick<Handlers<Connection>, ChatMethod> {
  const { store, sessions, conversations, requests, recovered } = parts
  const rewinds = new ChatRewinds(parts)
  const conversationOf = (id: string): Conversation => conversations.of(store.sessions.get(id).id)

  return {
    'chat.open'({ id }, connection) {
      const conversation = conversationOf(id)
      const endings = [viewChat(id, conversation, connection), sessions.sleeper.view(id)]
      connection.hold(`chat ${id}`, () => endings.forEach((end) => end()))
      return conversation.page()
    },
    'chat.history': ({ id, before }) => conversationOf(id).page(before),
    'chat.close'({ id }, connection) {
      connection.hold(`chat ${id}`)
      return {}
    },
    'chat.options': ({ id }) => conversationOf(id).options,
    async 'chat.commands'({ id }) {
      if (sessions.runs.sleeping(id)) await sessions.runs.wake(id)
      if (!store.sessions.get(id).expectsTurn) await sessions.controls.started(id)
      return { commands: conversationOf(id).commands }
    },
    'chat.image'({ id, itemId, index }) {
      const image = conversations.images(id).get(itemId)?.[index]
      if (!image) throw new MusterError('not_found', 'There is no such image.')
      return { mimeType: image.mimeType, base64: image.data }
    },
    'chat.retry': ({ id, itemId }) => sessions.retry(id, itemId),
    'chat.rewind': (request) => recovered.then(() => rewinds.rewind(request)),
    'chat.undoRewind': ({ id }) => recovered.then(() => rewinds.undo(id)),

    'requests.list': (page) => requests.list(page),
    'requests.answer'(answer, { clientName }) {
      requests.answer(answer, clientName)
      return {}
    },
    'requests.log': ({ limit }) => ({ answers: requests.log(limit) }),
  }
}
