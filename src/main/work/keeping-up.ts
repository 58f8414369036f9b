import { mayBeAtWork, needOf } from '@shared/agents'
import type { Result } from '@shared/contract'
import type { Lifetime } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import { isMidMerge } from '../git/worktree'
import { agentsOf, checkoutOf, refuseIfAtWork } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import type { Looks } from '../tasks/review/looks'
import { readBase } from '../tasks/upstream/base'
import type { BaseChanges } from '../tasks/upstream/base-changes'
import { lostOwnerOf } from '../tasks/upstream/stack'
import { UpdateConflict, updateCommands } from '../tasks/upstream/update-plan'
import type { Updates } from '../tasks/upstream/updates'
import { filesOf } from '../tasks/watching/progress'
import { retryDelay } from '../tasks/watching/retry-delay'
import type { TaskWatcher } from '../tasks/watching/task-watcher'
import { askToUpdate } from './asking'
import type { Scheduler } from './scheduler'
import { promptTask } from './task-prompt'
import { isGoingOn } from './workflow'

interface Parts {
  scheduler: Scheduler
  watcher: TaskWatcher
  looks: Looks
  updates: Updates
  baseChanges: BaseChanges
}

/** How following a task last failed. */
interface Failure {
  /** Its files and its base then. With these it is not tried again. */
  state?: string
  reason: string
  count: number
}

/** A turn that was cut off goes on from the files that it knew. */
const isMidTurn = (session: Session): boolean => mayBeAtWork(session) || needOf(session) === 'cut-off'

/** Keeps tasks on their bases: when the user asks, and by itself for those that stand on another task. */
export class KeepingUp {
  private readonly following = new Set<string>()
  private readonly failures = new Map<string, Failure>()
  /** By task: the merge of its pull request that has been seen, and whether that has been fetched since. */
  private readonly merges = new Map<string, { commit: string; isCredited: boolean }>()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  start(lifetime: Lifetime): void {
    const { store, fetches } = this.context
    const { watcher } = this.parts
    // Format 2 did not say which task another stands on.
    for (const task of store.tasks.all()) {
      const owner = task.fork || task.onTaskId ? undefined : lostOwnerOf(store, task)
      if (owner) store.tasks.observe(task.id, { onTaskId: owner.id })
    }
    const settleAll = (projectId: string, absent: string[] = []): void => {
      for (const { id, base, onTaskId, archived } of store.tasks.of(projectId)) {
        const isAbsent = absent.includes(base ?? '')
        const parent = store.tasks.find(onTaskId ?? '')
        if (!archived && (isAbsent || (onTaskId && (!parent || parent.archived))))
          void this.settle(id, isAbsent)
      }
    }
    lifetime.own(
      () => (this.isClosed = true),
      fetches.fetched.on(({ projectId, absent }) => {
        for (const { id } of store.tasks.of(projectId)) void this.creditMerge(id)
        settleAll(projectId, absent)
      }),
      watcher.refsMoved.on(({ project }) => settleAll(project.id)),
      watcher.measured.on(({ task, hasFooting }) => {
        if (task.base && task.fork && !hasFooting) void this.findNewBase(task)
        else if (task.onTaskId) void this.settle(task.id)
        // Or it would be moved unasked when its base next gains a commit.
        if (hasFooting && task.followsOnce && task.behind === undefined && !task.isMeasuring)
          store.tasks.observe(task.id, { followsOnce: undefined })
        for (const other of store.tasks.of(task.projectId)) {
          const isOnBranch = other.base === task.branch
          const isUnsettled =
            other.onTaskId === task.id
              ? task.isInBase || !isOnBranch
              : isOnBranch && lostOwnerOf(store, other)?.id === task.id
          if (isUnsettled) void this.settle(other.id)
        }
      }),
      store.log.appended.on((change) => {
        if (change.type === 'task.updated') {
          this.noteMerge(change.task)
          void this.follow(change.taskId)
        }
        if (change.type !== 'task.removed') return
        this.failures.delete(change.taskId)
        this.merges.delete(change.taskId)
        settleAll(change.projectId)
      }),
    )
  }

  /** Fetches, and sees to it that the task has the base that it should. */
  async refresh(id: string, signal?: AbortSignal): Promise<void> {
    const { store, fetches } = this.context
    await fetches.refresh(store.tasks.get(id).projectId)
    await this.creditMerge(id)
    const { onTaskId } = store.tasks.get(id)
    if (onTaskId) await this.parts.watcher.measureNow(onTaskId, signal)
    await this.settle(id)
  }

