import { z } from 'zod'
import type { Params, Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { TaskContext } from '../tasks/context'
import { ListChanged } from '../tasks/files/stakes'
import { KeyedQueue } from '../tasks/keyed-queue'
import type { TaskRemoval } from '../tasks/lifecycle/removal'
import type { Scheduler } from './scheduler'
import { unlessAborted } from './unless-aborted'
import type { Runner, Steps } from './workflow'

const schema = z.object({
  left: z.array(z.object({ id: z.string(), title: z.string(), confirm: z.string().optional() })),
  archived: z.array(z.string()),
  problems: z.array(z.string()),
})
type Keep = z.infer<typeof schema>
type Kept = Result<'races.keep'>

const steps: Steps<Keep, { type: 'archived' }, Kept> = {
  kind: 'keep',
  schema,
  step(state, event) {
    const [first, ...left] = state.left
    if (!first || (event.type !== 'archived' && event.type !== 'error')) return { state }
    const done = {
      archived: event.type === 'archived' ? [...state.archived, first.id] : state.archived,
      problems:
        event.type === 'error'
          ? [...state.problems, `"${first.title}" was not archived: ${event.reason}`]
          : state.problems,
    }
    return left.length > 0 ? { state: { left, ...done } } : { result: done }
  },
  plan: () => 'perform',
  describe: () => ({ text: 'Archiving the others of its race.' }),
}

/** Ends a race: keeps one entrant, and archives the others. */
export class Keeping {
  private readonly queue = new KeyedQueue()
  private readonly runner: Runner<Keep, Kept>

  constructor(
    private readonly context: TaskContext,
    private readonly removal: TaskRemoval,
    private readonly scheduler: Scheduler,
  ) {
    const { timeline } = context.store
    this.runner = scheduler.define(steps, {
      facts: () => undefined,
      perform: async ({ left: [first] }, _, signal) => {
        if (first) await unlessAborted(this.archive(first), signal)
        return { type: 'archived' }
      },
      finished(kept, { taskId = '' }) {
        if (kept) timeline.add(taskId, 'lifecycle', 'Kept as the winner of its race.')
        for (const problem of kept?.problems ?? []) timeline.add(taskId, 'failed', problem)
      },
    })
  }

  /** If a confirmed list has changed, it archives none. */
  keep({ taskId, confirm = {} }: Params<'races.keep'>): Promise<Kept> {
    const { tasks } = this.context.store
    const { raceId, title, projectId } = tasks.get(taskId)
    if (!raceId) throw new MusterError('conflict', `"${title}" is not in a race.`)
    return this.queue.run(raceId, async () => {
      const entrants = tasks.of(projectId).filter((task) => task.raceId === raceId)
      for (const earlier of entrants.flatMap(({ id }) => this.scheduler.find('keep', { taskId: id }) ?? [])) {
        if (!earlier.isPaused) throw new MusterError('busy', 'A winner of that race is already being kept.')
        await this.scheduler.cancel(earlier.id)
      }
      if (tasks.get(taskId).archived)
        throw new MusterError('conflict', `"${title}" is archived. Restore it first.`)
      const others = entrants.filter(({ id, archived }) => id !== taskId && !archived)
      if (others.length === 0) return { archived: [], problems: [] }
      for (const task of others) await this.removal.checkDropping(task, confirm[task.id])
      const left = others.map((task) => ({ id: task.id, title: task.title, confirm: confirm[task.id] }))
      const kept = await this.runner.add({ taskId }, { left, archived: [], problems: [] }).settled
      if (!kept) throw new MusterError('failed', 'It was stopped before all the others were archived.')
      return kept
    })
  }

  private async archive({ id, confirm }: Keep['left'][number]): Promise<void> {
    try {
      await this.removal.archive(id, confirm)
    } catch (error) {
      // Its list has changed after all, and others may be archived by now. So it keeps everything.
      if (!(error instanceof ListChanged)) throw error
      await this.removal.archive(id)
    }
  }
}
