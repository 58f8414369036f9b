import type { UserItem } from '@shared/chat'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Session } from '@shared/model'
import { oneLine, plural } from '@shared/text'
import type { Branching } from '../providers/chat'
import { ChatRun } from '../sessions/chat/chat-run'
import type { Conversation, WayBack } from '../sessions/chat/conversation'
import type { Conversations } from '../sessions/chat/conversations'
import { pairUp } from '../sessions/chat/pairing'
import type { Sessions } from '../sessions/sessions'
import type { Store } from '../store/store'
import type { Checkpoints } from '../tasks/review/checkpoints'
import type { Rewinds } from '../tasks/review/rewinds'
import { REPLY_LENGTH } from './turn-ends'

export interface ChatRewindParts {
  store: Store
  sessions: Sessions
  conversations: Conversations
  checkpoints: Checkpoints
  rewinds: Rewinds
}

type Done = Result<'chat.rewind'>

/** The first stored message from `item` on. Nothing, if the agent never had any of them. */
async function anchorOf(
  conversation: Conversation,
  item: UserItem,
  branching: Branching,
  name: string,
): Promise<string | undefined> {
  const { messages } = conversation
  const pairs = pairUp(messages, await branching.messages())
  const reply = conversation.nextReply(item.position)
  const stored = messages.find(
    (one) => one.position >= item.position && one.position < (reply ?? Infinity) && pairs.has(one),
  )
  const anchor = stored && pairs.get(stored)?.anchor
  const refusal = anchor
    ? branching.refusal?.(anchor)
    : reply !== undefined && `That message could not be found in what ${name} has stored.`
  if (refusal) throw new MusterError('unsupported', `Nothing was rewound. ${refusal}`)
  return anchor
}

/** Takes a chat back to before a message. It goes on in a copy, so that the whole conversation is there for Undo. */
export class ChatRewinds {
  constructor(private readonly parts: ChatRewindParts) {}

  async rewind({ id, itemId, files = false, to }: Params<'chat.rewind'>): Promise<Done> {
    const { store, sessions, conversations, rewinds } = this.parts
    const conversation = conversations.of(store.sessions.get(id).id)
    const find = (): UserItem => {
      const item = conversation.find(itemId)
      if (item?.kind === 'user') return item
      throw new MusterError('not_found', 'That is not a message of yours in this conversation.')
    }
    find()
    const checkpointId = files ? this.checkpointOf(id, itemId) : undefined
    return this.underLock(id, async ({ name, conversationId }, branching) => {
      const item = find()
      const anchor = await anchorOf(conversation, item, branching, name)
      const restored = checkpointId
        ? await rewinds.restore({ id: checkpointId, asRewind: true, to })
        : undefined
      const branch = await (anchor ? branching.branchBefore(anchor) : Promise.resolve(conversationId)).catch(
        async (error: unknown) => {
          if (restored) await rewinds.restore({ id: restored.undo })
          throw error
        },
      )
      const { usage, trouble, limit, taskId, rewound } = store.sessions.get(id)
      const fork = sessions.runs.recipes.get(id)?.fork
      // One Undo takes back all the rewinds since the last turn.
      const earlier = rewound && conversation.wayBack
      const wayBack: WayBack = {
        ...(earlier ?? { conversationId, fork, usage, trouble, limit }),
        from: Math.min(item.position, earlier?.from ?? Infinity),
        checkpointIds: [...(restored ? [restored.undo] : []), ...(earlier?.checkpointIds ?? [])],
      }
      const later = conversation.messages.filter(({ position }) => position >= wayBack.from)
      const unsent = later.filter((one) => one.status && one.id !== itemId)
      const messages = later.length - unsent.length
      const session = await this.goTo(
        id,
        // The agent counts anew for the copy.
        { conversationId: branch, fork: anchor ? undefined : fork, usage: { rateLimits: usage?.rateLimits } },
        { messages: messages + (rewound?.messages ?? 0), files: wayBack.checkpointIds.length > 0 },
        () => {
          if (earlier) conversation.uncut(earlier)
          conversation.cut(wayBack, unsent)
        },
      )
      if (taskId)
        store.timeline.add(taskId, 'agent', `${name} was taken back by ${plural(messages, 'message')}.`)
      return { session, note: restored?.note }
    })
  }

  undo(id: string): Promise<Done> {
    const { store, sessions, conversations, rewinds } = this.parts
    const conversation = conversations.of(store.sessions.get(id).id)
    const find = (): WayBack => {
      if (store.sessions.get(id).rewound && conversation.wayBack) return conversation.wayBack
      throw new MusterError(
        'conflict',
        'There is no rewind to undo. Once the agent has gone on, what was taken back is in History.',
      )
    }
    find()
    return this.underLock(id, async ({ name, taskId }) => {
      const wayBack = find()
      if (wayBack.conversationId) await sessions.refuseIfHeld(id, wayBack.conversationId)
      const notes: (string | undefined)[] = []
      for (const checkpointId of wayBack.checkpointIds)
        notes.push((await rewinds.restore({ id: checkpointId })).note)
      const session = await this.goTo(id, wayBack, undefined, () => conversation.uncut(wayBack))
      if (taskId) store.timeline.add(taskId, 'agent', `${name} has its messages back.`)
      return { session, note: notes.filter(Boolean).join(' ') || undefined }
    })
  }

  private checkpointOf(id: string, itemId: string): string {
    const { store, checkpoints } = this.parts
    const { taskId } = store.sessions.get(id)
    const found = taskId && checkpoints.list(taskId).findLast((checkpoint) => checkpoint.itemId === itemId)
    if (found) return found.id
    throw new MusterError(
      'not_found',
      `Nothing was rewound. ${taskId ? 'No checkpoint holds the files as they were before that message.' : 'Only a task has checkpoints of its files.'}`,
    )
  }

  /** Only a running agent can say what it has stored. */
  private async underLock(
    id: string,
    work: (session: Session, branching: Branching) => Promise<Done>,
  ): Promise<Done> {
    const { store, sessions } = this.parts
    if (store.sessions.get(id).capabilities?.includes('rewind')) await sessions.ensureRunning(id)
    return sessions.controls.whenFree(id, 'rewind', (session) => {
      const run = sessions.runs.get(id)
      const gone = new MusterError(
        'conflict',
        `${session.name} is not running. ${session.detail ?? ''}`.trim(),
      )
      if (!(run instanceof ChatRun)) throw gone
      return run.whileLocked((branching) => (branching ? work(session, branching) : Promise.reject(gone)))
    })
  }

  /** The items and the conversation that a resume opens change in one write. */
  private async goTo(
    id: string,
    { conversationId, fork, usage, trouble, limit }: Partial<WayBack>,
    rewound: Session['rewound'],
    changeItems: () => void,
  ): Promise<Session> {
    const { store, sessions, conversations } = this.parts
    const { runs, controls } = sessions
    const changes = {
      conversationId,
      usage,
      trouble,
      rewound,
      limit: limit && { resetsAt: limit.resetsAt },
      outcome: undefined,
      unread: false,
    }
    const session = store.sessions.update(id, changes, () => {
      changeItems()
      runs.recipes.set(id, { args: [], ...runs.recipes.get(id), fork })
    })
    const run = runs.get(id)
    if (run instanceof ChatRun) Object.assign(run, { conversationId, usage })
    const { lastReply } = conversations.of(id)
    if (session.taskId)
      store.tasks.observe(session.taskId, { lastReply: lastReply && oneLine(lastReply, REPLY_LENGTH) })
    return session.wish === 'stopped' ? session : controls.restart(session)
  }
}
