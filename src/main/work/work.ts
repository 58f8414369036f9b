import { Lifetime } from '@shared/emitter'
import type { StopEvidence } from '@shared/model'
import { worstEvidence } from '../processes/ladder'
import type { Catalogue } from '../providers/catalogue'
import type { Conversations } from '../sessions/chat/conversations'
import type { TaskContext } from '../tasks/context'
import type { GitHub } from '../tasks/github/github'
import { Following } from '../tasks/landing/following'
import type { TaskCreation } from '../tasks/lifecycle/creation'
import type { TaskRemoval } from '../tasks/lifecycle/removal'
import type { Checkpoints } from '../tasks/review/checkpoints'
import type { ProjectConfigs } from '../tasks/setup/project-config'
import type { BaseChanges } from '../tasks/upstream/base-changes'
import type { ProjectUpstreams } from '../tasks/upstream/project-upstreams'
import type { Updates } from '../tasks/upstream/updates'
import type { TaskWatcher } from '../tasks/watching/task-watcher'
import type { Transcripts } from '../transcripts/transcripts'
import { Backlog } from './backlog/backlog'
import { Editing } from './backlog/editing'
import { Planning, STOPPED } from './backlog/planning'
import { Reports } from './backlog/report'
import { BacklogState } from './backlog/state'
import { Budgets } from './budgets/budgets'
import { Checks } from './checks'
import type { Clock } from './clock'
import { ContinueLater } from './continue-later'
import { Delegation } from './delegation'
import { Finishes } from './finishing/finishes'
import { Keeping } from './keeping'
import { KeepingUp } from './keeping-up'
import { Landings } from './landings'
import { UsageLimits } from './limits/limits'
import { Needs } from './needs'
import { Races } from './races'
import { Reverts } from './reverts'
import { CUT_OFF, Reviews } from './reviewing/reviews'
import type { ReviewParts } from './reviewing/reviews'
import { SandboxWatch } from './sandbox-watch'
import { Scheduler } from './scheduler'
import { Schedules } from './schedules/schedules'
import { TaskSetup } from './setup'
import { followStages } from './stages'
import { Starts } from './starts'
import { TurnCheckpoints } from './turn-checkpoints'
import { followTurns } from './turn-ends'
import { rowSchema } from './workflow'

interface Given extends ReviewParts {
  clock: Clock
  catalogue: Catalogue
  conversations: Conversations
  transcripts: Transcripts
  creation: TaskCreation
  removal: TaskRemoval
  configs: ProjectConfigs
  checkpoints: Checkpoints
  watcher: TaskWatcher
  github: GitHub
  updates: Updates
  baseChanges: BaseChanges
  upstreams: ProjectUpstreams
}

/** All that decides what happens next to a task. */
export class Work {
  readonly scheduler: Scheduler
  readonly starts: Starts
  readonly setup: TaskSetup
  readonly checks: Checks
  readonly landings: Landings
  readonly finishes: Finishes
  readonly backlogState: BacklogState
  readonly backlog: Backlog
  readonly planning: Planning
  readonly editing: Editing
  readonly reverts: Reverts
  readonly schedules: Schedules
  readonly reports: Reports
  readonly races: Races
  readonly reviews: Reviews
  readonly keeping: Keeping
  readonly keepingUp: KeepingUp
  readonly later: ContinueLater
  readonly limits: UsageLimits
  readonly budgets: Budgets
  readonly delegation: Delegation
  readonly needs: Needs
  readonly sandboxWatch: SandboxWatch
  readonly turnCheckpoints: TurnCheckpoints
  private readonly lifetime = new Lifetime()
  private isClosed = false

