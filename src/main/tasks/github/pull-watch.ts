import { Emitter } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../context'
import { KeyedQueue } from '../keyed-queue'
import { discoverPulls, pushedAmong } from './discovery'
import type { Gh, Place } from './gh'
import { newsOf } from './pull-news'
import { isOpen, markOf, noSuchPull, pullOf, subjectOf, viewPull, viewPulls } from './pulls'
import type { GhPull } from './pulls'
import type { Repositories } from './repositories'

export const FIRST_WAIT_MS = Number(process.env.MUSTER_GITHUB_POLL_MS) || 30_000
/** As multiples of the first wait. Running checks and a queued merge are worth asking about more often. */
const LONGEST = { pending: 4, quiet: 20, failing: 60 }

export function nextWait(last: number, outcome: 'changed' | keyof typeof LONGEST): number {
  return outcome === 'changed' ? 1 : Math.min(LONGEST[outcome], last * 2)
}

/** Keeps tasks' pull requests current, less often while nothing changes. It rests while none is open. */
export class PullWatch {
  /** After each look at a task's pull request. The mark is empty if it could not be read. */
  readonly seen = new Emitter<{ taskId: string; mark: string }>()
  private readonly waits = new Map<string, { factor: number; timer: NodeJS.Timeout }>()
  /** By project, so that a slow answer never replaces a later one. */
  private readonly queue = new KeyedQueue()
  /** Tasks whose agent may have opened a pull request itself. */
  private readonly toSearch = new Set<string>()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    private readonly gh: Gh,
    private readonly repositories: Repositories,
  ) {
    const { store, sessions } = context
    for (const { projectId, pull } of store.tasks.all()) if (isOpen(pull)) this.lookSoon(projectId)
    const archived = new Set(store.tasks.all().flatMap((task) => (task.archived ? task.id : [])))
    store.lifetime.own(
      store.log.appended.on((change) => {
        if (change.type !== 'task.updated') return
        const { task } = change
        if (task.archived) archived.add(task.id)
        else if (archived.delete(task.id) && isOpen(task.pull))
          queueMicrotask(() => this.lookSoon(task.projectId))
      }),
    )
    store.lifetime.own(
      sessions.runs.turnEnded.on(({ taskId = '' }) => {
        const task = store.tasks.find(taskId)
        if (!task?.worktree) return
        this.toSearch.add(taskId)
        this.lookSoon(task.projectId)
      }),
    )
  }

  /** Looks now, also for pull requests that were opened elsewhere: for one task's, or else for every task's. */
  refresh(projectId: string, taskId?: string): Promise<void> {
    const last = this.waits.get(projectId)?.factor ?? 1
    return this.look(projectId, last, async (tasks) => tasks.filter(({ id }) => id === (taskId ?? id)))
  }

  /** Reads one pull request again, which is the task's from then on. */
  update(taskId: string, place: Place, number: number): Promise<GhPull> {
    return this.queue.run(this.context.store.tasks.get(taskId).projectId, async () => {
      const pull = await viewPull(this.gh, place, number)
      this.note(taskId, pull)
      return pull
    })
  }

  /** After an action that has succeeded, and so must not fail now. */
  async catchUp(taskId: string): Promise<Task> {
    const { store } = this.context
    const task = store.tasks.get(taskId)
    if (!isOpen(task.pull)) return task
    this.lookSoon(task.projectId)
    const { place, pull } = subjectOf(store, taskId)
    await this.update(taskId, place, pull.number).catch((error: unknown) => this.markOutOfDate(taskId, error))
    return store.tasks.get(taskId)
  }

  note(taskId: string, pull: GhPull): Task {
    this.record(taskId, pull)
    const task = this.context.store.tasks.get(taskId)
    this.lookSoon(task.projectId)
    return task
  }

  close(): void {
    this.isClosed = true
    for (const { timer } of this.waits.values()) clearTimeout(timer)
  }

  private lookSoon(projectId: string): void {
    if (this.waits.get(projectId)?.factor !== 1) this.schedule(projectId, 1)
  }

  private record(taskId: string, found: GhPull): void {
    const { store } = this.context
    const task = !this.isClosed && store.tasks.find(taskId)
    if (!task) return
    const pull = pullOf(found)
    const news = newsOf(task.pull, pull)
    if (news) store.timeline.add(taskId, 'pull', news)
    store.tasks.observe(taskId, { pull })
    this.seen.emit({ taskId, mark: markOf(found) })
  }

  private markOutOfDate(taskId: string, error: unknown): void {
    const { tasks } = this.context.store
    const pull = !this.isClosed && tasks.find(taskId)?.pull
    if (!pull) return
    tasks.observe(taskId, { pull: { ...pull, problem: messageOf(error) } })
    this.seen.emit({ taskId, mark: '' })
  }

  private tasksOf(projectId: string): Task[] {
    return this.context.store.tasks
      .all()
      .filter((task) => task.projectId === projectId && task.worktree && !task.archived)
  }

  /** A `factor` of 0 lets it rest. */
  private schedule(projectId: string, factor: number): void {
    clearTimeout(this.waits.get(projectId)?.timer)
    this.waits.delete(projectId)
    if (this.isClosed || factor === 0 || this.tasksOf(projectId).length === 0) return
    const due = (): void => {
      this.waits.delete(projectId)
      // What could not be read says so itself.
      this.look(projectId, factor, (tasks) => this.pushedByAgents(projectId, tasks)).catch(() => undefined)
    }
    this.waits.set(projectId, { factor, timer: setTimeout(due, factor * FIRST_WAIT_MS).unref() })
  }

  private pushedByAgents(projectId: string, tasks: Task[]): Promise<Task[]> {
    const { git, store } = this.context
    const ended = tasks.filter(({ id }) => this.toSearch.delete(id))
    return pushedAmong(git, store.projects.get(projectId).path, ended)
  }

  /** `choose` picks the tasks to search for, from those that have no open pull request. */
  private look(projectId: string, last: number, choose: (tasks: Task[]) => Promise<Task[]>): Promise<void> {
    const pulls = (): Task['pull'][] => this.tasksOf(projectId).map(({ pull }) => pull)
    const goOn = (outcome: Parameters<typeof nextWait>[1]): void => {
      // A push or a turn's end meanwhile has asked for an earlier look, which stands.
      if (this.waits.get(projectId)?.factor === 1) return
      this.schedule(projectId, pulls().some(isOpen) ? nextWait(last, outcome) : 0)
    }
    return this.queue.run(projectId, async () => {
      const before = JSON.stringify(pulls())
      try {
        await this.follow(projectId)
        const without = this.tasksOf(projectId).filter(({ branch, pull }) => branch && !isOpen(pull))
        await this.discover(projectId, await choose(without))
        const isPending = pulls().some(
          (pull) => isOpen(pull) && (pull?.checks === 'pending' || pull?.merging),
        )
        goOn(JSON.stringify(pulls()) !== before ? 'changed' : isPending ? 'pending' : 'quiet')
      } catch (error) {
        goOn('failing')
        throw error
      }
    })
  }

  private async follow(projectId: string): Promise<void> {
    const subjects = this.tasksOf(projectId)
      .filter(({ pull }) => isOpen(pull))
      .map(({ id }) => subjectOf(this.context.store, id))
    const failures: unknown[] = []
    for (const group of Map.groupBy(subjects, ({ place }) => JSON.stringify(place)).values()) {
      const numbers = group.map(({ pull }) => pull.number)
      try {
        const found = group[0] ? await viewPulls(this.gh, group[0].place, numbers) : []
        for (const { task, pull, place } of group) {
          const now = found.find(({ number }) => number === pull.number)
          if (now) this.record(task.id, now)
          else this.markOutOfDate(task.id, noSuchPull(place, pull.number))
        }
      } catch (error) {
        for (const { task } of group) this.markOutOfDate(task.id, error)
        failures.push(error)
      }
    }
    if (failures.length > 0) throw failures[0]
  }

  private async discover(projectId: string, tasks: Task[]): Promise<void> {
    const network = tasks.length > 0 && (await this.repositories.find(projectId))
    if (!network) return
    const numbers = await discoverPulls(this.context.git, this.gh, network, tasks)
    const news = tasks.filter(
      ({ id, pull }) => numbers.has(id) && (pull?.state !== 'merged' || pull.number !== numbers.get(id)),
    )
    const found = await viewPulls(
      this.gh,
      network.base,
      news.flatMap(({ id }) => numbers.get(id) ?? []),
    )
    for (const { id } of news) {
      const pull = found.find(({ number }) => number === numbers.get(id))
      if (pull) this.record(id, pull)
    }
  }
}
