import { needOf } from '@shared/agents'
import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../tasks/context'
import type { Checks } from './checks'
import type { Landings } from './landings'
import type { Scheduler } from './scheduler'
import type { TaskSetup } from './setup'
import type { Starts } from './starts'

interface Parts {
  scheduler: Scheduler
  starts: Starts
  setup: TaskSetup
  checks: Checks
  landings: Landings
}

/** The two answers to a task that needs the user: go on, or give that up. */
export class Needs {
  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
  ) {}

  async continue(id: string): Promise<Task> {
    const { store } = this.context
    const { checks, landings } = this.parts
    const task = store.tasks.observe(id, {})
    const { need, title, reason, landing } = task
    if (task.action !== 'retry' && task.action !== 'continue')
      throw new MusterError('conflict', `"${title}" has nothing to continue or retry. ${reason}`)
    if (need === 'over-budget')
      throw new MusterError('conflict', `"${title}" cannot go on. ${reason} Raise it, or remove it.`)
    // A check or a landing may be refused, and tells the timeline itself if it is not.
    if (need === 'failed-check') await checks.begin(id)
    else if (need === 'failed-landing')
      await landings.begin(
        { id, ...landing?.order, fixRounds: landing?.rounds ?? 0 },
        { isUnattended: task.finish === 'land' && !task.isFinished },
      )
    else {
      store.timeline.add(id, 'lifecycle', task.action === 'retry' ? 'Tried again.' : 'Continued.')
      await this.goOn(id)
    }
    return store.tasks.observe(id, {})
  }

  /** One stop can halt its set-up, its agents and its workflows, and this undoes it. */
  async goOn(id: string): Promise<void> {
    const { scheduler, starts, setup } = this.parts
    const task = this.context.store.tasks.get(id)
    const { stopMark } = starts
    const isStillWanted = (): boolean => starts.stopMark === stopMark
    if (task.setup?.state === 'failed') await setup.start(id)
    await this.continueAgents(id, isStillWanted)
    if (!isStillWanted()) return
    const halted = scheduler.of(id).filter(({ isPaused, hasFailed }) => isPaused || hasFailed)
    for (const workflow of halted) scheduler.resume(workflow.id)
    if (task.lifecycle.state === 'creating' && scheduler.of(id).length === 0) starts.checkOutAgain(id)
  }

  async dismiss(id: string): Promise<Task> {
    const { store, sessions } = this.context
    const { scheduler, setup, starts } = this.parts
    const { need, title, lifecycle } = store.tasks.observe(id, {})
    if (need === 'request' || need === 'missing' || (need && lifecycle.state === 'creating'))
      throw new MusterError(
        'conflict',
        `What "${title}" needs cannot be dismissed. ${need === 'request' ? 'Answer it' : 'Mend it, or delete it'}.`,
      )
    if (need) store.timeline.add(id, 'lifecycle', `Dismissed: ${store.tasks.get(id).reason}`)
    if (need && lifecycle.state === 'backlog') {
      starts.revise(id, { when: 'held' })
      return store.tasks.get(id)
    }
    for (const workflow of scheduler.of(id))
      if (workflow.isPaused || workflow.hasFailed) await scheduler.cancel(workflow.id)
    if (need === 'over-budget') store.tasks.update(id, { overBudget: undefined })
    if (need === 'failed-setup') await setup.skip(id)
    else if (need === 'failed-landing') store.tasks.update(id, { landing: undefined })
    else if (need === 'failed-check') store.tasks.update(id, { checked: undefined })
    else if (need)
      for (const session of store.sessions.of(id)) if (needOf(session)) sessions.dismiss(session.id)
    return store.tasks.observe(id, {})
  }

  private async continueAgents(taskId: string, isStillWanted: () => boolean): Promise<void> {
    const { store, sessions } = this.context
    for (const session of store.sessions.of(taskId)) {
      if (!isStillWanted()) return
      // Its limit may not be over.
      if (this.parts.scheduler.find('limit', { sessionId: session.id })) continue
      const need = needOf(session)
      if (need && need !== 'request') await sessions.carryOn(session.id)
      else if (session.state === 'exited' && session.expectsTurn && session.wish === 'running')
        await sessions.ensureRunning(session.id)
    }
  }
}
