import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { Session } from '@shared/model'
import type { TaskContext } from '../tasks/context'
import type { Scheduler } from './scheduler'
import type { Runner, Steps } from './workflow'

export const AFTER_RESET = 'The usage limit has reset. Please continue.'

const schema = z.object({ resetsAt: z.number(), isDue: z.boolean() })
type Later = z.infer<typeof schema>

const steps: Steps<Later, { type: 'sent' }, true, { isWanted: boolean }> = {
  kind: 'continue',
  schema,
  step(state, { type }, { isWanted }) {
    // Paused, it would start an agent at a time that nobody has chosen.
    if (type === 'sent' || type === 'error' || type === 'paused' || (!isWanted && !state.isDue))
      return { result: true }
    return { state: { ...state, isDue: state.isDue || type === 'timer' } }
  },
  plan: ({ resetsAt, isDue }) => (isDue ? 'perform' : { wakeAt: resetsAt }),
  describe: () => ({ text: 'Waiting for a usage limit to reset.', isParked: true }),
}

/** "Continue then": has an agent go on by itself once the usage limit that stopped it has reset. */
export class ContinueLater {
  private readonly runner: Runner<Later, true>

  constructor(
    private readonly context: TaskContext,
    private readonly scheduler: Scheduler,
  ) {
    const { store, sessions } = context
    const isWanted = (id: string): boolean => store.sessions.find(id)?.limit?.continues === true
    this.runner = scheduler.define(steps, {
      facts: (_, { sessionId = '' }) => ({ isWanted: isWanted(sessionId) }),
      async perform(_, { sessionId = '' }) {
        if (isWanted(sessionId)) await sessions.carryOn(sessionId, AFTER_RESET)
        return { type: 'sent' }
      },
      finished(_, { sessionId = '' }) {
        const limit = store.sessions.find(sessionId)?.limit
        if (limit) store.sessions.observe(sessionId, { limit: { ...limit, continues: false } })
      },
    })
  }

  async set(id: string, continues: boolean): Promise<Session> {
    const { sessions } = this.context.store
    const { limit, name, taskId } = sessions.get(id)
    if (!limit) throw new MusterError('conflict', `${name} is not waiting for a usage limit to reset.`)
    const subject = { taskId, sessionId: id }
    const waiting = this.scheduler.find('continue', subject) ?? this.scheduler.find('limit', subject)
    if (waiting && !continues) await this.scheduler.cancel(waiting.id)
    if (waiting?.isPaused && continues) this.scheduler.resume(waiting.id)
    if (!waiting && continues)
      this.runner.add(subject, { resetsAt: limit.resetsAt, isDue: false }, (write) =>
        sessions.update(id, { limit: { ...limit, continues } }, write),
      )
    return sessions.get(id)
  }
}
