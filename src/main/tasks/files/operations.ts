import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { withOptions } from '../../git/git'
import type { Git } from '../../git/git'
import type { RawPath } from '../../git/raw-path'
import type { Store } from '../../store/store'
import { findCheckout } from '../checkout'
import { KeyedQueue } from '../keyed-queue'
import { gitOf } from '../unread'
import { keepIgnored, refreshPins } from './ignored'
import type { PinTools } from './ignored'
import type { Journal } from './journal'
import { IndexChanged, Stage } from './stage'
import type { Prepared } from './stage-tree'

const MOST_STAGINGS = 3
const SETTLE_AGAIN_MS = 5000

export interface Turn {
  task: Task
  /** Its processes are the task's, and end if the operation is cancelled. */
  git: Git
  signal: AbortSignal
}

interface Parts extends PinTools {
  store: Store
  journal: Journal
  log: (line: string) => void
}

interface Terms {
  /** The task shows this meanwhile, and takes no new session. */
  shown?: NonNullable<Task['operation']>
  /** It runs the user's hooks, which may take any time, and so gives way to one that stops the task. */
  givesWay?: boolean
  /** Another checkout that it changes. */
  alsoIn?: string
  signal?: AbortSignal
}

/** Swaps prepared files in, and resolves to the files that had to be pinned to stay ignored. */
export type Swap = (prepared: Prepared, head?: Parameters<Stage['swap']>[2]) => Promise<RawPath[]>

const cancelled = (): MusterError => new MusterError('failed', 'It was cancelled.')

/** The one way to change or remove a task's files: in its turn, and with nothing half done from before. */
export class Operations {
  /** Gets each turn first, for work that has been waiting for one. */
  catchUp: (turn: Turn) => Promise<void> = async () => undefined
  /** Ends the task's workflows: those that need its files to stay, or all. */
  haltWork: (taskId: string, reach: 'files' | 'all') => Promise<void> = async () => undefined
  private readonly retries = new Map<string, NodeJS.Timeout>()
  private readonly queue = new KeyedQueue()
  private readonly pending = new Set<{
    ids: string[]
    terms: Terms
    cancel: AbortController
    done: Promise<unknown>
  }>()

  /** `swept` settles when the previous run's processes, its git among them, have ended. */
  constructor(
    private readonly context: Parts,
    private readonly swept: Promise<void>,
  ) {}

  /** Operations on one task, or in one checkout, take turns in the order asked. */
  async run<Value>(taskId: string, terms: Terms, work: (turn: Turn) => Promise<Value>): Promise<Value> {
    const { tasks } = this.context.store
    return this.runOnAll([tasks.get(taskId)], terms, (_, signal) =>
      work(this.turnOf(tasks.get(taskId), signal)),
    )
  }

