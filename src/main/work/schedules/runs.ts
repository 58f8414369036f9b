import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { oneLine } from '@shared/text'
import type { Store } from '../../store/store'
import type { Planning } from '../backlog/planning'
import type { BacklogState } from '../backlog/state'
import type { Clock } from '../clock'
import type { Book } from './book'
import { withEvent, withSetback } from './history'
import type { Row } from './row'
import type { Facts } from './step'

const CAUSE_LENGTH = 300

interface Parts {
  book: Book
  planning: Planning
  state: BacklogState
  clock: Clock
}

/** Changes that wait for review are a run's result. A failure or a question is not, nor a merge that is still to come. */
const isUnfinished = ({ stage, archived, pullLoop }: Task): boolean =>
  !archived &&
  (stage === 'backlog' || stage === 'working' || stage === 'needs-you' || pullLoop?.merges === true)

/** Makes the task of a run that has been stored as pending, once, whenever the engine is killed. */
export class Runs {
  private readonly underWay = new Map<string, Promise<unknown>>()

  constructor(
    private readonly store: Store,
    private readonly parts: Parts,
  ) {}

  unfinishedOf({ pending, lastTaskId = '' }: Row): Facts['unfinished'] {
    if (pending) return {}
    const task = this.store.tasks.find(lastTaskId)
    return task && isUnfinished(task) ? { taskId: task.id } : undefined
  }

  /** The history gets the outcome, also when this rejects. */
  make(id: string): Promise<Task> {
    const made = this.findOrMake(this.parts.book.get(id))
    this.underWay.set(
      id,
      made.catch(() => undefined).finally(() => this.underWay.delete(id)),
    )
    return made
  }

  /** Resolves once no task is being made for it, or for any. */
  async settled(id?: string): Promise<void> {
    await (id ? this.underWay.get(id) : Promise.all(this.underWay.values()))
  }

  private async findOrMake({ id, task: request, pending, runCount: number, pause }: Row): Promise<Task> {
    const { book, planning, state, clock } = this.parts
    if (!pending) throw new Error('The schedule has no run to make.')
    const { dueAt, text } = pending
    const entry = { dueAt, count: 1 }
    const settled = (): Row => ({ ...book.get(id), pending: undefined })
    try {
      const found = this.store.tasks
        .of(request.projectId)
        .find(({ scheduled }) => scheduled?.scheduleId === id && scheduled.number === number)
      if (!found && pause && pause.at > dueAt) throw new MusterError('conflict', 'The schedule was paused.')
      const scheduled = { scheduleId: id, dueAt, number }
      const task = found ?? ((await planning.add(request, [request], { scheduled }))[0] as Task)
      if (!this.store.timeline.of(task.id).some(({ kind }) => kind === 'schedule'))
        this.store.timeline.add(task.id, 'schedule', `Queued by its schedule. ${text}`)
      const event = { ...entry, kind: 'queued', text, at: clock.now(), taskId: task.id } as const
      book.note({ ...withEvent(settled(), event), lastTaskId: task.id })
      return task
    } catch (error) {
      const cause = oneLine(messageOf(error), CAUSE_LENGTH)
      book.note(withSetback(settled(), { ...entry, kind: 'failed', at: clock.now(), cause }))
      state.change({ newsAt: clock.now() })
      throw error
    }
  }
}
