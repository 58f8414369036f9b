import { join, relative } from 'node:path'
import type { EnvironmentChanges } from '../../../processes/environment'
import type { Processes } from '../../../processes/processes'
import type { Store } from '../../../store/store'
import { environmentOfTask } from '../task-environment'
import { isEnvironmentProblem, loadFolderEnvironment, mayHaveEnvironment } from './folder-environment'
import type { Place } from './folder-environment'

interface Where {
  cwd: string
  taskId?: string
}

interface Options {
  /** The root of a worktree that stands in for the task's own. */
  root?: string
  signal?: AbortSignal
}

/** Gives agents and a project's commands the environment of their folder, and tells the user where it cannot. */
export class Environments {
  /** What was last said of each task or folder, so that a dismissed warning does not return with every turn. */
  private readonly said = new Map<string, string>()

  constructor(
    private readonly store: Store,
    private readonly processes: Processes,
  ) {}

  /** Nothing where there is nothing to load, so that such a launch waits for nothing. */
  loaderFor(where: Where): ((signal?: AbortSignal) => Promise<EnvironmentChanges>) | undefined {
    return mayHaveEnvironment(this.placeOf(where)) ? (signal) => this.load(where, { signal }) : undefined
  }

  /** All that a command gets beyond the user's environment. */
  async forCommand(where: Where, options: Options = {}): Promise<EnvironmentChanges> {
    return { ...(await this.load(where, options)), ...this.placeOf(where, options).env }
  }

  private placeOf({ cwd, taskId }: Where, { root, signal }: Options = {}): Place {
    if (!taskId) return { source: cwd, checkout: cwd, root: cwd, env: {}, signal }
    const { path, worktree = path, isSandboxed } = this.store.tasks.get(taskId)
    const { project, env } = environmentOfTask(this.store, taskId)
    const checkout = root ? join(root, relative(worktree, path)) : path
    return {
      source: project.path,
      checkout,
      root: root ?? worktree,
      env: { ...env, MUSTER_TASK_PATH: checkout },
      owner: taskId,
      isSandboxed,
      signal,
    }
  }

  private async load(where: Where, options?: Options): Promise<EnvironmentChanges> {
    // It would put a stranger's files on the PATH, beside the user's secrets.
    if (where.taskId && this.store.tasks.get(where.taskId).isUnread) return {}
    const { changes, problems } = await loadFolderEnvironment(this.processes, this.placeOf(where, options))
    this.tell(where, problems)
    return changes
  }

  private tell({ cwd, taskId }: Where, problems: string[]): void {
    const { tasks, notices } = this.store
    const key = taskId ?? cwd
    if (problems.length > 0 && this.said.get(key) === problems.join()) return
    if (problems.length > 0) this.said.set(key, problems.join())
    else this.said.delete(key)

    if (!taskId) {
      for (const problem of problems)
        if (!notices.all().some(({ text }) => text === problem)) notices.add(problem)
      return
    }
    const warnings = tasks.find(taskId)?.warnings
    if (warnings && (problems.length > 0 || warnings.some(isEnvironmentProblem)))
      tasks.observe(taskId, {
        warnings: [...warnings.filter((text) => !isEnvironmentProblem(text)), ...problems],
      })
  }
}