  /** One turn of several tasks together. `work` gets those that are still there. */
  runOnAll<Value>(
    tasks: Task[],
    terms: Terms,
    work: (tasks: Task[], signal: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    const { store } = this.context
    const ids = tasks.map(({ id }) => id)
    const roots = [
      ...tasks.map((task) => task.worktree ?? findCheckout(store, task) ?? task.path),
      terms.alsoIn ?? '',
    ].filter(Boolean)
    if (terms.shown === 'archiving' || terms.shown === 'deleting') for (const id of ids) void this.cancel(id)
    const cancel = new AbortController()
    const signal = AbortSignal.any([cancel.signal, terms.signal ?? []].flat())
    const takeTurn = async (): Promise<Value> => {
      const present = (): Task[] => ids.flatMap((id) => store.tasks.find(id) ?? [])
      await this.swept
      for (const root of new Set(roots)) await this.prepare(root)
      for (const task of present()) await this.catchUp(this.turnOf(task, signal))
      return terms.shown
        ? this.showing(present(), terms.shown, () => work(present(), signal))
        : work(present(), signal)
    }
    const result = this.queue.run([...ids, ...roots], takeTurn, signal)
    const entry = { ids, terms, cancel, done: result.catch(() => undefined) }
    this.pending.add(entry)
    return result.finally(() => this.pending.delete(entry))
  }

  /**
   * Within a turn, changes a checkout wholly or not at all. `work` prepares the change on the stage and calls `swap`.
   * Once that has taken effect, no later failure is reported as if it had not.
   */
  async change(git: Git, root: string, work: (stage: Stage, swap: Swap) => Promise<unknown>): Promise<void> {
    const { journal, log } = this.context
    for (let count = 1; ; count++) {
      const stage = Stage.for(root)
      let failure: unknown
      try {
        journal.openStage(stage)
        await work(stage, async ({ moves, folders }, head) => {
          const pinned = await keepIgnored({ ...this.context, git }, stage, moves)
          await stage.swap(moves, folders, head)
          return pinned
        })
      } catch (error) {
        failure = error
      }
      let isDone = false
      try {
        isDone = await stage.decide(this.context.git)
        await journal
          .closeStage(stage)
          .catch((error: unknown) => log(`A stage is left to clear: ${messageOf(error)}`))
      } catch (error) {
        isDone = stage.isDone
        failure = new MusterError(
          'failed',
          `${root} is partly changed, and will be put right as soon as possible: ${messageOf(error)}`,
        )
        this.settleSoon(root)
      }
      if (isDone || !failure) return
      if (!(failure instanceof IndexChanged) || count === MOST_STAGINGS) throw failure as Error
    }
  }

  /** Finishes or undoes what a killed engine left of changes to files. */
  async recover(): Promise<void> {
    const { journal, log } = this.context
    await this.swept
    await this.settleAll()
    for (const { taskId } of journal.all())
      await journal
        .spareIfUsed(taskId)
        .then(() => journal.clear(taskId))
        .catch((error: unknown) => log(`Could not clear up after the previous run: ${messageOf(error)}`))
  }

  async settleAll(): Promise<void> {
    for (const root of this.context.journal.stagedCheckouts()) await this.settle(root)
  }

  /** Resolves once the task is not being archived, restored, deleted or mended. */
  async shownEnded(taskId: string): Promise<void> {
    for (
      let entry;
      (entry = [...this.pending].find(({ ids, terms }) => terms.shown && ids.includes(taskId)));
    ) {
      await entry.done
      this.pending.delete(entry)
    }
  }

  /** The ends of the operations that are under way now, apart from a task's own. */
  othersUnderWay(taskId: string): Promise<unknown>[] {
    return [...this.pending].flatMap((entry) => (entry.ids.includes(taskId) ? [] : entry.done))
  }

  /** Cancels those that give way, of one task or of all. Each is undone. */
  async cancel(taskId?: string): Promise<void> {
    const entries = [...this.pending].filter(
      (entry) => entry.terms.givesWay && (!taskId || entry.ids.includes(taskId)),
    )
    for (const { cancel } of entries) cancel.abort(cancelled())
    await Promise.all(entries.map(({ done }) => done))
  }

  /** No checkout is left half changed. What archiving and the like leave is cleared at the next start. */
  async close(): Promise<void> {
    const entries = [...this.pending].filter(({ terms }) => !terms.shown)
    for (const { cancel } of entries) cancel.abort(cancelled())
    await Promise.all(entries.map(({ done }) => done))
  }

  private async settle(root: string): Promise<void> {
    const { journal, log } = this.context
    const isSettled = await this.queue
      .run(root, () => journal.settle(root))
      .catch((error: unknown) => log(`A change of ${root} is not settled yet: ${messageOf(error)}`))
    if (!isSettled) this.settleSoon(root)
  }

  private settleSoon(root: string): void {
    clearTimeout(this.retries.get(root))
    this.retries.set(
      root,
      setTimeout(() => this.retries.delete(root) && void this.settle(root), SETTLE_AGAIN_MS).unref(),
    )
  }

  private turnOf(task: Task, signal: AbortSignal): Turn {
    return { task, signal, git: withOptions(gitOf(this.context.git, task), { signal }) }
  }

  private async prepare(root: string): Promise<void> {
    const { journal, log } = this.context
    await journal.settle(root)
    await refreshPins(this.context, root).catch((error: unknown) =>
      log(`Could not refresh what ${root} ignores: ${messageOf(error)}`),
    )
  }

  private async showing<Value>(
    tasks: Task[],
    operation: Task['operation'],
    work: () => Promise<Value>,
  ): Promise<Value> {
    const { store, journal, log } = this.context
    const clearUp = async (): Promise<void> => {
      for (const { id } of tasks)
        await journal
          .clear(id)
          .catch((error: unknown) => log(`Some files will be cleared at the next start: ${messageOf(error)}`))
    }
    try {
      for (const { id } of tasks) {
        store.tasks.update(id, { operation })
        await this.haltWork(id, 'files')
        // An earlier operation may have failed to clear up, and its note is about to be replaced.
        await journal.spareIfUsed(id)
        await journal.clear(id)
      }
      return await work().finally(clearUp)
    } finally {
      for (const { id } of tasks) if (store.tasks.find(id)) store.tasks.observe(id, { operation: undefined })
    }
  }
}
