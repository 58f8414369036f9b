import { randomUUID } from 'node:crypto'
import { existsSync, realpathSync } from 'node:fs'
import { basename, isAbsolute } from 'node:path'
import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import type { Project } from '@shared/model'
import { listBranches } from '../../git/branches'
import { findRepository } from '../../git/rev-parse'
import { listWorktrees } from '../../git/worktree'
import { isFolder } from '../../store/files'
import { expandHome } from '../../store/home'
import { requireFolder } from '../context'
import type { TaskContext } from '../context'
import { stopSessions } from './stop-sessions'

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

export class Projects {
  constructor(private readonly context: TaskContext) {}

  /** Adding a folder again returns the project that it already is. */
  async add(written: string): Promise<Project> {
    const { store, git } = this.context
    const path = realFolder(written)
    const repository = await findRepository(git, path)
    const defaultBranch = repository && (await listBranches(git, path)).defaultBranch
    const known = [...store.projects.hidden(), ...store.projects.all()].findLast(
      (project) => project.path === path,
    )
    const own = known ?? { id: randomUUID(), name: basename(path) || path, path, createdAt: Date.now() }
    const project = store.projects.put({
      ...own,
      isGit: Boolean(repository),
      defaultBranch,
      missing: undefined,
    })

    await this.bringTasksBack()
    return project
  }

  /** At a start, git says anew where each project's folders are. One that it cannot read says so when it is used. */
  async locateAll(): Promise<void> {
    const { store, git } = this.context
    const present = store.projects.all().filter(({ isGit, path }) => isGit && isFolder(path))
    await Promise.allSettled(present.map(({ path }) => findRepository(git, path)))
  }

  /** A removal or an addition that was cut off leaves the project with all its tasks. */
  async bringTasksBack(): Promise<void> {
    const { store, ports } = this.context
    for (const task of store.tasks.hidden().filter(({ projectId }) => store.projects.find(projectId))) {
      const idle = { ...task, operation: undefined }
      if (task.archived || task.when) store.tasks.put(idle)
      else await ports.assign((range) => store.tasks.put({ ...idle, ports: range }))
    }
  }

  /** Stops its sessions and forgets it. Its folder, worktrees, branches, archives and checkpoints all stay. */
  async remove(id: string): Promise<void> {
    const { store, sessions, operations } = this.context
    await operations.runOnAll(
      store.tasks.of(store.projects.get(id).id),
      { shown: 'deleting' },
      async (tasks) => {
        await Promise.all(tasks.map((task) => stopSessions(this.context, task)))
        await Promise.all(tasks.map((task) => sessions.removeAll(task.id)))
        // One may have been made meanwhile.
        await Promise.all(store.tasks.of(id).map((task) => operations.haltWork(task.id, 'all')))
        try {
          for (const task of store.tasks.of(id)) store.tasks.hide(task.id)
          store.projects.hide(id)
        } catch (error) {
          const stopListening = store.log.recovered.on(() => {
            stopListening()
            this.bringTasksBack().catch(() => undefined)
          })
          throw error
        }
      },
    )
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
