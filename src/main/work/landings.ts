import { isAtWork, needOf } from '@shared/agents'
import type { Params, Result } from '@shared/contract'
import { MusterError, furtherOutput, messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import type { Landing } from '@shared/review'
import { chooseRemote, readRemotes } from '../git/remotes'
import { agentsOf, checkoutOf, refuseIfAtWork } from '../tasks/checkout'
import { KeyedQueue } from '../tasks/keyed-queue'
import { Attempt } from '../tasks/landing/attempt'
import type { LandingParts } from '../tasks/landing/attempt'
import { receiptsOf } from '../tasks/landing/receipt'
import { Setback } from '../tasks/landing/setback'
import { momentShown } from '../tasks/review/as-shown'
import { refuseIfUnread } from '../tasks/unread'
import { baseHolds } from '../tasks/upstream/base'
import { updateCommands } from '../tasks/upstream/update-plan'
import { filesOf } from '../tasks/watching/progress'
import type { TaskWatcher } from '../tasks/watching/task-watcher'
import { askToFix } from './asking'
import type { KeepingUp } from './keeping-up'
import type { Scheduler } from './scheduler'
import { likenessOf } from './likeness'
import { landSteps } from './steps/land'
import type { Failure, Land, LandEnd, LandEvent, LandFacts } from './steps/land'
import { promptTask } from './task-prompt'
import { unlessAborted } from './unless-aborted'
import type { Runner } from './workflow'

const PAUSED = 'It was paused.'

interface Parts extends LandingParts {
  scheduler: Scheduler
  watcher: TaskWatcher
  keepingUp: KeepingUp
}

const isOver = ({ state }: Pick<Landing, 'state'>): boolean => state === 'landed' || state === 'failed'
const roundsOf = ({ round, rounds }: Pick<Land, 'round' | 'rounds'>): Partial<Landing> =>
  rounds > 0 ? { round, rounds } : {}

/** Lands a project's tasks one at a time, and hands failures back to their agents if the user chose that. */
export class Landings {
  private readonly queue = new KeyedQueue()
  private readonly runner: Runner<Land, LandEnd>
  /** By task, the cancelling of a landing that a turn has overtaken. */
  private readonly givingWay = new Map<string, Promise<unknown>>()

  constructor(private readonly parts: Parts) {
    this.runner = parts.scheduler.define(landSteps, {
      facts: (state, { taskId = '' }) => this.factsOf(taskId, state),
      perform: (state, { taskId = '' }, signal) =>
        state.fix ? this.ask(taskId, state, state.fix.failure, signal) : this.attempt(taskId, state, signal),
      finished: (end, { taskId = '' }) => this.reportEnd(taskId, end),
      paused: ({ taskId = '' }) => this.report(taskId, { state: 'failed', failure: 'other', reason: PAUSED }),
    })
  }

  /** Before the workflows go on, finds out which landings had reached their base when Muster ended. */
  async recover(): Promise<void> {
    const { context, scheduler, following, watcher } = this.parts
    const { store } = context
    for (const task of store.tasks.all()) {
      const { id, landing, base } = task
      if (!landing || isOver(landing)) continue
      if (await this.hasArrived(task))
        this.report(id, { state: 'landed', commit: landing.commit, receipt: landing.receipt })
      else if (!scheduler.find('land', { taskId: id }))
        this.report(id, {
          state: 'failed',
          failure: 'other',
          reason: `It was cut off when Muster ended. ${base} is as it was.`,
        })
    }
    await following.recover()
    // What was counted before it landed would pass for work that is still to review.
    for (const { id: taskId, landing } of store.tasks.all())
      if (landing?.state === 'landed' && scheduler.find('land', { taskId })) await watcher.measureNow(taskId)
  }

  /** `ended` resolves when it has landed or finally failed. */
  async begin(
    request: Params<'tasks.land'>,
    { isUnattended, signal }: { isUnattended?: boolean; signal?: AbortSignal } = {},
  ): Promise<{ ended: Promise<Result<'tasks.land'>> }> {
    const { context, scheduler } = this.parts
    const { store, settings } = context
    await unlessAborted(context.operations.shownEnded(request.id), signal)
    const shown = request.to
      ? await momentShown(context, this.parts.looks, request.id, request.to)
      : undefined
    const { task, root } = checkoutOf(store, request.id)
    refuseIfUnread(task)
    const remote =
      (request.push ?? request.remote)
        ? chooseRemote(await readRemotes(context.git, root), task.base ?? '', request.remote)
        : undefined
    const subject = { taskId: task.id }
    const earlier = scheduler.find('land', subject)
    if (earlier?.isPaused) await scheduler.cancel(earlier.id)
    if (scheduler.find('land', subject))
      throw new MusterError('busy', `"${task.title}" is already being landed.`)
    refuseIfAtWork(store, task)
    const {
      strategy = settings().landStrategy,
      fixRounds: rounds = settings().landFixRounds,
      message,
    } = request
    const order = { strategy, message, remote }
    const state = { ...order, shown, isUnattended, round: 0, rounds, restarts: 0 }
    const { settled } = this.runner.add(subject, state, (write) =>
      store.tasks.update(
        task.id,
        { landing: { state: 'queued', at: Date.now(), order, ...roundsOf(state) } },
        write,
      ),
    )
    store.timeline.add(task.id, 'landing', `Queued to land on ${task.base}, by ${strategy}.`)
    const ended = settled.then((end) => {
      if (end)
        return 'landed' in end
          ? { landed: true, ...end.landed }
          : { landed: false, reason: end.failed.reason, output: end.failed.output }
      const left = scheduler.find('land', subject)
      return {
        landed: false,
        reason: !left
          ? 'It was cancelled.'
          : left.isPaused
            ? PAUSED
            : 'Muster is shutting down. The landing goes on at its next start.',
      }
    })
    return { ended }
  }

  isUnderWay(taskId: string): boolean {
    return this.runner.stateOf({ taskId }) !== undefined && !this.givingWay.has(taskId)
  }

  isUnattended(taskId: string): boolean {
    return this.runner.stateOf({ taskId })?.isUnattended === true
  }

  /** Cancels an unattended landing for a turn that is not its own fix round, which would leave its files half changed. */
  giveWay(taskId: string): boolean {
    const { scheduler } = this.parts
    const landing = scheduler.find('land', { taskId })
    if (!landing || landing.isPaused || landing.awaitsAgent || !this.isUnattended(taskId)) return false
    const cancel = (): Promise<void> => scheduler.cancel(landing.id)
    this.givingWay.set(
      taskId,
      Promise.resolve()
        .then(cancel)
        .finally(() => this.givingWay.delete(taskId)),
    )
    return true
  }

  async gaveWay(taskId: string): Promise<void> {
    await this.givingWay.get(taskId)
  }

  /** For a landing that nobody is waiting to hear from. */
  noteRefusal(taskId: string, error: unknown): void {
    if (!this.parts.scheduler.find('land', { taskId }))
      this.reportEnd(taskId, { round: 0, rounds: 0, failed: { failure: 'other', reason: messageOf(error) } })
  }

  /** Also clears one that is over. */
  async cancel(id: string): Promise<Task> {
    const { context, scheduler } = this.parts
    const underWay = scheduler.find('land', { taskId: id })
    if (underWay) await scheduler.cancel(underWay.id)
    // If it was under way, it may have been too late.
    return underWay ? context.store.tasks.get(id) : context.store.tasks.update(id, { landing: undefined })
  }

  async sendFailure(id: string): Promise<Result<'tasks.prompt'>> {
    const task = this.parts.context.store.tasks.get(id)
    const { landing } = task
    if (landing?.state !== 'failed' || landing.failure === 'other')
      throw new MusterError('conflict', `"${task.title}" has no conflict or failed check to send.`)
    return promptTask(this.parts.context, id, await this.howToFix(id, landing))
  }

  private async howToFix(id: string, failure: Parameters<typeof askToFix>[1]): Promise<string> {
    const { store, git } = this.parts.context
    const { task, root } = checkoutOf(store, id)
    return askToFix(task, failure, await updateCommands(git, root, task))
  }

  /** Whether the commit of a landing that was cut off has reached the base. */
  private async hasArrived(task: Task): Promise<boolean> {
    const { store, git, fetches } = this.parts.context
    const { commit, order } = task.landing ?? {}
    if (!commit) return false
    const isHeld = (): Promise<boolean> =>
      baseHolds(git, store.projects.get(task.projectId).path, task, commit).catch(() => false)
    if (await isHeld()) return true
    // Only the remote knows whether a push went through.
    if (order?.remote) await fetches.now(task.projectId)
    return isHeld()
  }

  private factsOf(taskId: string, { fix }: Land): LandFacts {
    const { store } = this.parts.context
    const { state, commit, note } = store.tasks.find(taskId)?.landing ?? {}
    const agents = agentsOf(store, taskId).filter(({ id }) => id === (fix?.sessionId || id))
    const isHalted = agents.some((agent) => needOf(agent) === 'cut-off' || needOf(agent) === 'paused-queue')
    return {
      landed: state === 'landed' && commit ? { commit, note } : undefined,
      agent: agents.some(isAtWork) ? 'at-work' : isHalted ? 'halted' : 'at-rest',
    }
  }

  private async attempt(taskId: string, state: Land, signal: AbortSignal): Promise<LandEvent> {
    const { context, looks, watcher, scheduler } = this.parts
    const queuedAt = scheduler.find('land', { taskId })?.createdAt ?? 0
    const report = (progress: Omit<Landing, 'at'>): void =>
      this.report(taskId, { ...progress, ...roundsOf(state) })
    try {
      report({ state: 'queued' })
      // Muster has ended before it could give way to that turn.
      if (state.isUnattended && agentsOf(context.store, taskId).some((agent) => needOf(agent) === 'cut-off'))
        throw new Error('A later turn of its agent was cut off.')
      const { projectId } = context.store.tasks.get(taskId)
      const landed = await this.queue.run(
        projectId,
        async () => {
          await this.parts.keepingUp.refresh(taskId, signal)
          return new Attempt(this.parts, { ...state, taskId, queuedAt, signal, report }).run()
        },
        signal,
      )
      await watcher.measureNow(taskId, signal)
      return { type: 'landed', ...landed }
    } catch (error) {
      signal.throwIfAborted()
      const files = await looks.snapshot(taskId).then(filesOf, () => undefined)
      await watcher.measureNow(taskId, signal)
      const { failure, output } =
        error instanceof Setback ? error : { failure: 'other' as const, output: furtherOutput(error) }
      const reason = messageOf(error)
      const fork = context.store.tasks.find(taskId)?.fork
      return {
        type: 'failed',
        failure,
        reason,
        output,
        files,
        likeness: likenessOf({ failure, reason, output }, fork),
      }
    }
  }

  private async ask(taskId: string, state: Land, failure: Failure, signal: AbortSignal): Promise<LandEvent> {
    const { context } = this.parts
    this.report(taskId, { ...failure, state: 'fixing', ...roundsOf(state) })
    // Otherwise each later turn would earn it the full number again.
    if (state.isUnattended) context.store.tasks.observe(taskId, { fixRounds: state.rounds - state.round })
    context.store.timeline.add(
      taskId,
      'landing',
      `${failure.reason} Sent to the agent, round ${state.round} of ${state.rounds}.`,
    )
    const { sessionId, delivery } = await promptTask(
      context,
      taskId,
      await this.howToFix(taskId, failure),
      signal,
    )
    if (delivery === 'unconfirmed') throw new Error('The agent was not seen to take it.')
    return { type: 'asked', sessionId }
  }

  private reportEnd(taskId: string, end: LandEnd | undefined): void {
    const { store, sessions } = this.parts.context
    const task = store.tasks.find(taskId)
    if (!task) return
    if (!end) {
      store.tasks.observe(taskId, { landing: undefined })
      const why = this.givingWay.has(taskId) ? ', since another turn has begun' : ''
      store.timeline.add(taskId, 'landing', `The landing was cancelled${why}.`)
    } else if ('landed' in end) {
      for (const { id } of store.sessions.of(taskId)) sessions.runs.forgetTrouble(id)
      const { commit, note = '' } = end.landed
      // First, since the task holds the receipt only until then.
      if (!receiptsOf(store, taskId).some((receipt) => receipt.commit === commit))
        store.timeline.add(
          taskId,
          'landing',
          `Landed on ${task.base} as ${commit.slice(0, 7)}. ${note}`,
          task.landing?.receipt,
        )
      this.report(taskId, { state: 'landed', ...end.landed, ...roundsOf(end) })
    } else {
      this.report(taskId, { state: 'failed', ...end.failed, ...roundsOf(end) })
      store.timeline.add(taskId, 'failed', `It did not land. ${end.failed.reason}`)
    }
  }

  private report(id: string, progress: Omit<Landing, 'at'>): void {
    const { tasks } = this.parts.context.store
    // No step is taken that could not be noted first, while an end is true in any case.
    const task = tasks.find(id)
    const order = progress.state === 'landed' ? undefined : task?.landing?.order
    if (task)
      tasks[isOver(progress) ? 'observe' : 'update'](id, { landing: { ...progress, order, at: Date.now() } })
  }
}
