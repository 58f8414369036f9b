import { isDeepStrictEqual } from 'node:util'
import type { BacklogStatus } from '@shared/backlog'
import { overrunOf } from '@shared/budget-text'
import type { Lifetime } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import type { Starts } from '../starts'
import { unlessAborted } from '../unless-aborted'
import { dependencyOn, isReady } from './dependencies'
import type { BacklogState } from './state'
import { LONGEST_STREAK, failureOf, withFailure } from './streak'

type Pause = NonNullable<BacklogStatus['pause']>

/** Starts queued tasks as slots come free and what they wait for lands. It acts only on changes, and has no timer. */
export class Backlog {
  private readonly seen = new Map<string, Task>()
  private readonly working = new Set<string>()
  private readonly ready = new Set<string>()
  /** By task: those that have not started and wait for it. */
  private readonly dependants = new Map<string, Set<string>>()
  /** Tasks whose dependants have yet to hear of a change. */
  private readonly changed = new Set<string>()
  /** Each lets a parked task go on. They come before any that has not started. */
  private readonly claims = new Set<() => void>()
  private isDue = false
  private isRunning = false

  constructor(
    private readonly context: TaskContext,
    private readonly starts: Starts,
    private readonly state: BacklogState,
  ) {}

  start(lifetime: Lifetime): void {
    const { store } = this.context
    this.isRunning = true
    for (const task of store.tasks.all()) this.index(task.id, task)
    lifetime.own(
      () => (this.isRunning = false),
      this.state.holdsChanged.on(() => this.goOnSoon()),
      store.log.appended.on((change) => {
        if (change.type === 'task.updated') this.index(change.taskId, change.task)
        if (change.type === 'task.removed') this.index(change.taskId, undefined)
        if (change.type === 'settings.updated') this.goOnSoon()
      }),
    )
  }

  pause(by: Pause['by'], reason: string): void {
    const { pause } = this.state.current
    // Raising the budget lifts the pause that it has made, and must lift no other.
    if (!pause || (pause.by === 'budget' && reason !== pause.reason))
      this.setPause({ by, reason, at: pause?.by === by ? pause.at : Date.now() })
  }

  /** With nothing queued, a pause would only hold up what is queued days later. */
  pauseIfInUse(by: Pause['by'], reason: string): void {
    if (this.context.store.tasks.all().some(({ when }) => when === 'queued')) this.pause(by, reason)
  }

  pauseAtBudget(): void {
    const reason = overrunOf('Its', this.state.current)
    if (reason) this.pause('budget', reason)
  }

  resume(): void {
    const { overrun, isPaused } = this.state
    if (overrun) throw new MusterError('conflict', `${overrun} Raise it, or remove it.`)
    if (isPaused) this.setPause(undefined)
  }

  /** For a parked task that can go on. One that never waited for a slot does not now. */
  async slotFor(taskId: string, signal: AbortSignal): Promise<void> {
    if (this.context.store.tasks.get(taskId).rank === undefined) return
    const { promise, resolve } = Promise.withResolvers<void>()
    this.claims.add(resolve)
    this.goOnSoon()
    await unlessAborted(promise, signal).finally(() => this.claims.delete(resolve))
  }

  private setPause(pause: Pause | undefined): void {
    const { tasks } = this.context.store
    this.state.change({ pause, streak: undefined })
    for (const task of tasks.all()) if (isReady(task)) tasks.observe(task.id, {})
    this.goOnSoon()
  }

  private index(id: string, task: Task | undefined): void {
    const before = this.seen.get(id)
    const mark = (set: Set<string>, isIn: unknown): unknown => (isIn ? set.add(id) : set.delete(id))
    if (task) this.seen.set(id, task)
    else this.seen.delete(id)
    mark(this.working, task?.stage === 'working' && !task.isParked)
    mark(this.ready, task && isReady(task) && !task.isParked)
    for (const other of before?.when ? (before.after ?? []) : []) {
      this.dependants.get(other)?.delete(id)
      if (this.dependants.get(other)?.size === 0) this.dependants.delete(other)
    }
    for (const other of task?.when ? (task.after ?? []) : []) {
      this.dependants.set(other, (this.dependants.get(other) ?? new Set<string>()).add(id))
      if (!before) this.changed.add(other)
    }
    this.changed.add(id)
    // Out of the write that has told of it, and before its slot is given away.
    if (before?.stage === 'working' && task?.finish && task.stage !== 'working')
      queueMicrotask(() => this.isRunning && this.noteOutcome(task))
    this.goOnSoon()
  }

  private noteOutcome(task: Task): void {
    const { state } = this
    const kind =
      task.rank === undefined
        ? undefined
        : failureOf(task, this.context.store.sessions.find(task.sessionId ?? ''))
    const kept = task.stage === 'needs-you' ? state.current.streak : undefined
    const streak = kind ? withFailure(kept, kind, task.id) : kept
    const isOutage = kind && streak && streak.taskIds.length >= LONGEST_STREAK
    state.change({ streak: isOutage ? undefined : streak, newsAt: Date.now() })
    if (isOutage)
      this.pauseIfInUse(
        'failures',
        `Three tasks in a row were stopped in the same way. The last was "${task.title}": ${task.reason}`,
      )
  }

  private goOnSoon(): void {
    if (this.isDue) return
    this.isDue = true
    // After every microtask, so that each stage has been derived from all that has just happened.
    setImmediate(() => {
      try {
        if (this.isRunning) this.goOn()
      } finally {
        this.isDue = false
      }
    })
  }

  private goOn(): void {
    const { store, settings } = this.context
    this.tellDependants()
    const slots = Math.max(0, settings().maxWorking - this.working.size)
    const granted = [...this.claims].slice(0, slots)
    for (const grant of granted) grant()
    let free = this.state.isPaused ? 0 : slots - granted.length
    if (free <= 0 || this.ready.size === 0) return
    const next = Array.from(this.ready, (id) => store.tasks.get(id)).sort(
      (a, b) => (a.rank ?? 0) - (b.rank ?? 0),
    )
    for (const task of next) {
      // A hold takes a while to show on thousands of tasks. Once it does, the next gets its turn.
      if (free-- === 0 || this.state.holdOn(task)) break
      this.starts.launch(task.id)
    }
    this.tellDependants()
  }

  private tellDependants(): void {
    // Each one that changes is added while this runs.
    for (const id of this.changed) {
      this.changed.delete(id)
      for (const dependant of Array.from(this.dependants.get(id) ?? [])) this.refresh(dependant)
    }
  }

  private refresh(id: string): void {
    const { tasks, timeline } = this.context.store
    const { dependencies: before = [], projectId } = tasks.get(id)
    const dependencies = before.map((known) => dependencyOn(tasks.find(known.id), known, projectId))
    if (isDeepStrictEqual(dependencies, before)) return
    const { isStuck, when, reason } = tasks.observe(id, { dependencies })
    if (isStuck && when === 'queued' && timeline.of(id).at(-1)?.text !== reason)
      timeline.add(id, 'backlog', reason)
  }
}
