import { isAgent, isUnattended, mayBeAtWork } from '@shared/agents'
import type { Budget, Spent } from '@shared/budget'
import { NOTHING_SPENT, describeBudget, overrunOf, unlessEmpty } from '@shared/budget-text'
import type { Lifetime } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { agentsOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import type { TaskWatcher } from '../../tasks/watching/task-watcher'
import type { Transcripts } from '../../transcripts/transcripts'
import type { Backlog } from '../backlog/backlog'
import type { BacklogState } from '../backlog/state'
import type { Needs } from '../needs'
import type { Scheduler } from '../scheduler'
import type { Starts } from '../starts'
import { Meter } from './meter'

interface Parts {
  scheduler: Scheduler
  transcripts: Transcripts
  watcher: TaskWatcher
  backlog: Backlog
  state: BacklogState
  starts: Starts
  needs: Needs
}

const isOfBacklog = (task: Task): boolean => task.rank !== undefined && isUnattended(task)

/** Stops a task when its budget or the backlog's is used up, and has it go on when that is raised. */
export class Budgets {
  private readonly meter: Meter

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
    lifetime: Lifetime,
  ) {
    const { store } = context
    const isMetered = (task: Task): boolean =>
      Boolean(task.budget ?? (parts.state.current.budget && isOfBacklog(task)))
    this.meter = new Meter(context, parts.transcripts, isMetered, lifetime)
    lifetime.own(
      this.meter.spent.on(({ taskId, more }) => this.noteSpent(taskId, more)),
      store.log.appended.on((change) => {
        if (change.type !== 'session.updated') return
        const { session } = change
        const task = store.tasks.find(session.taskId ?? '')
        if (task && isAgent(session) && this.overrunOf(task)) queueMicrotask(() => this.haltIfAtWork(task.id))
      }),
      parts.starts.stopped.on(() => {
        for (const { id, overBudget } of store.tasks.all())
          if (overBudget) store.tasks.observe(id, { overBudget: { ...overBudget, isPaused: true } })
      }),
      parts.watcher.landed.on(({ id, overBudget }) => {
        if (!overBudget) return
        store.tasks.observe(id, { overBudget: undefined })
        const finish = parts.scheduler.find('finish', { taskId: id })
        if (finish?.isPaused) void parts.scheduler.cancel(finish.id)
      }),
    )
  }

  /** A finish waits for this, so that a turn which has passed the budget is followed by nothing. */
  async counted(taskId: string): Promise<void> {
    await this.meter.settled(taskId)
  }

  refuseIfUsedUp(taskId: string | undefined): void {
    const task = this.context.store.tasks.find(taskId ?? '')
    const overrun = task && this.overrunOf(task)
    if (overrun)
      throw new MusterError('conflict', `"${task.title}" cannot go on. ${overrun} Raise it, or remove it.`)
  }

  async setForTask(id: string, given: Budget | null): Promise<void> {
    const { tasks, timeline } = this.context.store
    const budget = unlessEmpty(given)
    const { stopMark } = this.parts.starts
    if (budget && !tasks.get(id).when) await this.meter.catchUp(id)
    const had = tasks.get(id).budget
    tasks.update(id, { budget })
    if (budget ?? had)
      timeline.add(
        id,
        'lifecycle',
        budget ? `Its budget is ${describeBudget(budget)}.` : 'Its budget was removed.',
      )
    this.meter.include(id)
    await this.review(id, stopMark)
  }

  /** A budget that replaces another goes on with its count, unless it starts `afresh`. */
  async setForBacklog(given: Budget | null, afresh = false): Promise<void> {
    const { tasks } = this.context.store
    const { state, backlog, starts } = this.parts
    const budget = unlessEmpty(given)
    const { stopMark } = starts
    const started = (): Task[] =>
      tasks.all().filter((task) => isOfBacklog(task) && !task.when && !task.archived)
    if (budget && !state.current.budget) for (const { id } of started()) await this.meter.catchUp(id)
    state.change({ budget, spent: budget && ((!afresh && state.current.spent) || NOTHING_SPENT) })
    if (state.overrun) backlog.pauseAtBudget()
    else if (state.current.pause?.by === 'budget') backlog.resume()
    for (const { id } of started()) this.meter.include(id)
    const concerned = tasks.all().filter((task) => task.overBudget ?? isOfBacklog(task))
    await Promise.all(concerned.map(({ id }) => this.review(id, stopMark)))
  }

  private overrunOf(task: Task): string | undefined {
    return overrunOf('Its', task) ?? (isOfBacklog(task) ? this.parts.state.overrun : undefined)
  }

  private noteSpent(taskId: string, more: Spent): void {
    const { state, backlog } = this.parts
    const { budget, spent = NOTHING_SPENT } = state.current
    if (budget && isOfBacklog(this.context.store.tasks.get(taskId))) {
      state.change({ spent: { tokens: spent.tokens + more.tokens, ms: spent.ms + more.ms } })
      if (state.overrun) {
        backlog.pauseAtBudget()
        for (const id of this.meter.tasksAtWork) this.haltIfAtWork(id)
      }
    }
    const task = this.context.store.tasks.get(taskId)
    const reason = this.overrunOf(task)
    if (!reason || task.stage === 'landed' || task.archived) return
    if (task.overBudget)
      this.context.store.tasks.observe(taskId, { overBudget: { ...task.overBudget, reason } })
    else this.halt(task, reason)
  }

  private haltIfAtWork(id: string): void {
    const { store } = this.context
    const task = store.tasks.find(id)
    const reason = task && this.overrunOf(task)
    if (
      reason &&
      agentsOf(store, id).some(
        (agent) => mayBeAtWork(agent) && agent.wish === 'running' && agent.state !== 'stopping',
      )
    )
      this.halt(task, reason)
  }

  /** Its agents are stopped, since not all can be interrupted, and some would then report a turn that has ended well. */
  private halt({ id }: Task, reason: string): void {
    const { store, sessions, log } = this.context
    const { scheduler } = this.parts
    const agents = agentsOf(store, id)
    // The count of a turn can come after Stop Everything has ended it.
    const isPaused =
      agents.every(({ wish }) => wish === 'stopped') && scheduler.of(id).every((one) => one.isPaused)
    store.tasks.observe(id, { overBudget: { reason, isPaused: isPaused || undefined } })
    store.timeline.add(id, 'limit', `${reason} The task was stopped.`)
    for (const { id: workflowId, kind } of scheduler.of(id))
      if (kind !== 'setup' && kind !== 'keep') void scheduler.pause(workflowId)
    for (const agent of agents.filter(mayBeAtWork))
      sessions
        .stop(agent.id)
        .catch((error: unknown) => log(`An agent was not stopped at its budget: ${messageOf(error)}`))
  }

  private async review(id: string, stopMark: number): Promise<void> {
    const { store } = this.context
    const { starts, needs } = this.parts
    this.haltIfAtWork(id)
    if (!store.tasks.find(id)?.overBudget) return
    await Promise.all(
      agentsOf(store, id)
        .filter(({ wish }) => wish === 'stopped')
        .map((agent) => this.context.sessions.runs.stop(agent.id)),
    )
    const task = store.tasks.find(id)
    if (!task?.overBudget) return
    const reason = this.overrunOf(task)
    if (reason) return void store.tasks.observe(id, { overBudget: { ...task.overBudget, reason } })
    const goesOn = !task.overBudget.isPaused && starts.stopMark === stopMark && !task.archived
    store.timeline.add(id, 'limit', `It is within its budget again${goesOn ? ', and goes on' : ''}.`)
    store.tasks.observe(id, { overBudget: undefined })
    if (goesOn)
      await needs
        .goOn(id)
        .catch((error: unknown) =>
          store.timeline.add(id, 'failed', `It could not go on. ${messageOf(error)}`),
        )
  }
}
