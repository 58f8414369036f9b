import { Emitter } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { asList } from '@shared/text'
import { sessionEnds } from '../sessions/await-state'
import type { TaskContext } from '../tasks/context'
import type { Checkpoints } from '../tasks/review/checkpoints'
import { bringFiles, isCopyWarning } from '../tasks/setup/bring-files'
import type { ProjectConfigs } from '../tasks/setup/project-config'
import { shellScript } from '../tasks/setup/shell-script'
import { isSettingUp } from '../tasks/setup/task-environment'
import { trustCode } from '../tasks/unread'
import type { Scheduler } from './scheduler'
import { setupSteps } from './steps/setup'
import type { Setup, SetupEnd, SetupEvent } from './steps/setup'
import type { Runner } from './workflow'

/** Gets a new worktree ready: copies files, then runs the project's set-up in a terminal of its own. */
export class TaskSetup {
  private readonly runner: Runner<Setup, SetupEnd>
  /** With the task's id. */
  private readonly commandsStarted = new Emitter<string>()

  constructor(
    private readonly context: TaskContext,
    private readonly configs: ProjectConfigs,
    private readonly scheduler: Scheduler,
    private readonly checkpoints: Checkpoints,
  ) {
    this.runner = scheduler.define(setupSteps, {
      facts: () => undefined,
      perform: async (state, { taskId = '' }, signal) => {
        if (state.phase === 'installing') return this.install(taskId, state, signal)
        await (state.phase === 'copying' ? this.copy(taskId, state, signal) : this.run(taskId, state, signal))
        const isLast = state.phase === 'running' || state.commands.length === 0
        if (isLast && context.store.tasks.get(taskId).finish) await this.noteResult(taskId)
        return { type: 'done' }
      },
      finished: (end, { taskId = '' }) => this.report(taskId, end),
    })
    for (const { id: taskId } of context.store.tasks.all().filter(isSettingUp))
      if (!scheduler.find('setup', { taskId }))
        this.report(taskId, { problem: 'It was cut off when Muster ended.', isCutOff: true })
  }

  /** Resolves once the files are copied and the commands have started. A failure is reported on the task. */
  async start(id: string, signal?: AbortSignal): Promise<Task> {
    const { store } = this.context
    const task = store.tasks.get(id)
    if (isSettingUp(task)) throw new MusterError('busy', `The set-up of "${task.title}" is already running.`)
    if (!task.worktree || task.lifecycle.state !== 'active')
      throw new MusterError('conflict', `"${task.title}" has no worktree to set up.`)
    if (task.isUnread) return task

    const { config, isTrusted, problems } = this.configs.read(task.projectId)
    const [patterns, commands] = [asList(config.copy), asList(config.setup)]
    const warnings = [...new Set([...task.warnings, ...problems])]
    if (patterns.length + commands.length === 0 || !isTrusted) {
      const isEmpty = patterns.length + commands.length === 0
      store.tasks.update(id, { warnings, setup: isEmpty ? undefined : { state: 'untrusted' } })
      this.startHeldAgents(id)
      return store.tasks.get(id)
    }
    const { settled } = this.runner.add({ taskId: id }, { phase: 'copying', patterns, commands }, (write) =>
      store.tasks.update(id, { warnings, setup: { state: 'copying' } }, write),
    )
    await new Promise<void>((resolve) => {
      const finish = (): void => resolve(stopListening())
      const stopListening = this.commandsStarted.on((taskId) => taskId === id && finish())
      signal?.addEventListener('abort', finish)
      void settled.then(finish)
    })
    return store.tasks.get(id)
  }

  /** The user's own request, which also vouches for a fork's code. */
  startAsAsked(id: string): Promise<Task> {
    const { store } = this.context
    if (store.tasks.get(id).lifecycle.state === 'active') trustCode(store, id)
    return this.start(id)
  }

