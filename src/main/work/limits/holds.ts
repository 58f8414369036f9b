import { setImmediate as breathe } from 'node:timers/promises'
import type { Lifetime } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import { isReady } from '../backlog/dependencies'
import type { BacklogState, Hold } from '../backlog/state'
import type { Agent, Starts } from '../starts'
import type { Accounts } from './accounts'
import type { Outlooks, Wish } from './outlooks'

/** Each costs a write or two, and there may be thousands. */
const TASKS_AT_ONCE = 20

function wishOf({ projectId }: Task, params: Agent['params']): Wish {
  const { provider, profile, mode, model, reasoning, permissions, args, command } = params
  return { projectId, choice: { provider, profile, mode, model, reasoning, permissions, args, command } }
}

/** Keeps the queued tasks of a limited account from starting, or starts them with the project's fallback. */
export class Holds {
  /** Rises to call off a refresh that is under way. */
  private round = 0

  constructor(
    private readonly context: TaskContext,
    private readonly parts: { accounts: Accounts; outlooks: Outlooks; state: BacklogState; starts: Starts },
    lifetime: Lifetime,
  ) {
    parts.state.holdOn = (task) => this.holdOn(task)
    parts.starts.standIn = (task, params) => this.standIn(task, params)
    lifetime.own(
      () => this.round++,
      context.store.log.appended.on((change) => {
        // Out of the write that has told of it.
        if (change.type === 'task.updated' && change.task.when && change.task.isParked)
          queueMicrotask(() => this.tellTimeline(change.taskId))
      }),
    )
  }

  refresh(): void {
    this.showAll(++this.round).catch((error: unknown) =>
      this.context.log(`Queued tasks could not be told of a usage limit: ${messageOf(error)}`),
    )
  }

  private async showAll(round: number): Promise<void> {
    const { tasks } = this.context.store
    const inOrder = tasks
      .all()
      .filter(isReady)
      .sort((a, b) => (a.rank ?? 0) - (b.rank ?? 0))
    for (const [index, { id }] of inOrder.entries()) {
      if (index % TASKS_AT_ONCE === TASKS_AT_ONCE - 1) await breathe()
      if (round !== this.round) return
      if (tasks.find(id)) tasks.observe(id, {})
    }
    this.parts.state.holdsChanged.emit()
  }

  private holdOn(task: Task): Hold | undefined {
    const { accounts, starts, outlooks } = this.parts
    const params = task.when === 'queued' && !accounts.areAllFree && starts.agentOf(task.id)
    if (!params) return undefined
    const outlook = outlooks.of(wishOf(task, params))
    if (!outlook) return {}
    return outlook.way === 'wait' ? { reason: outlook.text } : undefined
  }

  private async standIn(task: Task, params: Agent['params']): Promise<Agent['params']> {
    const outlook =
      task.rank === undefined ? undefined : await this.parts.outlooks.afresh(wishOf(task, params))
    if (outlook?.way !== 'stand-in') return params
    const { agent, limit } = outlook
    const { prompt, cols, rows } = params
    this.context.store.timeline.add(task.id, 'limit', `${limit}, so the task starts with ${agent.name}.`)
    return { ...agent.params, prompt, cols, rows }
  }

  private tellTimeline(id: string): void {
    const { tasks, timeline } = this.context.store
    const task = tasks.find(id)
    const reason = task?.isParked && this.holdOn(task)?.reason
    const text = `${reason} The task waits to start.`
    if (reason && timeline.of(id).at(-1)?.text !== text) timeline.add(id, 'limit', text)
  }
}
