import { z } from 'zod'
import { describeLimit } from '@shared/budget-text'
import { MusterError, messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { TaskContext } from '../tasks/context'
import { RELAPSE_MS } from './limits/spell'
import type { Scheduler } from './scheduler'
import type { Runner, Steps } from './workflow'

export const AFTER_RESET = 'The usage limit has reset. Please continue.'

const schema = z.object({ resetsAt: z.number(), isDue: z.boolean(), text: z.string().optional() })
type Later = z.infer<typeof schema>

type LaterEvent = { type: 'sent' | 'retry' }

const steps: Steps<Later, LaterEvent, true, { isWanted: boolean }> = {
  kind: 'continue',
  schema,
  step(state, { type }, { isWanted }) {
    // Paused, it would start an agent at a time that nobody has chosen.
    if (type === 'sent' || type === 'error' || type === 'paused' || (!isWanted && !state.isDue))
      return { result: true }
    return { state: { ...state, isDue: state.isDue || type === 'timer' || type === 'retry' } }
  },
  plan: ({ resetsAt, isDue }) => (isDue ? 'perform' : { wakeAt: resetsAt }),
  describe: ({ text = 'Waiting for a usage limit to reset.' }) => ({ text, isParked: true }),
}

/** "Continue then": has an agent go on by itself once the usage limit that stopped it has reset. */
export class ContinueLater {
  private readonly runner: Runner<Later, true, LaterEvent>
  /** Sessions that have failed soon after going on. If a limit was the cause, it was not over, and they wait again. */
  private readonly relapsed = new Set<string>()
  private readonly wentOnAt = new Map<string, number>()

  constructor(
    private readonly context: TaskContext,
    private readonly scheduler: Scheduler,
  ) {
    const { store, sessions } = context
    const isWanted = (id: string): boolean => store.sessions.find(id)?.limit?.continues === true
    this.runner = scheduler.define(steps, {
      facts: (_, { sessionId = '' }) => ({ isWanted: isWanted(sessionId) }),
      perform: async (_, { taskId, sessionId = '' }) => {
        if (!isWanted(sessionId)) return { type: 'sent' }
        this.wentOnAt.set(sessionId, Date.now())
        const { name } = await sessions.carryOn(sessionId, { text: AFTER_RESET, isUnasked: true })
        if (taskId) store.timeline.add(taskId, 'limit', `${name} goes on after its usage limit.`)
        return { type: 'sent' }
      },
      finished(_, { sessionId = '' }) {
        const limit = store.sessions.find(sessionId)?.limit
        if (limit) store.sessions.observe(sessionId, { limit: { ...limit, continues: false } })
      },
    })
    store.lifetime.own(
      sessions.runs.turnBegan.on(({ sessionId }) => this.relapsed.delete(sessionId)),
      sessions.runs.turnEnded.on(({ sessionId, outcome }) => {
        const isSoon = Date.now() - (this.wentOnAt.get(sessionId) ?? 0) < RELAPSE_MS
        this.wentOnAt.delete(sessionId)
        if (isSoon && outcome === 'failed') this.relapsed.add(sessionId)
      }),
      store.log.appended.on((change) => {
        if (
          change.type === 'session.updated' &&
          change.session.limit &&
          this.relapsed.delete(change.sessionId)
        )
          // Out of the write that has told of it.
          queueMicrotask(() => this.waitAgain(change.sessionId))
      }),
    )
  }

  /** Takes every limit to be over. */
  retry(): void {
    for (const { kind, taskId, sessionId } of this.scheduler.list())
      if (kind === 'continue') this.runner.send({ taskId, sessionId }, { type: 'retry' })
  }

  async set(id: string, continues: boolean): Promise<Session> {
    const { sessions, timeline } = this.context.store
    const { limit, name, taskId } = sessions.get(id)
    if (!limit) throw new MusterError('conflict', `${name} is not waiting for a usage limit to reset.`)
    const subject = { taskId, sessionId: id }
    const waiting = this.scheduler.find('continue', subject) ?? this.scheduler.find('limit', subject)
    if (waiting && !continues) await this.scheduler.cancel(waiting.id)
    if (waiting?.isPaused && continues) this.scheduler.resume(waiting.id)
    if (!waiting && continues) {
      const { resetsAt, isGuess } = limit
      const text = `${describeLimit({ name, until: resetsAt, isGuess }, Date.now())}.`
      this.runner.add(subject, { resetsAt, isDue: false, text }, (write) =>
        sessions.update(id, { limit: { ...limit, continues } }, write),
      )
      if (taskId) timeline.add(taskId, 'limit', `${text} The task waits.`)
    }
    return sessions.get(id)
  }

  private waitAgain(id: string): void {
    const { store, log } = this.context
    const { wish, limit } = store.sessions.find(id) ?? {}
    if (wish === 'running' && limit && limit.resetsAt > Date.now())
      this.set(id, true).catch((error: unknown) =>
        log(`Could not wait for a usage limit: ${messageOf(error)}`),
      )
  }
}
