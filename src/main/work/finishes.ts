import { isAgent, isAtWork, mayBeAtWork, needOf } from '@shared/agents'
import type { Finish } from '@shared/backlog'
import type { Params } from '@shared/contract'
import type { Lifetime } from '@shared/emitter'
import { MusterError, messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import { asList } from '@shared/text'
import { agentsOf, checkoutOf } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'
import type { GitHub } from '../tasks/github/github'
import type { Checkpoints } from '../tasks/review/checkpoints'
import { commitAll } from '../tasks/review/commit'
import type { Looks } from '../tasks/review/looks'
import type { ProjectConfigs } from '../tasks/setup/project-config'
import { isSettingUp } from '../tasks/setup/task-environment'
import { readBase, whyNotLocal } from '../tasks/upstream/base'
import type { TaskWatcher } from '../tasks/watching/task-watcher'
import type { Checks } from './checks'
import type { Landings } from './landings'
import type { Scheduler } from './scheduler'
import { finishSteps } from './steps/finish'
import type { FinishEvent, FinishFacts, Finishing } from './steps/finish'
import type { Runner } from './workflow'

interface Parts {
  scheduler: Scheduler
  configs: ProjectConfigs
  checkpoints: Checkpoints
  looks: Looks
  watcher: TaskWatcher
  github: GitHub
  checks: Checks
  landings: Landings
}

type Where = Pick<Params<'tasks.start'>, 'projectId' | 'inPlace' | 'base'>

/** It would only be run again from its start. */
const takesNoFix = ({ provider, mode, state }: Session): boolean =>
  provider === 'custom' && mode === 'terminal' && state === 'exited'

/** Does what a task's `finish` says, once its agent's work has ended well. */
export class Finishes {
  private readonly runner: Runner<Finishing, true, FinishEvent>
  /** Sessions whose coming turn goes on with one that did not finish. */
  private readonly carryingOn = new Set<string>()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
    lifetime: Lifetime,
  ) {
    const { store, sessions } = context
    this.runner = parts.scheduler.define(finishSteps, {
      facts: (state, { taskId = '' }) => this.factsOf(taskId, state),
      perform: (state, { taskId = '' }, signal) => this.perform(taskId, state, signal),
    })
    lifetime.own(
      sessions.carryingOn.on((id) => this.carryingOn.add(id)),
      sessions.runs.turnBegan.on(({ taskId = '' }) => {
        if (store.tasks.find(taskId)?.isFinished)
          store.tasks.observe(taskId, { finish: undefined, isFinished: undefined, fixRounds: undefined })
      }),
      // Before the session's record is written, so that no kill leaves an agent at rest and its finish unknown.
      sessions.runs.turnEnded.on(({ sessionId, taskId, outcome }) => {
        this.carryingOn.delete(sessionId)
        this.runner.send({ taskId }, { type: 'ended', outcome })
      }),
      store.log.appended.on((change) => {
        if (change.type === 'session.updated') this.follow(change.session)
        if (change.type === 'session.removed') this.carryingOn.delete(change.sessionId)
        if (change.type !== 'task.updated') return
        if (change.task.finish && !change.task.isFinished)
          queueMicrotask(() => this.noteIfFinished(change.taskId))
        if (change.task.revertOf)
          queueMicrotask(() => parts.scheduler.tell(change.taskId, { type: 'changed' }))
      }),
    )
  }

  /** In the evening, and not in the morning. */
  async refuseIfImpossible({ projectId, inPlace, base }: Where, finish: Finish | undefined): Promise<void> {
    const { store, git } = this.context
    const project = store.projects.get(projectId)
    if (finish !== 'land' && finish !== 'pull-request') return
    if (inPlace || !project.isGit)
      throw new MusterError(
        'invalid',
        `A task in ${project.path} itself has no branch, so it can only finish for review.`,
      )
    if (finish === 'pull-request') {
      const { repository, problem } = await this.parts.github.status(projectId)
      if (repository && !problem) return
      throw new MusterError(
        'unsupported',
        problem ?? `${project.name} is not on GitHub, so no pull request can be opened.`,
      )
    }
    const { config, isTrusted, path, problems } = this.parts.configs.read(projectId)
    if (asList(config.check).length === 0)
      throw new MusterError(
        'invalid',
        `A task lands by itself only past a check. ${problems[0] ?? `Add a "check" command to ${path}.`}`,
      )
    if (!isTrusted)
      throw new MusterError('untrusted', `${path} has a check, but has not been trusted in its present form.`)
    const found = base ? await readBase(git, project.path, { base }) : undefined
    if (base && found && !found.local) throw new MusterError('unsupported', whyNotLocal({ base }))
  }

  /** A turn that is under way is finished in the new way. */
  async change(taskId: string, ending: Pick<Task, 'finish' | 'fixRounds'>): Promise<void> {
    const { tasks, sessions } = this.context.store
    const { projectId, origin, base } = tasks.get(taskId)
    await this.refuseIfImpossible(
      { projectId, inPlace: origin === 'folder', base: base ?? undefined },
      ending.finish,
    )
    tasks.update(taskId, { ...ending, isFinished: undefined })
    for (const session of sessions.of(taskId)) this.follow(session)
  }

  /** Lands a task that has its work already, once it is set up. `write` is as for `Runner.add`. */
  landWhenReady(taskId: string, write: (store: () => void) => void): void {
    this.runner.add({ taskId }, { since: Date.now(), outcome: 'done', isCarriedOn: true }, write)
  }

  private follow(session: Session): void {
    const { scheduler } = this.parts
    const { id: sessionId, taskId = '', state, wish } = session
    const task = this.context.store.tasks.find(taskId)
    if (!task?.finish || task.isFinished || !isAgent(session) || wish !== 'running' || state === 'stopping')
      return
    // A fix round is the landing's own.
    if (scheduler.find('finish', { taskId }) ?? scheduler.find('land', { taskId })) return
    const isCarriedOn = this.carryingOn.has(sessionId)
    // A program that reports nothing is never seen at work. One that is only resumed has no work.
    const isLaunched = state === 'starting' && (isCarriedOn || scheduler.find('start', { taskId }))
    if (!isAtWork(session) && !isLaunched) return
    this.carryingOn.delete(sessionId)
    this.runner.add({ taskId }, { since: Date.now(), sessionId, isCarriedOn }, (write) => {
      try {
        write()
      } catch {
        // The disk is full. The scheduler stores it with its next step.
      }
    })
  }

  private factsOf(taskId: string, { sessionId }: Finishing): FinishFacts {
    const { store } = this.context
    const task = store.tasks.find(taskId)
    const agents = agentsOf(store, taskId)
    const own = agents.find(({ id }) => id === sessionId)
    const isPreparing =
      !sessionId &&
      task &&
      (this.parts.scheduler.find('start', { taskId }) ??
        (isSettingUp(task) || task.setup?.state === 'failed'))
    const isBusy = isPreparing || own?.state === 'starting' || agents.some(mayBeAtWork)
    const isStopping = agents.some(({ state }) => state === 'stopping')
    return {
      agent:
        own?.state === 'stopping' || (isStopping && isBusy)
          ? 'halted'
          : isBusy
            ? 'at-work'
            : agents.some(needOf)
              ? 'halted'
              : 'at-rest',
      hasExitedWell: own?.state === 'exited' && own.exit?.code === 0,
    }
  }

  private async perform(taskId: string, state: Finishing, signal: AbortSignal): Promise<FinishEvent> {
    const { store } = this.context
    const { watcher, scheduler } = this.parts
    await watcher.measureNow(taskId, signal)
    const hasChanged = await this.hasChanged(taskId, state)
    signal.throwIfAborted()
    if (agentsOf(store, taskId).some(isAtWork)) return { type: 'overtaken' }
    const task = store.tasks.get(taskId)
    const finish = task.revertOf && !state.sessionId ? 'land' : task.finish
    // Begun before a kill, or by the user.
    const isLanding = scheduler.find('land', { taskId }) ?? (task.landing?.at ?? 0) >= state.since
    if (!finish || (finish === 'land' && isLanding)) return { type: 'done' }
    if (!hasChanged)
      store.timeline.add(taskId, 'backlog', 'Its turn changed nothing, so nothing follows from it.')
    else if (finish === 'review') await this.check(task)
    else if (finish === 'land') await this.land(task)
    else await this.openPull(task, signal)
    return { type: 'done' }
  }

  /** Where it cannot be told, the landing or the check finds out why. */
  private async hasChanged(taskId: string, { since, isCarriedOn }: Finishing): Promise<boolean> {
    const { checkpoints, looks } = this.parts
    const { changes, isInBase } = this.context.store.tasks.get(taskId)
    if (changes?.files === 0 || isInBase) return false
    await checkpoints.settled(taskId)
    const ofTurns = checkpoints
      .list(taskId)
      .filter(({ kind, approximate }) => kind.endsWith('-turn') && !approximate)
    const first = ofTurns.find(({ at }) => at >= since)
    const start = isCarriedOn
      ? ofTurns.slice(0, 1).find(({ kind }) => kind === 'before-turn')
      : first?.kind === 'before-turn'
        ? first
        : ofTurns.findLast(({ at }) => at < since)
    return !start || start.tree !== (await looks.snapshot(taskId).catch(() => undefined))?.tree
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

  private async land({ id, title, fixRounds = 0, revertOf, finish }: Task): Promise<void> {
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
    await landings
      .begin(request, finish === 'land')
      .catch((error: unknown) => landings.noteRefusal(id, error))
  }

  private async openPull({ id: taskId, title }: Task, signal: AbortSignal): Promise<void> {
    const { store, git } = this.context
    const { root } = checkoutOf(store, taskId)
    if ((await git(root, ['status', '--porcelain', '--untracked-files=normal'])).text)
      await commitAll(this.context, this.parts, { taskId, message: title })
    signal.throwIfAborted()
    await this.parts.github.openPull({ taskId, title })
    store.tasks.observe(taskId, { isFinished: true })
  }

  private noteIfFinished(taskId: string): void {
    const { store, log } = this.context
    const task = store.tasks.find(taskId)
    if (!task?.finish || task.isFinished) return
    const isChecked = task.finish === 'review' && task.stage === 'review' && task.checked?.state === 'passed'
    if (!isChecked && task.stage !== 'landed') return
    store.tasks.observe(taskId, { isFinished: true })
    // Thirty agents that have done their work would hold gigabytes until the morning. A prompt resumes one.
    if (task.finish !== 'land' || task.rank === undefined) return
    for (const { id, state } of agentsOf(store, taskId))
      if (state === 'idle')
        this.stopIfUnused(id).catch((error: unknown) =>
          log(`An agent was not stopped after its landing: ${messageOf(error)}`),
        )
  }

  private async stopIfUnused(id: string): Promise<void> {
    const { store, sessions } = this.context
    if (await sessions.runs.inTerminal(id)?.input.holdsDraft()) return
    const session = store.sessions.find(id)
    if (session?.state === 'idle' && !session.guest && !isAtWork(session)) await sessions.stop(id)
  }
}