  constructor(
    private readonly context: TaskContext,
    given: Given,
  ) {
    const { store, sessions, processes, operations, log } = context
    const { lifetime } = this
    const rows = store.records('workflows', rowSchema)
    const scheduler = (this.scheduler = new Scheduler(rows, given.clock, log))
    const following = new Following(context, given.checkpoints, given.baseChanges)
    const keepingUp = (this.keepingUp = new KeepingUp(context, { ...given, scheduler }))
    given.upstreams.start(lifetime)
    const setup = (this.setup = new TaskSetup(context, given.configs, scheduler, given.checkpoints))
    const starts = (this.starts = new Starts(context, { ...given, scheduler, setup }))
    const checks = (this.checks = new Checks(context, { ...given, scheduler }))
    const landings = (this.landings = new Landings({
      ...given,
      context,
      processes,
      following,
      scheduler,
      keepingUp,
    }))
    const finishes = (this.finishes = new Finishes(
      context,
      { ...given, scheduler, checks, landings, counted: (taskId) => this.budgets.counted(taskId) },
      lifetime,
    ))
    const state = (this.backlogState = new BacklogState(store))
    const backlog = (this.backlog = new Backlog(context, starts, state))
    const planning = (this.planning = new Planning(context, { ...given, starts, backlog, state }))
    const editing = (this.editing = new Editing(context, starts))
    const reverts = (this.reverts = new Reverts(context, { ...given, starts, finishes }))
    const schedules = (this.schedules = new Schedules(context, { ...given, starts, planning, state }))
    this.reports = new Reports(context, { ...given, state, reverts, schedules })
    this.races = new Races(context, { ...given, starts, checks }, lifetime)
    this.reviews = new Reviews(context, given)
    this.keeping = new Keeping(context, given.removal, scheduler)
    this.later = new ContinueLater(context, scheduler)
    this.delegation = new Delegation(context, { ...given, starts, planning })
    this.needs = new Needs(context, { scheduler, starts, setup, checks, landings })
    this.turnCheckpoints = new TurnCheckpoints(context, given.checkpoints, lifetime)
    this.sandboxWatch = new SandboxWatch(context, given, lifetime)
    followTurns(context, { ...given, scheduler }, lifetime)
    const ofBacklog = { ...given, scheduler, starts, backlog, state }
    this.limits = new UsageLimits(context, ofBacklog, lifetime)
    this.budgets = new Budgets(context, { ...ofBacklog, needs: this.needs }, lifetime)
    // Stages follow the sessions to the very end, so that a quit leaves them true.
    followStages(store, scheduler, state, store.lifetime)

    operations.haltWork = (taskId, reach) => this.halt(taskId, reach)
    lifetime.own(
      store.log.recovered.on(() => scheduler.saveAgain()),
      given.watcher.landed.on((task) => editing.moveOnFrom(task)),
      given.watcher.landed.on(({ id, base, landing }) => {
        for (const session of store.sessions.of(id)) sessions.runs.forgetTrouble(session.id)
        if (!landing || landing.state === 'failed')
          store.timeline.add(id, 'landing', `Its changes have reached ${base}.`)
      }),
      store.log.appended.on((change) => {
        if (change.type !== 'task.removed' && change.type !== 'session.removed') return
        // Their rows have gone with them, unless the task has only left with its project.
        for (const { id } of scheduler.of(change.taskId)) if (!rows.get(id)) void scheduler.cancel(id)
      }),
    )
  }

  /** Call once what a killed engine left on the disk has been settled. */
  async start(): Promise<void> {
    this.reviews.recover()
    await this.sandboxWatch.recover()
    await this.landings.recover().catch(() => undefined)
    if (this.isClosed) return
    this.scheduler.start()
    this.keepingUp.start(this.lifetime)
    this.reverts.start(this.lifetime)
    this.backlog.start(this.lifetime)
    this.schedules.start(this.lifetime)
  }

  /** Pauses every workflow, and ends every process. Nothing starts again until the user says so. */
  async stopEverything(): Promise<StopEvidence> {
    const { store, sessions, sessionProcesses, operations } = this.context
    this.starts.noteStop()
    this.schedules.pauseAll()
    this.backlog.pauseIfInUse('stop', STOPPED)
    this.context.fetches.cancel()
    this.finishes.loops.noteStop()
    const halted = Promise.all([
      this.scheduler.pauseAll(),
      operations.cancel(),
      this.reviews.cancelAll('Stop Everything ended it.'),
    ])
    const first = await sessions.stopEvery()
    await halted
    // A workflow may have been launching one.
    const ofSessions = [...first, ...(await sessions.stopEvery())]
    const ofTasks = await Promise.all(store.tasks.all().map(({ id }) => sessionProcesses.stopLeftovers(id)))
    for (const { taskId, isPaused } of this.scheduler.list())
      if (taskId && isPaused && store.timeline.of(taskId).at(-1)?.kind !== 'paused')
        store.timeline.add(taskId, 'paused', 'Paused by Stop Everything.')
    return worstEvidence([...ofSessions, ...ofTasks, await sessionProcesses.stopOwnWork()])
  }

  /** Workflows stay stored, and go on at the next start. */
  async close(): Promise<void> {
    this.isClosed = true
    this.lifetime.end()
    this.context.fetches.close()
    await Promise.all([
      this.scheduler.close(),
      this.schedules.close(),
      this.context.operations.close(),
      this.reviews.cancelAll(CUT_OFF),
    ])
  }

  /** A start holds the user's prompt, and a set-up that is cut off must say so. The rest is given up. */
  private async halt(taskId: string, reach: 'files' | 'all'): Promise<void> {
    const { scheduler } = this
    const reviewed = reach === 'all' && this.reviews.cancel(taskId, 'It was stopped with its task.')
    const halted = scheduler
      .of(taskId)
      .filter(({ kind }) => reach === 'all' || kind === 'land' || kind === 'check')
    await Promise.all(
      halted.map(({ id, kind }) =>
        kind === 'start' || kind === 'setup' ? scheduler.pause(id) : scheduler.cancel(id),
      ),
    )
    // It must not start by itself when it is restored, or its project is added again.
    if (reach === 'all' && this.context.store.tasks.find(taskId)?.when)
      this.starts.revise(taskId, { when: 'held' })
    await reviewed
  }
}
