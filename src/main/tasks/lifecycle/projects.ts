import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { basename, isAbsolute } from 'node:path'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Project, Task } from '@shared/model'
import { listBranches } from '../../git/branches'
import { findRepository } from '../../git/rev-parse'
import { listWorktrees } from '../../git/worktree'
import { isFolder } from '../../store/files'
import { expandHome } from '../../store/home'
import type { Shelf } from '../../store/shelf'
import { requireFolder } from '../context'
import type { TaskContext } from '../context'
import { stopSessions } from '../files/operations'

const MOST_BRANCHES = 5000

/** The real path of a folder that a user named. */
export function realFolder(written: string): string {
  const path = expandHome(written)
  if (!isAbsolute(path)) throw new MusterError('invalid', `Give the folder's full path, not "${written}".`)
  if (isFolder(path)) return realpathSync.native(path)
  throw existsSync(path)
    ? new MusterError('invalid', `${path} is a file. Choose a folder.`)
    : new MusterError('not_found', `The folder ${path} does not exist.`)
}

/** What is remembered of a removed project, so that adding its folder again brings its tasks back. */
interface Removed {
  project: Project
  tasks: Task[]
}

/** One that was under way has been cancelled. */
const endOf = (landing: Task['landing']): Task['landing'] =>
  landing?.state === 'landed' || landing?.state === 'failed' ? landing : undefined

export class Projects {
  private readonly removed: Shelf<Removed>

  constructor(private readonly context: TaskContext) {
    this.removed = context.store.shelf('removed-projects')
  }

  /** Adding a folder again returns the project that it already is. */
  async add(written: string): Promise<Project> {
    const { store, git } = this.context
    const path = realFolder(written)
    const repository = await findRepository(git, path)
    const defaultBranch = repository && (await listBranches(git, path)).defaultBranch
    const removed = this.removed.get(path)
    const known = store.projects.all().find((project) => project.path === path) ?? removed?.project
    const own = known ?? { id: randomUUID(), name: basename(path) || path, path, createdAt: Date.now() }
    const project = store.projects.put({
      ...own,
      isGit: Boolean(repository),
      defaultBranch,
      missing: undefined,
    })

    await this.bringTasksBack(path)
    return project
  }

  /** A removal or an addition that was cut off leaves the project with all its tasks. */
  async recover(): Promise<void> {
    for (const { project } of this.removed.all())
      if (this.context.store.projects.find(project.id)) await this.bringTasksBack(project.path)
  }

  /** Stops its sessions and forgets it. Its folder, worktrees, branches, archives and checkpoints all stay. */
  async remove(id: string): Promise<void> {
    const { store, sessions, operations } = this.context
    const { path } = store.projects.get(id)
    const ownTasks = (): Task[] => store.tasks.all().filter(({ projectId }) => projectId === id)
    await this.bringTasksBack(path)
    await operations.runOnAll(ownTasks(), { shown: 'deleting' }, async (tasks) => {
      await Promise.all(tasks.map((task) => stopSessions(this.context, task)))
      await Promise.all(tasks.map((task) => sessions.removeAll(task.id)))
      const kept = ownTasks().map((task) => ({ ...task, operation: undefined, landing: endOf(task.landing) }))
      this.removed.set(path, { project: store.projects.get(id), tasks: kept })
      try {
        for (const task of kept) store.tasks.remove(task.id)
        store.projects.remove(id)
      } catch (error) {
        const stopListening = store.log.recovered.on(() => {
          stopListening()
          this.recover().catch(() => undefined)
        })
        throw error
      }
    })
  }

  private async bringTasksBack(path: string): Promise<void> {
    const { store, ports } = this.context
    const removed = this.removed.get(path)
    if (!removed) return
    for (const task of removed.tasks.filter(({ id }) => !store.tasks.find(id))) {
      if (task.archived) store.tasks.put(task)
      else await ports.assign((range) => store.tasks.put({ ...task, ports: range }))
    }
    this.removed.delete(path)
  }

  /** Also notices a folder that has become a repository, or a new default branch. */
  async branches(id: string): Promise<Result<'projects.branches'>> {
    const { store, git } = this.context
    const project = store.projects.get(id)
    const { path } = project
    requireFolder(project)
    const found = (await findRepository(git, path)) && (await listBranches(git, path))
    store.projects.update(id, { isGit: Boolean(found), defaultBranch: found?.defaultBranch })
    if (!found) return { branches: [], worktrees: [] }

    const taken = new Set([path, ...store.tasks.all().map(({ worktree, archived }) => !archived && worktree)])
    const worktrees = (await listWorktrees(git, path)).slice(1).filter((listed) => !taken.has(listed.path))
    return {
      branches: [...found.local, ...found.remote].slice(0, MOST_BRANCHES),
      defaultBranch: found.defaultBranch,
      worktrees,
    }
  }
}
