import { isAgent, isAtWork, mayBeAtWork, needOf } from '@shared/agents'
import { opensPull } from '@shared/backlog'
import type { Lifetime } from '@shared/emitter'
import type { Session, Task } from '@shared/model'
import type { Workflow } from '@shared/stage'
import { agentsOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import { isSettingUp } from '../../tasks/setup/task-environment'
import { PullLoops } from '../pull-loop/pull-loops'
import type { LoopParts } from '../pull-loop/pull-loops'
import { finishSteps } from '../steps/finish'
import type { FinishEnd, FinishEvent, FinishFacts, Finishing } from '../steps/finish'
import type { Runner } from '../workflow'
import { followFinished } from './finished'
import { LastSteps } from './last-steps'
import type { LastStepParts } from './last-steps'
import { refuseIfImpossible } from './possible'
import type { PossibleParts } from './possible'

/** Follows the work of each agent whose task has a `finish`, until that work has ended well. */
export class Finishes {
  readonly loops: PullLoops
  private readonly runner: Runner<Finishing, FinishEnd, FinishEvent>
  /** Sessions whose coming turn goes on with work that has not been finished. */
  private readonly carryingOn = new Set<string>()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: LastStepParts & PossibleParts & LoopParts,
    lifetime: Lifetime,
  ) {
    const { store, sessions } = context
    this.loops = new PullLoops(context, parts, lifetime)
    const lastSteps = new LastSteps(context, parts, this.loops)
    followFinished(context, lifetime)
    this.runner = parts.scheduler.define(finishSteps, {
      facts: (state, { taskId = '' }) => this.factsOf(taskId, state),
      perform: (state, { taskId = '' }, signal) => lastSteps.take(taskId, state, signal),
      finished(end, { taskId = '' }) {
        if (end === 'jobs-lost')
          store.timeline.add(
            taskId,
            'backlog',
            'What its agent ran in the background was cut off, so nothing follows from its turn.',
          )
      },
    })
    lifetime.own(
      sessions.carryingOn.on((id) => this.carryingOn.add(id)),
      sessions.runs.turnBegan.on(({ sessionId, taskId = '' }) => {
        if (parts.landings.giveWay(taskId)) this.carryingOn.add(sessionId)
      }),
      // Before the session's record is written, so that no kill leaves an agent at rest and its finish unknown.
      sessions.runs.turnEnded.on(({ sessionId, taskId, outcome }) => {
        this.carryingOn.delete(sessionId)
        this.runner.send({ taskId }, { type: 'ended', outcome })
      }),
      store.log.appended.on((change) => {
        if (change.type === 'session.updated') this.follow(change.session)
        if (change.type === 'session.removed') this.carryingOn.delete(change.sessionId)
        if (change.type === 'task.updated' && change.task.revertOf)
          queueMicrotask(() => parts.scheduler.tell(change.taskId, { type: 'changed' }))
      }),
    )
  }

  /** A turn that is under way is finished in the new way, and a landing that it no longer calls for is cancelled. */
  async change(taskId: string, ending: Pick<Task, 'finish' | 'fixRounds'>): Promise<void> {
    const { tasks, sessions } = this.context.store
    const { projectId, origin, base } = tasks.get(taskId)
    await refuseIfImpossible(
      this.context,
      this.parts,
      { projectId, inPlace: origin === 'folder', base: base ?? undefined },
      ending.finish,
    )
    const { finish, fixRounds } = ending
    const isLooping = tasks.get(taskId).pullLoop !== undefined
    if (isLooping && opensPull(finish)) this.loops.start(taskId, { merges: finish === 'merge', fixRounds })
    else if (isLooping && finish) await this.loops.end(taskId)
    tasks.update(taskId, { ...ending, isFinished: (isLooping && opensPull(finish)) || undefined })
    if (ending.finish !== 'land' && this.parts.landings.isUnattended(taskId))
      await this.parts.landings.cancel(taskId)
    for (const session of sessions.of(taskId)) this.follow(session)
  }

  /** For a workflow that the user is cancelling. An agent that is still at work would otherwise bring it back. */
  callOff(taskId: string, kind: Workflow['kind']): void {
    const { tasks, timeline } = this.context.store
    const { finish, isFinished } = tasks.get(taskId)
    const isMeant = kind === 'finish' || (kind === 'land' && finish === 'land')
    if (!finish || isFinished || !isMeant || !this.parts.scheduler.find(kind, { taskId })) return
    tasks.observe(taskId, { finish: undefined, fixRounds: undefined })
    timeline.add(taskId, 'backlog', 'Nothing follows its turns by itself any more.')
  }

  /** Lands a task that has its work already, once it is set up. `write` is as for `Runner.add`. */
  landWhenReady(taskId: string, write: (store: () => void) => void): void {
    this.runner.add({ taskId }, { since: Date.now(), outcome: 'done', isCarriedOn: true }, write)
  }

  private follow(session: Session): void {
    const { scheduler, landings } = this.parts
    const { id: sessionId, taskId = '', state, wish } = session
    const task = this.context.store.tasks.find(taskId)
    if (!task?.finish || task.isFinished || !isAgent(session) || wish !== 'running' || state === 'stopping')
      return
    // A fix round is the landing's own.
    if (scheduler.find('finish', { taskId }) ?? landings.isUnderWay(taskId)) return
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
      jobs: own?.state === 'stopping' || own?.state === 'exited' ? 'lost' : own?.jobs ? 'running' : 'none',
      now: this.parts.clock.now(),
    }
  }
}