  /** Lets the task's agents start without it. */
  async skip(id: string): Promise<Task> {
    const { store } = this.context
    const underWay = this.scheduler.find('setup', { taskId: store.tasks.get(id).id })
    if (underWay) await this.scheduler.cancel(underWay.id)
    else this.report(id, undefined)
    return store.tasks.get(id)
  }

  private async copy(taskId: string, { patterns }: Setup, signal: AbortSignal): Promise<void> {
    const { store, sessions } = this.context
    for (const { id, role } of store.sessions.of(taskId)) if (role === 'setup') await sessions.remove(id)
    const fresh = await bringFiles(this.context, store.tasks.get(taskId), patterns, { signal })
    signal.throwIfAborted()
    const others = store.tasks.get(taskId).warnings.filter((text) => !isCopyWarning(text))
    store.tasks.observe(taskId, { warnings: [...others, ...fresh] })
  }

  private async install(taskId: string, { commands }: Setup, signal: AbortSignal): Promise<SetupEvent> {
    const { store, environments, installs } = this.context
    const { path: cwd, isSandboxed } = store.tasks.observe(taskId, { setup: { state: 'running' } })
    this.commandsStarted.emit(taskId)
    // The shared copy is made by an install that runs as the user.
    if (isSandboxed) return { type: 'done', isInstalled: false }
    const [command = ''] = commands
    const env = await environments.forCommand({ cwd, taskId }, { signal })
    const isInstalled = await installs.provide(command, { cwd, env, owner: taskId, signal })
    if (isInstalled) store.timeline.add(taskId, 'setup', `Its packages are a copy of what "${command}" gave.`)
    return { type: 'done', isInstalled }
  }

  private async run(taskId: string, { commands }: Setup, signal: AbortSignal): Promise<void> {
    const { store, sessions } = this.context
    const { id } = await sessions.create(
      { provider: 'custom', taskId, command: shellScript(commands, process.platform) },
      { job: { role: 'setup', name: 'Set-up', detail: commands.join(' && ') } },
    )
    store.tasks.observe(taskId, { setup: { state: 'running', sessionId: id } })
    this.commandsStarted.emit(taskId)
    const ended = await sessionEnds(store, id, signal)
    if (signal.aborted && store.sessions.find(id)) await sessions.stop(id)
    signal.throwIfAborted()
    if (ended?.exit?.code !== 0) throw new Error(`${ended?.detail ?? 'It was stopped'}.`)
  }

  /** A finish has to tell what the set-up made from what an agent did, which may report no turn. */
  private async noteResult(taskId: string): Promise<void> {
    const { tasks } = this.context.store
    if (this.checkpoints.list(taskId).length > 0) return
    const taken = await this.checkpoints.take(taskId, () => ({ kind: 'before-turn' })).catch(() => undefined)
    if (taken) tasks.observe(taskId, { setUpTree: taken.tree })
  }

  /** Without an end, it was skipped. */
  private report(taskId: string, end: SetupEnd | undefined): void {
    const { store } = this.context
    const task = store.tasks.find(taskId)
    if (!task) return
    const state = !end ? 'skipped' : end.problem ? 'failed' : 'done'
    store.tasks.observe(taskId, { setup: { state, sessionId: task.setup?.sessionId, ...end } })
    const text = {
      skipped: 'The set-up was skipped.',
      done: 'The set-up finished.',
      failed: `The set-up did not finish. ${end?.problem}`,
    }
    store.timeline.add(taskId, state === 'failed' ? 'failed' : 'setup', text[state])
    if (state !== 'failed') this.startHeldAgents(taskId)
  }

  /** One that still runs leaves its gate by itself. These were waiting there when Muster ended. */
  private startHeldAgents(taskId: string): void {
    const { store, sessions, log } = this.context
    for (const { id, state, wish, expectsTurn } of store.sessions.of(taskId))
      if (state === 'exited' && wish === 'running' && expectsTurn)
        sessions
          .ensureRunning(id)
          .catch((error: unknown) => log(`An agent did not start after its set-up: ${messageOf(error)}`))
  }
}
