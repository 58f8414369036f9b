import { isAgent } from '@shared/agents'
import type { Lifetime } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import type { TaskContext } from '../../tasks/context'
import type { TaskRemoval } from '../../tasks/lifecycle/removal'
import type { Checkpoints } from '../../tasks/review/checkpoints'
import type { Looks } from '../../tasks/review/looks'
import type { BacklogState } from '../backlog/state'
import type { Clock } from '../clock'
import { hasChanged } from '../finishing/has-changed'
import type { Book } from './book'
import { lastWordsOf } from './last-words'
import type { ReplyParts } from './last-words'
import { ARCHIVED_ITSELF, deleteOldRuns } from './old-runs'

/** An agent in a terminal writes its transcript a moment after its turn has ended. */
const TRANSCRIPT_MS = 2000

export interface ArchivingParts extends ReplyParts {
  clock: Clock
  removal: TaskRemoval
  checkpoints: Checkpoints
  looks: Looks
  state: BacklogState
}

const isAtRest = ({ stage, operation, reviewer, when }: Task): boolean =>
  (stage === 'idle' || stage === 'review' || stage === 'landed') && !operation && !reviewer && !when
const hasEndedWell = ({ outcome, exit, jobs }: Session): boolean =>
  !jobs && (outcome ? outcome === 'done' : exit?.code === 0)

/** Looks at each run once, when it first comes to rest, and archives it if it has changed nothing. */
export class SelfArchiving {
  private readonly underWay = new Set<string>()
  private isRunning = false

  constructor(
    private readonly context: TaskContext,
    private readonly parts: ArchivingParts & { book: Book },
  ) {}

  start(lifetime: Lifetime): void {
    const { store } = this.context
    this.isRunning = true
    lifetime.own(
      () => (this.isRunning = false),
      store.log.appended.on((change) => change.type === 'task.updated' && this.consider(change.taskId)),
    )
    for (const { id } of store.tasks.all()) this.consider(id)
  }

  consider(taskId = ''): void {
    this.noteIfRestored(taskId)
    if (this.underWay.has(taskId) || !this.due(taskId)) return
    this.underWay.add(taskId)
    // Out of the write that has told of it.
    Promise.resolve()
      .then(() => this.settle(taskId))
      .catch((error: unknown) => {
        if (!this.due(taskId)) return
        this.mark(taskId, { isOver: true, hasArchivedItself: undefined })
        this.context.store.timeline.add(
          taskId,
          'schedule',
          `It could not archive itself. ${messageOf(error)}`,
        )
      })
      .finally(() => {
        this.underWay.delete(taskId)
        this.consider(taskId)
      })
  }

  /** It is the user's own from then on, also if they archive it again. */
  private noteIfRestored(taskId: string): void {
    const isRestored = (): unknown => {
      const task = this.isRunning ? this.context.store.tasks.find(taskId) : undefined
      return task?.scheduled?.isOver && task.scheduled.hasArchivedItself && !task.archived
    }
    if (isRestored())
      queueMicrotask(
        () => isRestored() && this.mark(taskId, { hasArchivedItself: undefined, reply: undefined }),
      )
  }

  /** The task, if it is to be looked at now. */
  private due(taskId: string): Task | undefined {
    const task = this.isRunning ? this.context.store.tasks.find(taskId) : undefined
    if (!task?.scheduled || task.scheduled.isOver || !isAtRest(task)) return undefined
    return this.parts.book.find(task.scheduled.scheduleId)?.pause?.by === 'stop' ? undefined : task
  }

  private async settle(taskId: string): Promise<void> {
    const { store } = this.context
    const { removal, clock } = this.parts
    const first = this.due(taskId)
    if (!first) return
    // A kill has come between the archiving and the mark.
    if (first.archived && first.scheduled?.hasArchivedItself) return this.noteArchived(first)
    const agent = store.sessions.of(taskId).findLast(isAgent)
    if (!agent || !this.mayGo(first)) return this.mark(taskId, { isOver: true, hasArchivedItself: undefined })

    if (agent.mode === 'terminal' && agent.state !== 'exited')
      await new Promise<void>((resolve) => clock.after(TRANSCRIPT_MS, resolve))
    if (!this.due(taskId)) return
    const reply = await lastWordsOf(this.context, this.parts, agent).catch(() => undefined)
    const isUnchanged = await this.isUnchanged(taskId)
    const hasDraft = await this.context.sessions.runs.inTerminal(agent.id)?.input.holdsDraft()

    const task = this.due(taskId)
    // If it has been at work again meanwhile, it is looked at afresh.
    if (task?.stageSince !== first.stageSince) return
    if (!isUnchanged || hasDraft || !this.mayGo(task))
      return this.mark(taskId, { isOver: true, hasArchivedItself: undefined })
    this.mark(taskId, { hasArchivedItself: true, reply })
    // With nothing confirmed, the archive keeps every file, ignored ones too.
    await this.noteArchived(await removal.archive(taskId))
  }

  /** Not if its agent was stopped short, or there is a sign that the user has taken it up. */
  private mayGo({ id, stage, archived, pinned, unsaved, landing, pull }: Task): boolean {
    const sessions = this.context.store.sessions.of(id)
    const agents = sessions.filter(isAgent)
    const isInUse = sessions.some((one) => !isAgent(one) && one.state !== 'exited')
    const hasResult = stage === 'landed' || landing !== undefined || pull !== undefined
    return (
      !archived &&
      !pinned &&
      !unsaved?.length &&
      !isInUse &&
      !hasResult &&
      agents.slice(-1).every(hasEndedWell)
    )
  }

  /** What its set-up made is no change. */
  private async isUnchanged(taskId: string): Promise<boolean> {
    const task = this.context.store.tasks.get(taskId)
    if (task.setUpTree && task.setUpTree === (await this.parts.looks.snapshot(taskId)).tree) return true
    return !(await hasChanged(this.parts, task, { since: 0, isCarriedOn: true }))
  }

  private async noteArchived(task: Task): Promise<void> {
    if (!this.isRunning) return
    this.context.store.timeline.add(task.id, 'schedule', ARCHIVED_ITSELF)
    this.mark(task.id, { isOver: true })
    await deleteOldRuns(this.context.store, this.parts, task)
  }

  private mark(taskId: string, marks: Partial<NonNullable<Task['scheduled']>>): void {
    const { tasks } = this.context.store
    const { scheduled } = tasks.get(taskId)
    tasks.observe(taskId, { scheduled: scheduled && { ...scheduled, ...marks } })
  }
}