  async updateFromBase(id: string): Promise<Result<'tasks.updateFromBase'>> {
    const { store, git } = this.context
    const { updates, watcher, scheduler } = this.parts
    refuseIfAtWork(store, checkoutOf(store, id).task)
    await this.refresh(id)
    const { task, root } = checkoutOf(store, id)
    if (scheduler.of(id).some((one) => isGoingOn(one) && !one.isParked))
      throw new MusterError('busy', `"${task.title}" cannot be updated just now. ${task.reason}`)
    try {
      const undo = await updates.update(id)
      await watcher.measureNow(id)
      return { task: store.tasks.get(id), undo }
    } catch (error) {
      if (!(error instanceof UpdateConflict)) throw error
      const commands = await updateCommands(git, root, task)
      if (agentsOf(store, id).length === 0)
        throw new MusterError(
          'conflict',
          `${error.message} Nothing was changed. Start an agent in the task, or commit its work and run: ${commands.join(' && ')}`,
        )
      const sent = await promptTask(this.context, id, askToUpdate(task.base, error.paths, commands))
      store.timeline.add(id, 'base', `${error.message} Sent to the agent.`)
      return { task: store.tasks.get(id), conflict: { paths: error.paths, ...sent } }
    }
  }

  private noteMerge({ id, projectId, base, pull, archived }: Task): void {
    const commit = pull?.mergeCommit
    if (!commit || archived || this.merges.get(id)?.commit === commit) return
    this.merges.set(id, { commit, isCredited: false })
    void this.creditMerge(id).then(async () => {
      if (!this.merges.get(id)?.isCredited) await this.context.fetches.refresh(projectId, base ?? undefined)
    })
  }

  private async creditMerge(id: string): Promise<void> {
    const [merge, task] = [this.merges.get(id), this.context.store.tasks.find(id)]
    if (!task || !merge || merge.isCredited) return
    if (await this.parts.baseChanges.creditPull(task).catch(() => false)) merge.isCredited = true
  }

  /** Whether the old base was merged may be known only to the remote. */
  private async findNewBase({ id, projectId }: Task): Promise<void> {
    await this.context.fetches.refresh(projectId)
    await this.settle(id)
  }

  private async settle(id: string, isAbsent?: boolean): Promise<void> {
    const { store, log } = this.context
    if (this.isClosed || !store.tasks.find(id)) return
    await this.parts.baseChanges.settle(id, isAbsent).catch((error: unknown) => {
      if (!this.isClosed) log(`Could not look at a task's base: ${messageOf(error)}`)
    })
  }

  private isDue(task: Task | undefined): task is Task {
    if (!task || this.isClosed || (!task.onTaskId && !task.followsOnce)) return false
    const { id, behind, isInBase, lifecycle, operation, isMeasuring, worktree } = task
    if (behind === undefined || isInBase || lifecycle.state !== 'active' || operation || isMeasuring)
      return false
    return (
      !this.context.store.sessions.of(id).some(isMidTurn) &&
      this.parts.scheduler.of(id).length === 0 &&
      !isMidMerge(worktree ?? '')
    )
  }

  private async follow(id: string): Promise<void> {
    const { store } = this.context
    if (this.following.has(id)) return
    this.following.add(id)
    try {
      // Out of the write that has told of it.
      await Promise.resolve()
      for (let last: Task | undefined, task; this.isDue((task = store.tasks.find(id))); last = task) {
        if (task.revision === last?.revision) break
        await this.tryToFollow(task)
      }
    } catch (error) {
      if (!this.isClosed) this.context.log(`A task could not follow its base: ${messageOf(error)}`)
    } finally {
      this.following.delete(id)
    }
  }

  private async tryToFollow(task: Task): Promise<void> {
    const { store, git } = this.context
    const { updates, watcher, looks } = this.parts
    const { id, path } = task
    const tips = (await readBase(git, path, task))?.tips.map(({ commit }) => commit) ?? []
    if (tips.length === 0 || tips.includes(task.heldAt ?? '')) return
    const state = [filesOf(await looks.snapshot(id)), ...tips].join(' ')
    if (this.failures.get(id)?.state === state) return
    try {
      if (await updates.update(id, (present) => this.isDue(present))) await watcher.measureNow(id)
      this.failures.delete(id)
    } catch (error) {
      if (!this.isDue(store.tasks.find(id))) return
      const last = this.failures.get(id)
      const failure = { state, reason: messageOf(error), count: (last?.count ?? 0) + 1 }
      this.failures.set(id, failure)
      if (!(error instanceof UpdateConflict)) this.retryLater(id, failure)
      if (last?.reason !== failure.reason)
        store.timeline.add(id, 'base', `It could not follow ${task.base}. ${failure.reason}`)
    }
  }

  /** A lock, a full disk or an ignored file that is in the way goes without any change of the task's files. */
  private retryLater(id: string, failure: Failure): void {
    setTimeout(() => {
      failure.state = undefined
      if (this.failures.get(id) === failure) void this.follow(id)
    }, retryDelay(failure.count)).unref()
  }
}
