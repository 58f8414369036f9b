import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { asList } from '@shared/text'
import type { TaskContext } from '../tasks/context'
import { copyFiles } from '../tasks/setup/copy-files'
import type { ProjectConfigs } from '../tasks/setup/project-config'
import { shellScript } from '../tasks/setup/shell-script'

type Setup = NonNullable<Task['setup']>

export const isSettingUp = ({ setup }: Task): boolean =>
  setup?.state === 'copying' || setup?.state === 'running'

/** Gets a new worktree ready: copies files, then runs the project's set-up in a terminal of its own. */
export class TaskSetup {
  constructor(
    private readonly context: TaskContext,
    private readonly configs: ProjectConfigs,
  ) {
    const { store } = context
    for (const { id, setup } of store.tasks.all().filter(isSettingUp)) {
      this.report(id, { ...setup, state: 'failed', problem: 'It was cut off when Muster ended.' })
    }
    store.log.appended.on((change) => {
      if (change.type !== 'session.updated' || change.session.role !== 'setup') return
      // A retry ends the earlier attempt's session, whose last words say nothing of this one.
      if (store.tasks.find(change.session.taskId ?? '')?.setup?.sessionId !== change.sessionId) return
      // Later, so that subscribers hear of the session before they hear of its task.
      queueMicrotask(() => this.follow(change.sessionId))
    })
  }

  /** Resolves once the files are copied and the commands have started. A failure is reported on the task. */
  async start(id: string): Promise<Task> {
    const { store, sessions } = this.context
    const task = store.tasks.get(id)
    if (isSettingUp(task)) throw new MusterError('busy', `The set-up of "${task.title}" is already running.`)
    if (!task.worktree || task.archived || task.missing)
      throw new MusterError('conflict', `"${task.title}" has no worktree to set up.`)

    const { config, isTrusted, problems } = this.configs.read(task.projectId)
    const [patterns, commands] = [asList(config.copy), asList(config.setup)]
    store.tasks.update(id, { warnings: [...new Set([...task.warnings, ...problems])] })
    if (patterns.length + commands.length === 0) return store.tasks.update(id, { setup: undefined })
    if (!isTrusted) return this.report(id, { state: 'untrusted' })

    this.report(id, { state: 'copying' })
    try {
      if (task.setup?.sessionId && store.sessions.find(task.setup.sessionId))
        await sessions.remove(task.setup.sessionId)
      await copyFiles(store.projects.get(task.projectId).path, task.path, patterns)
      if (commands.length === 0) return this.report(id, { state: 'done' })
      const command = shellScript(commands, process.platform)
      const session = await sessions.create(
        { provider: 'custom', taskId: id, command },
        { job: { role: 'setup', name: 'Set-up', detail: commands.join(' && ') } },
      )
      this.follow(session.id)
      return store.tasks.get(id)
    } catch (error) {
      return this.report(id, { state: 'failed', problem: messageOf(error) })
    }
  }

  /** Lets the task's agents start without it. */
  async skip(id: string): Promise<Task> {
    const { store, sessions } = this.context
    const sessionId = store.tasks.get(id).setup?.sessionId
    if (sessionId && store.sessions.find(sessionId)) await sessions.stop(sessionId)
    return this.report(id, { state: 'skipped', sessionId })
  }

  private follow(sessionId: string): void {
    const { sessions, tasks } = this.context.store
    const { state, exit, taskId = '', detail } = sessions.find(sessionId) ?? {}
    const task = tasks.find(taskId)
    if (!task || !isSettingUp(task)) return
    if (state !== 'exited') this.report(taskId, { state: 'running', sessionId })
    else if (exit?.code === 0) this.report(taskId, { state: 'done', sessionId })
    else this.report(taskId, { state: 'failed', sessionId, problem: `${detail ?? 'It was stopped'}.` })
  }

  private report(id: string, setup: Setup): Task {
    return this.context.store.tasks.observe(id, { setup })
  }
}
