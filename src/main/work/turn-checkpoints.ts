import { Emitter } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Step } from '../sessions/preparation'
import { isAtWork } from '../sessions/session-view'
import { findCheckout, isAgent } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import type { Checkpoints } from '../tasks/review/checkpoints'

/** After this the turn goes ahead, and its checkpoint is approximate. */
const PATIENCE_MS = 30_000

/** Takes a checkpoint where each turn begins and ends, and adds up how long a task's agents have worked. */
export class TurnCheckpoints {
  /** With the task's id. */
  readonly ended = new Emitter<string>()
  private readonly last = new Map<string, Session>()
  /** Sessions whose coming turn has its checkpoint. */
  private readonly prepared = new Set<string>()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
  ) {
    context.store.log.appended.on((change) => {
      if (change.type === 'session.removed') this.last.delete(change.sessionId)
      if (change.type === 'session.updated') this.follow(change.session)
    })
  }

  /** The step that takes it before the agent can edit. It never keeps a turn from starting. */
  step(sessionId: string): Step | undefined {
    const taskId = this.taskOf(this.context.store.sessions.get(sessionId))
    if (!taskId) return undefined
    const run: Step['run'] = (signal) =>
      new Promise((resolve) => {
        let isLate = false
        const finish = (notice?: string): void => {
          isLate = true
          clearTimeout(timer)
          resolve({ notice })
        }
        const timer = setTimeout(
          finish,
          PATIENCE_MS,
          'The checkpoint took too long, so it may hold some of this turn’s edits.',
        )
        signal.addEventListener('abort', () => finish(), { once: true })
        this.prepared.add(sessionId)
        this.checkpoints
          .take(taskId, () => ({
            kind: 'before-turn',
            sessionId,
            approximate: (isLate && !signal.aborted) || undefined,
          }))
          .then(
            () => finish(),
            (error: unknown) => finish(`No checkpoint was taken: ${messageOf(error)}`),
          )
      })
    return { label: 'Taking a checkpoint', run }
  }

  close(): void {
    this.isClosed = true
  }

  private taskOf({ taskId = '' }: Session): string | undefined {
    const { store } = this.context
    const task = store.tasks.find(taskId)
    return task && !task.operation && findCheckout(store, task) ? taskId : undefined
  }

  private follow(session: Session): void {
    const { store, sessions, log } = this.context
    const { id: sessionId, since } = session
    const before = this.last.get(sessionId)
    this.last.set(sessionId, session)
    if (!before || before.state === session.state || this.isClosed) return
    const isInTurn = (one: Session): boolean => isAgent(one) && isAtWork(one) && one.pid !== undefined
    const taskId = (isInTurn(before) || isInTurn(session)) && this.taskOf(session)
    if (!taskId) return
    const take = (about: Parameters<Checkpoints['take']>[1]): void =>
      void this.checkpoints
        .take(taskId, about)
        .catch((error: unknown) => this.isClosed || log(`No checkpoint was taken: ${messageOf(error)}`))

    if (!isInTurn(before)) {
      const isCovered = this.prepared.delete(sessionId) || sessions.runs.get(sessionId)?.preparesTurns
      if (!isCovered) take(() => ({ kind: 'before-turn', sessionId, approximate: true }))
      return
    }
    const hasEnded = !isInTurn(session)
    if (hasEnded) {
      this.prepared.delete(sessionId)
      take(() => ({ kind: 'after-turn', sessionId }))
    }
    // Later, so that subscribers hear of the session before they hear of its task.
    queueMicrotask(() => {
      const task = this.isClosed ? undefined : store.tasks.find(taskId)
      if (task && before.state === 'busy')
        store.tasks.observe(taskId, { workMs: (task.workMs ?? 0) + since - before.since })
      if (task && hasEnded) this.ended.emit(taskId)
    })
  }
}
