import type { Capability } from '@shared/chat'
import { LOCK_REASONS } from '@shared/choices'
import { MusterError } from '@shared/errors'
import type { Mode, Session } from '@shared/model'
import type { Change } from '../providers/chat'
import type { Store } from '../store/store'
import { reachesState } from './await-state'
import { choicesAfter } from './choices'
import type { RunServices } from './run'
import type { Runs } from './runs'

const START_PATIENCE_MS = 65_000

const CANNOT: Partial<Record<Capability, string>> = {
  model: 'change its model',
  reasoning: 'change its reasoning',
  permissions: 'change its permissions',
  clear: 'clear its conversation',
  compact: 'compact its conversation',
  rewind: 'take its conversation back',
  switchMode: 'keep its conversation in another mode',
}

/** Changes to a session that the turn lock guards. A refusal comes at once, and changes and queues nothing. */
export class Controls {
  constructor(
    private readonly store: Store,
    private readonly runs: Runs,
    private readonly services: Pick<RunServices, 'catalogue' | 'conversations'>,
  ) {}

  set(id: string, change: Change): Promise<Session> {
    return this.whenFree(id, change.setting, async (session) => {
      this.checkChoice(session, change)
      const isApplied = session.state === 'exited' || (await this.runs.get(id)?.apply(change))
      const choices = choicesAfter(session, change)
      if (isApplied) return this.store.sessions.update(id, choices)
      return this.restart({ ...this.store.sessions.get(id), lock: undefined, ...choices })
    })
  }

  clear(id: string): Promise<Session> {
    return this.whenFree(id, 'clear', async (session) => {
      const fresh = {
        ...session,
        conversationId: undefined,
        usage: undefined,
        outcome: undefined,
        trouble: undefined,
        rewound: undefined,
        unread: false,
      }
      this.runs.recipes.set(id, { args: [], ...this.runs.recipes.get(id), fork: undefined })
      return this.restart(fresh, () => this.services.conversations.of(id).replace([], true))
    })
  }

  compact(id: string): Promise<Session> {
    return this.whenFree(id, 'compact', async ({ state, name }) => {
      if (state === 'exited') throw new MusterError('conflict', `${name} is not running. Resume it first.`)
      await this.runs.get(id)?.compact()
      return this.store.sessions.get(id)
    })
  }

  async setMode(id: string, mode: Mode): Promise<Session> {
    const session = this.store.sessions.get(id)
    return session.mode === mode
      ? session
      : this.whenFree(id, 'switchMode', (free) => this.restart({ ...free, mode, rewound: undefined }))
  }

  /** `work` starts in the same tick as the check, so that no turn can come between the two. */
  async whenFree<Value>(
    id: string,
    capability: Capability,
    work: (session: Session) => Promise<Value>,
  ): Promise<Value> {
    const refuseIfLocked = (): Session => {
      const session = this.store.sessions.get(id)
      const isAboutToWork =
        session.state === 'starting' && (session.queue ?? this.runs.recipes.get(id)?.prompt)
      const lock = this.runs.lockOf(id) ?? (isAboutToWork ? 'preparing' : undefined)
      if (lock) throw new MusterError('busy', LOCK_REASONS[lock])
      return session
    }
    if (this.runs.sleeping(id)) await this.runs.wake(id)
    if (refuseIfLocked().state === 'starting') await this.started(id)
    const session = refuseIfLocked()
    if (!session.capabilities?.includes(capability))
      throw new MusterError(
        'unsupported',
        `In ${session.mode} mode, Muster cannot have ${session.name} ${CANNOT[capability]}.`,
      )
    if (session.state !== 'idle' && session.state !== 'exited')
      throw new MusterError('busy', `${session.name} is not idle.`)
    const terminal = session.state === 'idle' ? this.runs.inTerminal(id) : undefined
    if (!terminal) return work(session)
    if (await terminal.input.holdsDraft())
      throw new MusterError('conflict', `Send or clear what you have typed into ${session.name} first.`)
    return work(refuseIfLocked())
  }

  private checkChoice({ id, mode, name, provider }: Session, { setting, value }: Change): void {
    if (setting === 'model') return
    const { options } = this.services.conversations.of(id)
    const { permissions, chat } = this.services.catalogue.get(provider)
    const own = {
      permissions:
        mode === 'chat'
          ? options.permissions.map((choice) => choice.id)
          : Object.keys(permissions ?? {}).filter((choice) => !chat?.onlyPermissions?.includes(choice)),
      reasoning: [...options.reasoning, ...options.models.flatMap(({ reasoning = [] }) => reasoning)],
    }[setting]
    if (own.length > 0 && !own.includes(value))
      throw new MusterError(
        'invalid',
        `${name} has no ${setting} "${value}". Choose from ${[...new Set(own)].join(', ')}.`,
      )
  }

  async restart(session: Session, onLaunched?: () => void): Promise<Session> {
    await this.runs.relaunch(session)
    onLaunched?.()
    await this.started(session.id)
    return this.store.sessions.get(session.id)
  }

  started(id: string): Promise<boolean> {
    return reachesState(this.store, id, ({ state }) => state !== 'starting', START_PATIENCE_MS)
  }
}
