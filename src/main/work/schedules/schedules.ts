import { randomUUID } from 'node:crypto'
import type { Params } from '@shared/contract'
import { checkCron, checkTimeZone, localTimeZone } from '@shared/cron'
import type { Lifetime } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import type { Schedule, ScheduledTask } from '@shared/schedule-contract'
import type { ScheduleNews, SchedulePause } from '@shared/schedules'
import type { TaskContext } from '../../tasks/context'
import { titleOf } from '../../tasks/lifecycle/creation'
import type { Planning } from '../backlog/planning'
import type { BacklogState } from '../backlog/state'
import type { PossibleParts } from '../finishing/possible'
import type { Starts } from '../starts'
import { Book } from './book'
import { newsOf } from './history'
import { refuseUnfitTask } from './refusals'
import { planned, shown } from './row'
import type { Row } from './row'
import { Runs } from './runs'
import { SelfArchiving } from './self-archiving'
import type { ArchivingParts } from './self-archiving'
import { withRun } from './step'
import { Timekeeper } from './timekeeper'

interface Parts extends PossibleParts, ArchivingParts {
  starts: Starts
  planning: Planning
  state: BacklogState
}

const titleFor = ({ title, prompt, command }: ScheduledTask): string =>
  titleOf({ title, prompt: prompt || command?.join(' ') })

/** Tasks that recur. */
export class Schedules {
  private readonly book: Book
  private readonly runs: Runs
  private readonly timekeeper: Timekeeper
  private readonly archiving: SelfArchiving

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {
    const book = (this.book = new Book(context.store))
    const runs = (this.runs = new Runs(context.store, { ...parts, book }))
    this.timekeeper = new Timekeeper(context.store, { ...parts, book, runs })
    this.archiving = new SelfArchiving(context, { ...parts, book })
  }

  /** Whether a run is still to come, for which the engine has to stay. */
  get isAnyActive(): boolean {
    return this.book.listed().some(({ nextAt, pending }) => nextAt ?? pending)
  }

  start(lifetime: Lifetime): void {
    const { store } = this.context
    const pauseOrphans = (): void => {
      for (const row of this.book.all())
        if (!store.projects.find(row.task.projectId) && !row.pause) this.halt(row, 'project')
    }
    pauseOrphans()
    // Their failures are in their histories.
    for (const { id, pending } of this.book.all()) if (pending) this.runs.make(id).catch(() => undefined)
    this.timekeeper.start()
    this.archiving.start(lifetime)
    lifetime.own(
      () => this.timekeeper.stop(),
      store.log.appended.on(({ type }) => type === 'project.removed' && queueMicrotask(pauseOrphans)),
    )
  }

  list(): Schedule[] {
    return this.book.listed().map(shown)
  }

  /** `leftOut` has, by schedule, the runs that get no line of their own. */
  newsSince(since: number, leftOut: Map<string | undefined, Task[]>): ScheduleNews[] {
    return this.book.listed().flatMap((row) => newsOf(row, since, leftOut.get(row.id)?.length))
  }

  async create({ task, makesUp = true, ...asked }: Params<'schedules.create'>): Promise<Schedule> {
    const { starts, state, clock } = this.parts
    const { stopMark } = starts
    const timeZone = checkTimeZone(asked.timeZone ?? localTimeZone())
    const cron = checkCron(asked.cron, timeZone, clock.now())
    await refuseUnfitTask(this.context, this.parts, task)
    this.context.store.projects.get(task.projectId)
    if (this.book.listed().length >= LIMITS.schedules)
      throw new MusterError('too_large', `There can be ${LIMITS.schedules} schedules at most.`)
    const now = clock.now()
    // The first report begins with the first unattended work.
    if (state.current.readAt === undefined) state.change({ readAt: now - 1 })
    const pause = starts.stopMark === stopMark ? undefined : ({ by: 'stop', at: now } as const)
    const fresh = { id: randomUUID(), history: [], runCount: 0, createdAt: now, plannedAt: now }
    return this.save(planned({ ...fresh, title: titleFor(task), cron, timeZone, makesUp, task, pause }, now))
  }

  async update({ id, ...asked }: Params<'schedules.update'>): Promise<Schedule> {
    const { clock } = this.parts
    this.book.get(id)
    if (asked.task) await refuseUnfitTask(this.context, this.parts, asked.task)
    await this.runs.settled(id)
    const before = this.book.get(id)
    const { task = before.task, makesUp = before.makesUp } = asked
    const timeZone = checkTimeZone(asked.timeZone ?? before.timeZone)
    const cron = checkCron(asked.cron ?? before.cron, timeZone, clock.now())
    const row = { ...before, title: titleFor(task), cron, timeZone, makesUp, task }
    return this.save(cron === before.cron && timeZone === before.timeZone ? row : planned(row, clock.now()))
  }

  /** Once it has answered, no further task is made. */
  async pause(id: string): Promise<Schedule> {
    this.halt(this.book.get(id), 'user')
    await this.runs.settled(id)
    return shown(this.book.get(id))
  }

  /** For Stop Everything. A task that is being made just now finds the backlog paused. */
  pauseAll(): void {
    for (const row of this.book.all()) if (!row.pause) this.halt(row, 'stop')
  }

  resume(id: string | undefined): Schedule[] {
    const rows = id ? [this.book.get(id)] : this.book.listed().filter(({ pause }) => pause?.by === 'stop')
    const resumed = rows.map((row) =>
      row.pause ? this.save(planned({ ...row, pause: undefined }, this.parts.clock.now())) : shown(row),
    )
    for (const { lastTaskId } of resumed) this.archiving.consider(lastTaskId)
    return resumed
  }

  runNow(id: string): Promise<Task> {
    const row = this.book.get(id)
    const unfinished = this.runs.unfinishedOf(row)
    if (unfinished) {
      const reason = this.context.store.tasks.find(unfinished.taskId ?? '')?.reason ?? 'It is being queued.'
      throw new MusterError('conflict', `The previous run of "${row.title}" is unfinished. ${reason}`)
    }
    this.book.put(withRun(row, this.parts.clock.now(), 'You asked for this run.'))
    return this.runs.make(id)
  }

  /** Once it has answered, no further task is made. */
  async remove(id: string): Promise<void> {
    await this.runs.settled(id)
    this.book.remove(this.book.get(id).id)
    this.timekeeper.look()
  }

  /** Resolves once nothing more will be written. */
  async close(): Promise<void> {
    await this.runs.settled()
  }

  private halt(row: Row, by: SchedulePause['by']): void {
    this.book.note({ ...row, pause: { by, at: this.parts.clock.now() }, nextAt: undefined })
    this.timekeeper.look()
  }

  private save(row: Row): Schedule {
    this.book.put(row)
    this.timekeeper.look()
    return shown(this.book.get(row.id))
  }
}
