import type { Params, Result } from '@shared/contract'
import { MusterError, messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import type { Landing } from '@shared/review'
import { checkoutOf, refuseIfAtWork } from '../tasks/checkout'
import { KeyedQueue } from '../tasks/keyed-queue'
import { askToFix } from './asking'
import { promptTask } from './task-prompt'
import { Attempt } from '../tasks/landing/attempt'
import type { LandingParts } from '../tasks/landing/attempt'
import { Setback } from '../tasks/landing/setback'

const isOver = ({ state }: Landing): boolean => state === 'landed' || state === 'failed'

/** Lands a project's tasks one at a time, and hands failures back to their agents if the user chose that. */
export class Landings {
  private readonly queue = new KeyedQueue()
  private readonly running = new Map<string, { cancel: AbortController; done: Promise<unknown> }>()
  private isClosed = false

  constructor(private readonly parts: LandingParts) {
    parts.context.store.log.appended.on((change) => {
      if (change.type === 'task.removed' || (change.type === 'task.updated' && change.task.operation))
        this.running.get(change.taskId)?.cancel.abort()
    })
  }

  /** Says how far the landings of a killed engine got. None goes on unasked. */
  async recover(): Promise<void> {
    const { store, git } = this.parts.context
    for (const { id, landing, base, projectId } of store.tasks.all()) {
      if (!landing || isOver(landing)) continue
      const { commit } = landing
      const folder = store.projects.get(projectId).path
      const isIn =
        commit &&
        (await git(folder, ['merge-base', '--is-ancestor', commit, `refs/heads/${base}`]).then(
          () => true,
          () => false,
        ))
      this.report(
        id,
        isIn
          ? { state: 'landed', commit }
          : {
              state: 'failed',
              failure: 'other',
              reason: `It was cut off when Muster ended. ${base} is as it was.`,
            },
      )
    }
    await this.parts.following.recover()
  }

  land(request: Params<'tasks.land'>): Promise<Result<'tasks.land'>> {
    const { store } = this.parts.context
    const { task } = checkoutOf(store, request.id)
    if (this.running.has(task.id)) throw new MusterError('busy', `"${task.title}" is already being landed.`)
    refuseIfAtWork(store, task)
    const cancel = new AbortController()
    const done = this.landInRounds(task, request, cancel.signal).finally(() => this.running.delete(task.id))
    this.running.set(task.id, { cancel, done })
    return done
  }

  async cancel(id: string): Promise<Task> {
    const { store } = this.parts.context
    const running = this.running.get(id)
    running?.cancel.abort()
    await running?.done
    // It may have been too late.
    return running && store.tasks.get(id).landing?.state === 'landed'
      ? store.tasks.get(id)
      : store.tasks.update(id, { landing: undefined })
  }

  sendFailure(id: string): Promise<Result<'tasks.prompt'>> {
    const task = this.parts.context.store.tasks.get(id)
    const { landing } = task
    if (landing?.state !== 'failed' || landing.failure === 'other')
      throw new MusterError('conflict', `"${task.title}" has no conflict or failed check to send.`)
    return promptTask(this.parts.context, id, askToFix(task, landing))
  }

  async cancelAll(): Promise<void> {
    for (const { cancel } of this.running.values()) cancel.abort()
    await Promise.all(Array.from(this.running.values(), ({ done }) => done))
  }

  async close(): Promise<void> {
    await this.cancelAll()
    this.isClosed = true
  }

  private async landInRounds(
    { id, projectId }: Task,
    request: Params<'tasks.land'>,
    signal: AbortSignal,
  ): Promise<Result<'tasks.land'>> {
    const { context } = this.parts
    const { landStrategy, landFixRounds } = context.settings()
    const { strategy = landStrategy, fixRounds: rounds = landFixRounds, message } = request
    for (let round = 0; ; round++) {
      const report = (progress: Omit<Landing, 'at'>): Landing =>
        this.report(id, { ...progress, ...(rounds > 0 && { round, rounds }) })
      let failure: Omit<Landing, 'at' | 'state'> = { failure: 'other' }
      try {
        report({ state: 'queued' })
        const order = { taskId: id, strategy, message, signal, report }
        const landed = await this.queue.run(projectId, () => new Attempt(this.parts, order).run(), signal)
        report({ state: 'landed', ...landed })
        return { landed: true, ...landed }
      } catch (error) {
        const reason = signal.aborted ? 'It was cancelled.' : messageOf(error)
        failure =
          error instanceof Setback
            ? { failure: error.failure, reason, output: error.output }
            : { ...failure, reason }
      }
      const mayFix = failure.failure !== 'other' && round < rounds && !signal.aborted
      if (
        mayFix &&
        (await this.haveFixed(
          id,
          this.report(id, { ...failure, state: 'fixing', round: round + 1, rounds }),
          signal,
        ))
      )
        continue
      report({ ...failure, state: 'failed' })
      return { landed: false, reason: failure.reason, output: failure.output }
    }
  }

  /** Resolves to true when the agent has finished a turn on it. Anything else, such as an interrupt, ends the rounds. */
  private async haveFixed(id: string, landing: Landing, signal: AbortSignal): Promise<boolean> {
    const { context } = this.parts
    const { store } = context
    const sent = await promptTask(context, id, askToFix(store.tasks.get(id), landing)).catch(() => undefined)
    if (!sent || sent.delivery === 'unconfirmed') return false
    return new Promise((resolve) => {
      const judge = (session: Session | undefined): boolean | undefined => {
        if (
          signal.aborted ||
          !session ||
          session.state === 'exited' ||
          session.queue?.some(({ status }) => status === 'unconfirmed')
        )
          return false
        const isAtRest = session.state === 'idle' && !session.queue && !session.lock
        return isAtRest ? session.outcome !== 'interrupted' && session.outcome !== 'failed' : undefined
      }
      const look = (): void => {
        const verdict = judge(store.sessions.find(sent.sessionId))
        if (verdict === undefined) return
        unsubscribe()
        resolve(verdict)
      }
      const unsubscribe = store.log.appended.on(look)
      signal.addEventListener('abort', look, { once: true })
      look()
    })
  }

  private report(id: string, progress: Omit<Landing, 'at'>): Landing {
    const { store } = this.parts.context
    const landing = { ...progress, at: Date.now() }
    // No step is taken that could not be noted first, while an end is true in any case.
    if (!this.isClosed && store.tasks.find(id))
      store.tasks[isOver(landing) ? 'observe' : 'update'](id, { landing })
    return landing
  }
}
