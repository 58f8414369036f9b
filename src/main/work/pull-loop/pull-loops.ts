import { mayBeAtWork, needOf } from '@shared/agents'
import { opensPull } from '@shared/backlog'
import type { Lifetime } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { agentsOf, checkoutOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import { FIRST_WAIT_MS } from '../../tasks/github/pull-watch'
import { isOpen, subjectOf } from '../../tasks/github/pulls'
import { refuseIfUnread } from '../../tasks/unread'
import { stopAgentsOfLanded } from '../finishing/finished'
import { takesNoFix } from '../finishing/takes-no-fix'
import type { Scheduler } from '../scheduler'
import type { Runner } from '../workflow'
import { Moves, latestOf } from './moves'
import type { MoveParts } from './moves'
import { newsOf } from './news'
import type { Loop } from './state'
import { loopSteps, newLoop, standingOf } from './steps'
import type { LoopEnd, LoopEvent, LoopFacts, Order } from './steps'

const MOST_KEPT = 500

export interface LoopParts extends MoveParts {
  scheduler: Scheduler
}

/** Carries each pull request's failures, comments and conflicts to its agent, and its fixes back. */
export class PullLoops {
  private readonly runner: Runner<Loop, LoopEnd, LoopEvent>
  /** Tasks whose loop has something for the agent and waits for a slot, in the order in which they came. */
  private readonly crowded = new Set<string>()
  private readonly fixing = new Set<string>()
  /** By task, for the moment at which its loop has gone. */
  private readonly sent = new Map<string, string[]>()
  private readonly due = new Set<string>()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: LoopParts,
    lifetime: Lifetime,
  ) {
    const { store, sessions } = context
    const { scheduler, github } = parts
    const moves = new Moves(context, parts)
    const send = (taskId: string | undefined, event: LoopEvent): void => this.runner.send({ taskId }, event)
    this.runner = scheduler.define(loopSteps, {
      facts: (_, { taskId = '' }) => this.factsOf(taskId),
      perform: (loop, { taskId = '' }, signal) =>
        moves.perform({
          taskId,
          loop,
          signal,
          current: () => this.runner.stateOf({ taskId }),
          send: (event) => send(taskId, event),
        }),
      finished: (end, { taskId = '' }) => this.reportEnd(taskId, end),
    })
    for (const { id, pullLoop } of store.tasks.all()) if (pullLoop ?? this.isOn(id)) this.showSoon(id)
    lifetime.own(
      () => this.due.clear(),
      github.watch.seen.on(({ taskId, mark }) => send(taskId, { type: 'seen', mark })),
      // Unlike the scheduler's signals, these reach a loop that is paused.
      sessions.runs.turnBegan.on(({ taskId }) => send(taskId, { type: 'began' })),
      sessions.runs.turnEnded.on(({ taskId, outcome }) => send(taskId, { type: 'ended', outcome })),
      scheduler.changed.on(({ taskId = '' }) => {
        if (!this.isOn(taskId)) return
        this.track(taskId)
        this.showSoon(taskId)
      }),
      store.log.appended.on((change) => {
        if (change.type === 'task.updated' && this.isOn(change.taskId)) this.showSoon(change.taskId)
      }),
    )
  }

  /** Of one that is on, it changes what is given. */
  start(taskId: string, order: Order): Task {
    const { store } = this.context
    const { task } = checkoutOf(store, taskId)
    const { pull } = subjectOf(store, taskId)
    if (!isOpen(pull)) throw new MusterError('conflict', `Pull request #${pull.number} is ${pull.state}.`)
    if (task.branch === `pull/${pull.number}`)
      throw new MusterError(
        'unsupported',
        'That pull request comes from a fork, which Muster does not push to.',
      )
    if (task.isInBase) throw new MusterError('conflict', `"${task.title}" has landed already.`)
    refuseIfUnread(task)
    if (this.isOn(taskId)) this.runner.send({ taskId }, { type: 'ordered', order })
    else
      this.runner.add(
        { taskId },
        { ...newLoop(pull.url, order), sent: task.pullSent ?? [], agent: this.factsOf(taskId).agent },
      )
    // Or a change of its `fixRounds` would bring the earlier order back.
    if (opensPull(task.finish) && order.merges !== undefined)
      store.tasks.observe(taskId, { finish: order.merges ? 'merge' : 'pull-request' })
    this.show(taskId)
    return store.tasks.get(taskId)
  }

  async end(taskId: string): Promise<Task> {
    const { scheduler } = this.parts
    const workflow = scheduler.find('pull', { taskId })
    if (workflow) await scheduler.cancel(workflow.id)
    return this.context.store.tasks.observe(taskId, {})
  }

  dismiss(taskId: string, ids: string[]): Task {
    this.runner.send({ taskId }, { type: 'dismissed', ids })
    this.show(taskId)
    return this.context.store.tasks.get(taskId)
  }

  /** Call before the workflows are paused. A loop that rests or has failed would otherwise wake at the next comment. */
  noteStop(): void {
    for (const { kind, taskId } of this.parts.scheduler.list())
      if (kind === 'pull') this.runner.send({ taskId }, { type: 'stopped' })
  }

  private isOn(taskId: string): boolean {
    return this.runner.stateOf({ taskId }) !== undefined
  }

  private track(taskId: string): void {
    const { standing, fix, move, stop, agent, sent } = this.runner.stateOf({ taskId }) ?? {}
    if (sent) this.sent.set(taskId, sent)
    const mark = (set: Set<string>, isIn: unknown): unknown => (isIn ? set.add(taskId) : set.delete(taskId))
    mark(this.fixing, !stop && (fix ?? move?.kind === 'ask'))
    mark(this.crowded, !stop && agent === 'at-rest' && standing?.kind === 'crowded')
  }

  /** Counted apart from the backlog's tasks, which would otherwise take every slot that comes free. */
  private freeSlots(): number {
    const { store, settings } = this.context
    const atWork = [...this.fixing].filter(
      (id) =>
        store.tasks.find(id)?.stage !== 'needs-you' &&
        this.runner.stateOf({ taskId: id })?.agent !== 'parked',
    )
    return settings().maxWorking - atWork.length
  }

  private showSoon(taskId: string): void {
    if (this.due.has(taskId)) return
    this.due.add(taskId)
    queueMicrotask(() => {
      if (!this.due.delete(taskId)) return
      this.parts.scheduler.tell(taskId, { type: 'changed' })
      this.show(taskId)
    })
  }

  private show(taskId: string): void {
    const { tasks, timeline } = this.context.store
    const [task, loop] = [tasks.find(taskId), this.runner.stateOf({ taskId })]
    this.track(taskId)
    for (const next of [...this.crowded].slice(0, Math.max(0, this.freeSlots())))
      this.runner.send({ taskId: next }, { type: 'room' })
    if (!task) return
    if (!loop) return void tasks.observe(taskId, { pullLoop: undefined })
    const { merges, round, rounds, held } = loop
    const pullLoop = { merges, round, rounds, held, ...standingOf(loop) }
    for (const text of newsOf(task.pullLoop, pullLoop, task.pull?.number)) timeline.add(taskId, 'pull', text)
    tasks.observe(taskId, { pullLoop })
  }

  private reportEnd(taskId: string, end: LoopEnd | undefined): void {
    const { tasks, timeline } = this.context.store
    const task = tasks.find(taskId)
    const sent = this.sent.get(taskId) ?? []
    this.sent.delete(taskId)
    if (task)
      tasks.observe(taskId, { pullSent: end || sent.length === 0 ? undefined : sent.slice(-MOST_KEPT) })
    this.show(taskId)
    if (!task) return
    if (end === 'merged' && task.pullLoop?.merges) stopAgentsOfLanded(this.context, task)
    if (end) return
    if (task.isFinished)
      tasks.observe(taskId, { finish: undefined, isFinished: undefined, fixRounds: undefined })
    timeline.add(taskId, 'pull', `Stopped following #${task.pull?.number}.`)
  }

  private factsOf(taskId: string): LoopFacts {
    const { store } = this.context
    const { scheduler, clock } = this.parts
    const task = store.tasks.find(taskId)
    const agents = agentsOf(store, taskId)
    const agent = latestOf(agents)
    const others = scheduler.of(taskId).filter(({ kind }) => kind !== 'pull')
    const isBusy =
      task?.lifecycle.state !== 'active' ||
      task.operation !== undefined ||
      task.overBudget !== undefined ||
      agents.some(mayBeAtWork) ||
      others.some(({ isParked }) => !isParked)
    const { fix, turnAt } = this.runner.stateOf({ taskId }) ?? {}
    // Whether a stop cuts a turn off is known only at the exit. That of an agent at rest changes nothing.
    const isHalted = agents.some((one) => needOf(one) ?? (one.state === 'stopping' && (fix ?? turnAt)))
    return {
      agent: isBusy ? 'busy' : others.length > 0 ? 'parked' : isHalted ? 'halted' : 'at-rest',
      noAgent: !agent
        ? 'Start an agent in the task, and retry.'
        : takesNoFix(agent)
          ? `${agent.name} has exited, and takes no further prompt.`
          : undefined,
      hasRoom: this.freeSlots() > 0,
      pull: task?.pull,
      revision: task?.revision,
      hasLanded: task?.isInBase === true && task.landing?.state === 'landed',
      now: clock.now(),
      pollMs: FIRST_WAIT_MS,
    }
  }
}
