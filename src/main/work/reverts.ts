import { isDeepStrictEqual } from 'node:util'
import { isReverted } from '@shared/agents'
import type { Lifetime } from '@shared/emitter'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import { commitTree } from '../git/commit-tree'
import { treeOf } from '../git/trees'
import type { TaskContext } from '../tasks/context'
import { KeyedQueue } from '../tasks/keyed-queue'
import { receiptsOf, startOf } from '../tasks/landing/receipt'
import type { TaskCreation } from '../tasks/lifecycle/creation'
import { baseHolds } from '../tasks/upstream/base'
import type { Finishes } from './finishing/finishes'
import type { Starts } from './starts'

interface Parts {
  creation: TaskCreation
  starts: Starts
  finishes: Finishes
}

/** A revert is a task with the opposite changes. So it passes the same check and hooks, and a conflict has somewhere to be resolved. */
export class Reverts {
  private readonly queue = new KeyedQueue()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  start(lifetime: Lifetime): void {
    const { store } = this.context
    for (const { id, revertOf } of store.tasks.all()) if (revertOf) this.tellOriginal(id)
    lifetime.own(
      store.log.appended.on((change) => {
        if (change.type === 'task.updated' && change.task.revertOf)
          queueMicrotask(() => this.tellOriginal(change.taskId))
      }),
    )
  }

  /** Why a landing of the task cannot be taken back, if it cannot. */
  obstacleTo(task: Task, commit: string): string | undefined {
    if (task.reverted?.commit === commit) return `"${task.title}" has already been reverted.`
    const other = this.context.store.tasks
      .of(task.projectId)
      .find((one) => one.revertOf?.commit === commit && !one.archived && !isReverted(one))
    return other && `"${other.title}" is already there to revert it. ${other.reason}`
  }

  /** One at a time, so that a double click makes one. */
  revert(id: string): Promise<Task> {
    return this.queue.run(id, () => this.begin(id))
  }

  private async begin(id: string): Promise<Task> {
    const { store, git } = this.context
    const { creation, starts, finishes } = this.parts
    const task = store.tasks.get(id)
    const { path, id: projectId } = store.projects.get(task.projectId)
    const receipt = receiptsOf(store, id).at(-1)
    if (!receipt)
      throw new MusterError('conflict', `Muster has not landed "${task.title}", so it has nothing to revert.`)
    const { base, commit } = receipt
    const obstacle = this.obstacleTo(task, commit)
    if (obstacle) throw new MusterError('conflict', obstacle)
    if (!(await baseHolds(git, path, { base }, commit)))
      throw new MusterError(
        'conflict',
        `${base} no longer has the commit ${commit.slice(0, 7)}. If it was rebased, revert the new one with git.`,
      )

    const title = task.revertOf
      ? task.title.replace(/^Re(vert|apply)/, (word) => (word === 'Revert' ? 'Reapply' : 'Revert'))
      : `Revert "${task.title}"`
    const tree = await treeOf(git, path, await startOf(git, path, receipt))
    const prepared = { commit: await commitTree(git, path, tree, title, [commit]), fork: commit }
    const revertOf = { taskId: id, commit, tree: task.landedTree }
    const made = await creation.reserve({ projectId, title, base, prepared }, ({ id: taskId }, write) =>
      starts.prepare(taskId, (storeStart) =>
        finishes.landWhenReady(taskId, (storeFinish) =>
          write({ revertOf }, () => (storeStart(), storeFinish())),
        ),
      ),
    )
    store.timeline.add(id, 'landing', `"${made.title}" is to take its landing back.`)
    return made
  }

  private tellOriginal(id: string): void {
    const { tasks, timeline } = this.context.store
    const revert = tasks.find(id)
    const original = tasks.find(revert?.revertOf?.taskId ?? '')
    if (!revert?.revertOf || !original) return
    const reverted = { ...revert.revertOf, taskId: id }
    if (revert.stage === 'landed' && !isDeepStrictEqual(original.reverted, reverted)) {
      if ((tasks.find(original.reverted?.taskId ?? '')?.createdAt ?? 0) > revert.createdAt) return
      tasks.observe(original.id, { reverted })
      timeline.add(original.id, 'landing', `Its landing was reverted as ${revert.landedAs?.slice(0, 7)}.`)
    } else if (isReverted(revert) && original.reverted?.taskId === id) {
      tasks.observe(original.id, { reverted: undefined })
      timeline.add(original.id, 'landing', `Its changes are back in ${revert.base}.`)
    }
  }
}
