import { isAtWork } from '@shared/agents'
import { opensPull } from '@shared/backlog'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import { agentsOf, checkoutOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import { isOutage } from '../../tasks/github/gh'
import type { GitHub } from '../../tasks/github/github'
import { FIRST_WAIT_MS } from '../../tasks/github/pull-watch'
import { isOpen } from '../../tasks/github/pulls'
import type { Checkpoints } from '../../tasks/review/checkpoints'
import { commitAll } from '../../tasks/review/commit'
import type { Looks } from '../../tasks/review/looks'
import type { TaskWatcher } from '../../tasks/watching/task-watcher'
import type { Checks } from '../checks'
import type { Landings } from '../landings'
import type { PullLoops } from '../pull-loop/pull-loops'
import type { Scheduler } from '../scheduler'
import type { FinishEvent, Finishing } from '../steps/finish'
import { unlessAborted } from '../unless-aborted'
import { hasChanged } from './has-changed'
import { takesNoFix } from './takes-no-fix'

const NAMED = 5

export interface LastStepParts {
  scheduler: Scheduler
  checkpoints: Checkpoints
  looks: Looks
  watcher: TaskWatcher
  github: GitHub
  checks: Checks
  landings: Landings
  /** Resolves once a budget has had its say on the turn. */
  counted: (taskId: string) => Promise<void>
}

/** Does what a task's `finish` says: begins its check or its landing, or opens its pull request. */
export class LastSteps {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: LastStepParts,
    private readonly loops: PullLoops,
  ) {}

  async take(taskId: string, state: Finishing, signal: AbortSignal): Promise<FinishEvent> {
    const { store, operations } = this.context
    const { watcher, landings } = this.parts
    await unlessAborted(landings.gaveWay(taskId), signal)
    await watcher.measureNow(taskId, signal)
    const isChanged = await unlessAborted(hasChanged(this.parts, store.tasks.get(taskId), state), signal)
    await unlessAborted(this.parts.counted(taskId), signal)
    // An archiving or a deletion may yet be refused.
    await unlessAborted(operations.shownEnded(taskId), signal)
    if (agentsOf(store, taskId).some(isAtWork)) return { type: 'overtaken' }
    const task = store.tasks.get(taskId)
    const finish = task.revertOf && !state.sessionId ? 'land' : task.finish
    if (!finish || (finish === 'land' && this.hasBegunLanding(task, state))) return { type: 'done' }
    if (isChanged && finish !== 'review' && task.unsaved)
      store.timeline.add(
        taskId,
        'backlog',
        `Your unsaved edits to ${someOf(task.unsaved, NAMED)} are left out.`,
      )
    if (!isChanged)
      store.timeline.add(taskId, 'backlog', 'Its turn changed nothing, so nothing follows from it.')
    else if (finish === 'review') await this.check(task)
    else if (finish === 'land') await this.land(task, signal)
    else return this.openPull(task, signal)
    return { type: 'done' }
  }

  /** Before a kill, or by the user. One that was too far on to give way has landed only the earlier work. */
  private hasBegunLanding({ id: taskId, landing, isInBase }: Task, { since }: Finishing): boolean {
    if (this.parts.scheduler.find('land', { taskId })) return true
    return landing !== undefined && landing.at >= since && (landing.state !== 'landed' || isInBase === true)
  }

  private async check({ id }: Task): Promise<void> {
    const { tasks, timeline } = this.context.store
    try {
      await this.parts.checks.begin(id)
    } catch (error) {
      timeline.add(id, 'check', `No check was run. ${messageOf(error)}`)
      tasks.observe(id, { isFinished: true })
    }
  }

  private async land(
    { id, title, fixRounds = 0, revertOf, finish }: Task,
    signal: AbortSignal,
  ): Promise<void> {
    const { landings } = this.parts
    const agent = agentsOf(this.context.store, id).at(-1)
    const request =
      revertOf && !finish
        ? {
            id,
            fixRounds: 0,
            strategy: 'squash' as const,
            message: `${title}\n\nThis reverts commit ${revertOf.commit}.`,
          }
        : { id, fixRounds: agent && takesNoFix(agent) ? 0 : fixRounds }
    await landings.begin(request, { isUnattended: finish === 'land', signal }).catch((error: unknown) => {
      signal.throwIfAborted()
      landings.noteRefusal(id, error)
    })
  }

  private async openPull({ id: taskId, title }: Task, signal: AbortSignal): Promise<FinishEvent> {
    const { store, git } = this.context
    const { root } = checkoutOf(store, taskId)
    if ((await git(root, ['status', '--porcelain', '--untracked-files=normal'])).text)
      await commitAll(this.context, this.parts, { taskId, message: title }, signal)
    signal.throwIfAborted()
    try {
      await this.parts.github.openPull({ taskId, title })
    } catch (error) {
      if (!isOutage(error)) throw error
      return { type: 'unreachable', reason: messageOf(error), pollMs: FIRST_WAIT_MS }
    }
    // A loop that began now would slip past Stop Everything.
    signal.throwIfAborted()
    const { finish, fixRounds, pull } = store.tasks.get(taskId)
    if (opensPull(finish) && isOpen(pull)) this.loops.start(taskId, { merges: finish === 'merge', fixRounds })
    store.tasks.observe(taskId, { isFinished: true })
    return { type: 'done' }
  }
}
