import type { Lifetime } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Step } from '../sessions/preparation'
import { findCheckout } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import type { Checkpoints } from '../tasks/review/checkpoints'

/** After this the turn goes ahead, and its checkpoint is approximate. */
const PATIENCE_MS = 30_000

/** Takes a checkpoint where each turn begins and ends. */
export class TurnCheckpoints {
  /** Sessions whose coming turn has its checkpoint. */
  private readonly prepared = new Set<string>()

  constructor(
    private readonly context: TaskContext,
    private readonly checkpoints: Checkpoints,
    lifetime: Lifetime,
  ) {
    const { runs } = context.sessions
    lifetime.own(
      runs.turnBegan.on(({ sessionId }) => {
        const isCovered = this.prepared.delete(sessionId) || runs.get(sessionId)?.preparesTurns
        if (!isCovered) this.take(sessionId, { kind: 'before-turn', approximate: true })
      }),
      runs.turnEnded.on(({ sessionId, wasInTurn }) => {
        this.prepared.delete(sessionId)
        if (wasInTurn) this.take(sessionId, { kind: 'after-turn' })
      }),
    )
  }

  /** The step that takes it before the agent can edit. It never keeps a turn from starting. */
  step(sessionId: string): Step | undefined {
    const taskId = this.taskOf(sessionId)
    if (!taskId) return undefined
    const { store, sessions } = this.context
    const itemId =
      store.sessions.get(sessionId).mode === 'chat' ? sessions.prompts.ofLastTurn(sessionId)?.id : undefined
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
            itemId,
            approximate: (isLate && !signal.aborted) || undefined,
          }))
          .then(
            () => finish(),
            (error: unknown) => finish(`No checkpoint was taken: ${messageOf(error)}`),
          )
      })
    return { label: 'Taking a checkpoint', run }
  }

  private taskOf(sessionId: string): string | undefined {
    const { store } = this.context
    const task = store.tasks.find(store.sessions.find(sessionId)?.taskId ?? '')
    return task && !task.operation && findCheckout(store, task) ? task.id : undefined
  }

  private take(sessionId: string, about: ReturnType<Parameters<Checkpoints['take']>[1]>): void {
    const taskId = this.taskOf(sessionId)
    if (taskId)
      this.checkpoints
        .take(taskId, () => ({ ...about, sessionId }))
        .catch((error: unknown) => this.context.log(`No checkpoint was taken: ${messageOf(error)}`))
  }
}
