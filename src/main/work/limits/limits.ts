import { isUnattended } from '@shared/agents'
import type { Lifetime } from '@shared/emitter'
import type { Session, Task } from '@shared/model'
import type { Catalogue } from '../../providers/catalogue'
import type { TurnEnd } from '../../sessions/turns'
import type { TaskContext } from '../../tasks/context'
import type { ProjectConfigs } from '../../tasks/setup/project-config'
import { mayBeLimit } from '../../transcripts/usage-limit'
import { isReady } from '../backlog/dependencies'
import type { BacklogState, Hold } from '../backlog/state'
import type { Agent, Starts } from '../starts'
import { Accounts } from './accounts'
import { Outlooks } from './outlooks'
import type { Wish } from './outlooks'
import { LimitWaits } from './waits'
import type { WaitParts } from './waits'

interface Parts extends WaitParts {
  catalogue: Catalogue
  configs: ProjectConfigs
  state: BacklogState
  starts: Starts
}

/** Notices usage limits, and keeps the work of an account that has reached its own waiting, or finds it another agent. */
export class UsageLimits {
  private readonly accounts: Accounts
  private readonly outlooks: Outlooks
  private readonly waits: LimitWaits
  private readonly turnsBegan = new Map<string, number>()
  private readonly ended = new AbortController()

  constructor(
    private readonly context: TaskContext,
    private readonly parts: Parts,
    lifetime: Lifetime,
  ) {
    const { store, sessions } = context
    const accounts = (this.accounts = new Accounts(parts.state, parts.clock))
    const outlooks = (this.outlooks = new Outlooks(context, { ...parts, accounts }))
    this.waits = new LimitWaits(context, { ...parts, accounts, outlooks })
    parts.state.holdOn = (task) => this.holdOn(task)
    parts.starts.standIn = (task, params) => this.standIn(task, params)
    lifetime.own(
      () => this.ended.abort(),
      () => accounts.close(),
      accounts.changed.on(() => {
        outlooks.reconsider()
        this.refresh()
      }),
      outlooks.changed.on(() => this.refresh()),
      sessions.runs.turnBegan.on(({ sessionId }) => {
        this.turnsBegan.set(sessionId, parts.clock.now())
        this.waits.overtake(sessionId)
      }),
      sessions.runs.turnEnded.on(({ sessionId, ...end }) => {
        const [session, began] = [store.sessions.find(sessionId), this.turnsBegan.get(sessionId)]
        this.turnsBegan.delete(sessionId)
        if (session && end.outcome === 'failed') this.noteFailure(session, end)
        if (session && end.outcome === 'done' && began)
          this.noteSuccess(session, began).catch(() => undefined)
      }),
      store.log.appended.on(({ type }) => type === 'settings.updated' && outlooks.reconsider()),
    )
  }

  /** Call when a project's `fallback`, or the trust in it, may have changed. */
  reconsider(): void {
    this.outlooks.reconsider()
  }

  /** Takes every limit to be over, as it is once more usage has been bought. */
  retry(): void {
    this.accounts.forget(() => true)
  }

  private noteFailure(session: Session, { detail, wasInTurn }: TurnEnd): void {
    if (!mayBeLimit(session, detail)) return
    const failure = { at: this.parts.clock.now(), detail, wasInTurn }
    const task = this.context.store.tasks.find(session.taskId ?? '')
    if (task && isUnattended(task)) this.waits.begin(session, failure)
    else this.waits.examine(session, failure, this.ended.signal).catch(() => undefined)
  }

  private async noteSuccess(session: Session, began: number): Promise<void> {
    const { accounts, outlooks } = this
    if (accounts.spells.length === 0) return
    const own = await outlooks.accountOf(outlooks.wishOf(session))
    this.ended.signal.throwIfAborted()
    accounts.forget(({ account, model, at }) => account === own && model === session.model && at < began)
  }

  private wishOf({ projectId }: Task, params: Agent['params']): Wish {
    const { provider, profile, mode, model, reasoning, permissions, args, command } = params
    return { projectId, choice: { provider, profile, mode, model, reasoning, permissions, args, command } }
  }

  private holdOn(task: Task): Hold | undefined {
    const params = task.when === 'queued' && !this.accounts.areAllFree && this.parts.starts.agentOf(task.id)
    if (!params) return undefined
    const outlook = this.outlooks.of(this.wishOf(task, params))
    if (!outlook) return {}
    return outlook.way === 'wait' ? { reason: outlook.text } : undefined
  }

  private async standIn(task: Task, params: Agent['params']): Promise<Agent['params']> {
    const { tasks, timeline } = this.context.store
    const outlook =
      task.rank === undefined ? undefined : await this.outlooks.afresh(this.wishOf(task, params))
    if (outlook?.way !== 'stand-in') return params
    const { agent, limit } = outlook
    const { prompt, cols, rows } = params
    tasks.observe(task.id, { agentName: agent.name })
    timeline.add(task.id, 'limit', `${limit}, so the task starts with ${agent.name}.`)
    return { ...agent.params, prompt, cols, rows }
  }

  private refresh(): void {
    if (this.ended.signal.aborted) return
    const { tasks, timeline } = this.context.store
    const { scheduler } = this.parts
    for (const task of tasks.all()) {
      if (scheduler.of(task.id).some(({ kind }) => kind === 'limit'))
        scheduler.tell(task.id, { type: 'changed' })
      if (!isReady(task)) continue
      const { reason } = tasks.observe(task.id, {})
      if (reason !== task.reason && reason === this.holdOn(task)?.reason)
        timeline.add(task.id, 'limit', `${reason} The task waits to start.`)
    }
  }
}
