import { isUnattended } from '@shared/agents'
import type { Lifetime } from '@shared/emitter'
import type { Session } from '@shared/model'
import type { Catalogue } from '../../providers/catalogue'
import type { TurnEnd } from '../../sessions/turns'
import type { TaskContext } from '../../tasks/context'
import type { ProjectConfigs } from '../../tasks/setup/project-config'
import { mayBeLimit } from '../../transcripts/usage-limit'
import type { BacklogState } from '../backlog/state'
import type { Starts } from '../starts'
import { Accounts } from './accounts'
import { Holds } from './holds'
import { Outlooks } from './outlooks'
import { LimitWaits } from './waits'
import type { WaitParts } from './waits'

const UNKNOWN_DIALOG = 'A dialog is open'
const DIALOG_DELAY_MS = 5000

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
  /** By session, its last turn. */
  private readonly turns = new Map<string, { began: number; ended?: number; isExamined?: boolean }>()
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
    const holds = new Holds(context, { ...parts, accounts, outlooks }, lifetime)
    const refresh = (): void => {
      if (this.ended.signal.aborted) return
      // First, so that they claim the free slots.
      for (const { kind, taskId } of parts.scheduler.list())
        if (kind === 'limit') parts.scheduler.tell(taskId, { type: 'changed' })
      holds.refresh()
    }
    lifetime.own(
      () => this.ended.abort(),
      () => accounts.close(),
      accounts.changed.on(() => {
        outlooks.reconsider()
        refresh()
      }),
      outlooks.changed.on(refresh),
      sessions.runs.turnBegan.on(({ sessionId }) => {
        this.turns.set(sessionId, { began: parts.clock.now() })
        this.waits.overtake(sessionId)
      }),
      sessions.runs.turnEnded.on(({ sessionId, ...end }) => {
        const [session, turn] = [store.sessions.find(sessionId), this.turns.get(sessionId)]
        if (turn) turn.ended = parts.clock.now()
        if (session && end.outcome === 'failed') this.noteFailure(session, end)
        if (session && end.outcome === 'done' && turn)
          this.noteSuccess(session, turn.began).catch(() => undefined)
      }),
      store.log.appended.on((change) => {
        if (change.type === 'settings.updated') outlooks.reconsider()
        if (change.type === 'session.updated') this.noteDialog(change.session)
        if (change.type === 'session.removed') this.turns.delete(change.sessionId)
      }),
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

  /** In a terminal, older releases of Claude Code and Codex report no failure at a limit, and open a dialog. */
  private noteDialog(session: Session): void {
    const { id, state, detail, limit } = session
    const turn = this.turns.get(id)
    if (state !== 'waiting' || detail !== UNKNOWN_DIALOG || limit || !turn || turn.isExamined) return
    if (turn.ended && this.parts.clock.now() - turn.ended > DIALOG_DELAY_MS) return
    turn.isExamined = true
    this.noteFailure(session, { wasInTurn: true })
  }

  private noteFailure(session: Session, { detail, wasInTurn }: Pick<TurnEnd, 'detail' | 'wasInTurn'>): void {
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
}
