import { setTimeout as delay } from 'node:timers/promises'
import type { Lifetime } from '@shared/emitter'
import type { Session } from '@shared/model'
import { oneLine } from '@shared/text'
import type { Conversations } from '../sessions/chat/conversations'
import type { TurnEnd } from '../sessions/turns'
import type { TaskContext } from '../tasks/context'
import type { TaskWatcher } from '../tasks/watching/task-watcher'
import type { Transcripts } from '../transcripts/transcripts'
import { isLimit } from '../transcripts/usage-limit'
import type { Scheduler } from './scheduler'

export const REPLY_LENGTH = 300
/** An agent writes its transcript a moment after its turn has ended. */
const TRANSCRIPT_DELAYS_MS = [300, 1500]

interface Parts {
  scheduler: Scheduler
  watcher: TaskWatcher
  conversations: Conversations
  transcripts: Transcripts
}

function describe(name: string, { outcome, detail }: TurnEnd): string {
  if (detail && isLimit(detail)) return `${name} was stopped: ${detail}`
  if (outcome === 'failed') return `${name} failed${detail ? `: ${detail}` : '.'}`
  return {
    done: `${name} finished a turn.`,
    interrupted: `${name} was interrupted.`,
    'cut-off': `${name} was cut off.`,
  }[outcome]
}

/** Writes into its task what each turn has come to, and tells the task's workflows. */
export function followTurns({ store, sessions }: TaskContext, parts: Parts, lifetime: Lifetime): void {
  const { scheduler, watcher, conversations, transcripts } = parts
  const ended = new AbortController()

  async function noteReply({ id, taskId = '', mode, provider, guest }: Session): Promise<void> {
    const note = (text: string | undefined): void => {
      if (text && !ended.signal.aborted && store.tasks.find(taskId))
        store.tasks.observe(taskId, { lastReply: oneLine(text, REPLY_LENGTH) })
    }
    if (mode === 'chat') return note(conversations.of(id).lastReply)
    for (const ms of TRANSCRIPT_DELAYS_MS) {
      await delay(ms, undefined, { ref: false, signal: ended.signal })
      const conversationId = store.sessions.find(id)?.conversationId
      if (!conversationId) continue
      const locator = {
        provider: guest?.provider ?? provider,
        id: conversationId,
        home: sessions.runs.recipes.get(id)?.home,
      }
      const reply = await transcripts.library
        .call('lastReply', await transcripts.wanted(locator))
        .catch(() => undefined)
      note(reply?.text)
      if (reply?.isLast) return
    }
  }

  lifetime.own(
    () => ended.abort(),
    sessions.runs.turnBegan.on(({ sessionId, taskId }) => {
      // Another agent has taken the work over.
      for (const { id, state } of taskId ? store.sessions.of(taskId) : [])
        if (id !== sessionId && state === 'exited') sessions.runs.forgetTrouble(id)
    }),
    sessions.runs.turnEnded.on(({ sessionId, taskId, ...end }) => {
      const [session, task] = [store.sessions.find(sessionId), store.tasks.find(taskId ?? '')]
      if (!session || !task) return
      void watcher.measureNow(task.id)
      store.tasks.observe(task.id, { workMs: (task.workMs ?? 0) + end.workMs })
      store.timeline.add(
        task.id,
        end.outcome === 'failed' && !isLimit(end.detail ?? '') ? 'failed' : 'turn',
        describe(session.guest?.name ?? session.name, end),
      )
      // At once, or a workflow could see its agent at rest before it has heard how the turn ended.
      scheduler.tell(taskId, { type: 'turn-ended', sessionId, outcome: end.outcome })
      // Many agents keep no transcript that can be read.
      noteReply(session).catch(() => undefined)
    }),
  )
}
