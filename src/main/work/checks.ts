import { z } from 'zod'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { CheckRun } from '@shared/review'
import { asList } from '@shared/text'
import { checkoutOf } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import { KeyedQueue } from '../tasks/keyed-queue'
import { runCommands } from '../tasks/landing/check'
import type { Looks } from '../tasks/review/looks'
import type { ProjectConfigs } from '../tasks/setup/project-config'
import { refuseIfUnread } from '../tasks/unread'
import type { Scheduler } from './scheduler'
import type { Runner, Steps } from './workflow'

const steps: Steps<null, { type: 'ran'; run: CheckRun }, CheckRun> = {
  kind: 'check',
  schema: z.null(),
  step: (state, event) =>
    event.type === 'ran'
      ? { result: event.run }
      : event.type === 'error'
        ? { result: { state: 'failed', output: event.reason } }
        : { state },
  plan: () => 'perform',
  describe: () => ({ text: 'Running its check.' }),
}

/** Runs a project's `check` in a task's own worktree. */
export class Checks {
  /** Keyed by project: checks of one project would fight over the machine, and could over a port. */
  private readonly queue = new KeyedQueue()
  private readonly runner: Runner<null, CheckRun>

  constructor(
    private readonly context: TaskContext,
    private readonly parts: { scheduler: Scheduler; configs: ProjectConfigs; looks: Looks },
  ) {
    this.runner = parts.scheduler.define(steps, {
      facts: () => undefined,
      perform: async (_, { taskId = '' }, signal) => ({ type: 'ran', run: await this.run(taskId, signal) }),
      finished: (run, { taskId = '' }) => this.report(taskId, run),
      paused: ({ taskId = '' }) => this.report(taskId, undefined),
    })
    for (const { id: taskId, checked } of context.store.tasks.all())
      if (checked?.state === 'running' && !parts.scheduler.find('check', { taskId }))
        this.report(taskId, undefined)
  }

  /** A newer run replaces one that has not finished. `ended` resolves when this one has. */
  async begin(taskId: string): Promise<{ ended: Promise<Task> }> {
    const { store } = this.context
    const { scheduler } = this.parts
    this.commandsOf(taskId)
    for (let earlier; (earlier = scheduler.find('check', { taskId }));) await scheduler.cancel(earlier.id)
    const { settled } = this.runner.add({ taskId }, null, (write) =>
      store.tasks.update(taskId, { checked: { state: 'running' } }, write),
    )
    return { ended: settled.then(() => store.tasks.get(taskId)) }
  }

  private commandsOf(taskId: string): string[] {
    const { task } = checkoutOf(this.context.store, taskId)
    const { config, isTrusted, path, problems } = this.parts.configs.read(task.projectId)
    const commands = asList(config.check)
    if (commands.length === 0)
      throw new MusterError('not_found', problems[0] ?? `${path} has no "check" command.`)
    if (!isTrusted) throw new MusterError('untrusted', `${path} has not been trusted in its present form.`)
    refuseIfUnread(task)
    return commands
  }

  private run(taskId: string, signal: AbortSignal): Promise<CheckRun> {
    const { store, environments } = this.context
    const { projectId, path: cwd } = store.tasks.observe(taskId, { checked: { state: 'running' } })
    const work = async (): Promise<CheckRun> => {
      const { tree } = await this.parts.looks.snapshot(taskId)
      const env = await environments.forCommand({ cwd, taskId }, { signal })
      const { passed, output } = await runCommands(this.context, this.commandsOf(taskId), {
        cwd,
        env,
        owner: taskId,
        signal,
      })
      signal.throwIfAborted()
      const isStale = (await this.parts.looks.snapshot(taskId)).tree !== tree
      return { state: passed ? 'passed' : 'failed', output, tree, isStale: isStale || undefined }
    }
    return this.queue.run(projectId, work, signal)
  }

  private report(taskId: string, checked: CheckRun | undefined): void {
    const { tasks, timeline } = this.context.store
    if (tasks.find(taskId)) tasks.observe(taskId, { checked })
    if (checked)
      timeline.add(taskId, checked.state === 'passed' ? 'check' : 'failed', `The check ${checked.state}.`)
  }
}
