import { z } from 'zod'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../context'
import { KeyedQueue } from '../keyed-queue'
import { findRemotes, jsonFlag } from './gh'
import type { Gh } from './gh'
import { ghPullSchema, isOpen, pullOf } from './pulls'
import type { GhPull } from './pulls'

const FIRST_WAIT_MS = Number(process.env.MUSTER_GITHUB_POLL_MS) || 30_000
/** As multiples of the first wait. Running checks are worth asking about more often. */
const LONGEST = { pending: 4, quiet: 20, failing: 60 }

export function nextWait(last: number, outcome: 'changed' | keyof typeof LONGEST): number {
  return outcome === 'changed' ? 1 : Math.min(LONGEST[outcome], last * 2)
}

/** Keeps tasks' pull requests current: one call for a whole project, less often while nothing changes, and none without an open one. */
export class PullWatch {
  private readonly waits = new Map<string, { factor: number; timer: NodeJS.Timeout }>()
  private readonly queue = new KeyedQueue()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly gh: Gh,
  ) {
    for (const { projectId, pull, archived } of context.store.tasks.all())
      if (isOpen(pull) && !archived) this.schedule(projectId, 1)
  }

  refresh(projectId: string): Promise<void> {
    return this.queue.run(projectId, async () => {
      const last = this.waits.get(projectId)?.factor ?? 1
      const pulls = (): Task['pull'][] => this.tasksOf(projectId).map(({ pull }) => pull)
      const before = JSON.stringify(pulls())
      try {
        await this.ask(projectId)
        const isPending = pulls().some((pull) => isOpen(pull) && pull?.checks === 'pending')
        this.schedule(
          projectId,
          nextWait(last, JSON.stringify(pulls()) !== before ? 'changed' : isPending ? 'pending' : 'quiet'),
        )
      } catch (error) {
        // What is shown is then marked as out of date.
        for (const { id, pull } of this.isClosed ? [] : this.tasksOf(projectId))
          if (pull && isOpen(pull))
            this.context.store.tasks.observe(id, { pull: { ...pull, problem: messageOf(error) } })
        this.schedule(projectId, nextWait(last, 'failing'))
        throw error
      }
    })
  }

  view(cwd: string, number: number): Promise<GhPull> {
    return this.gh.json(cwd, ['pr', 'view', String(number), ...jsonFlag(ghPullSchema)], ghPullSchema)
  }

  note(taskId: string, pull: GhPull): Task {
    const task = this.context.store.tasks.observe(taskId, { pull: pullOf(pull) })
    this.schedule(task.projectId, 1)
    return task
  }

  close(): void {
    this.isClosed = true
    for (const { timer } of this.waits.values()) clearTimeout(timer)
  }

  private tasksOf(projectId: string): Task[] {
    return this.context.store.tasks
      .all()
      .filter((task) => task.projectId === projectId && task.worktree && !task.archived)
  }

  private schedule(projectId: string, factor: number): void {
    clearTimeout(this.waits.get(projectId)?.timer)
    this.waits.delete(projectId)
    if (this.isClosed || !this.tasksOf(projectId).some(({ pull }) => isOpen(pull))) return
    this.waits.set(projectId, {
      factor,
      timer: setTimeout(
        () => void this.refresh(projectId).catch(() => undefined),
        factor * FIRST_WAIT_MS,
      ).unref(),
    })
  }

  private async ask(projectId: string): Promise<void> {
    const { store, git } = this.context
    const { path } = store.projects.get(projectId)
    const [remotes, open] = await Promise.all([
      findRemotes(git, path),
      this.gh.json(
        path,
        ['pr', 'list', '--state', 'open', '--limit', '100', ...jsonFlag(ghPullSchema)],
        z.array(ghPullSchema),
      ),
    ])
    // A stranger's fork can have a branch of the same name.
    const isOurs = (pull: GhPull): boolean =>
      !pull.isCrossRepository || pull.headRepositoryOwner.login === remotes?.push.owner
    for (const { id, branch, pull } of this.tasksOf(projectId)) {
      const listed = open.find((one) =>
        isOpen(pull) ? one.number === pull?.number : one.headRefName === branch && isOurs(one),
      )
      const found = listed ?? (pull && isOpen(pull) ? await this.view(path, pull.number) : undefined)
      if (found && !this.isClosed && store.tasks.find(id)) store.tasks.observe(id, { pull: pullOf(found) })
    }
  }
}
