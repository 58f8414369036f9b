import { nextPrompt } from '@shared/agents'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import { keyOf } from '../../processes/system'
import type { Store } from '../../store/store'
import type { Run, RunServices } from '../run'
import type { Runs } from '../runs'
import { hasBackgroundWork, membersOf } from './background'

/** An agent that goes on by itself after a usage limit does so a while after the reset. */
const AFTER_RESET_MS = 15 * 60_000

/** With nothing due. A paused prompt can wait as well for one that sleeps. */
const isAtRest = ({ state, asleep, lock, jobs, expectsTurn, queue }: Session): boolean =>
  state === 'idle' &&
  !(asleep ?? lock ?? expectsTurn) &&
  !jobs &&
  (nextPrompt(queue)?.status ?? 'paused') === 'paused' &&
  !queue?.some(({ status }) => status === 'unconfirmed')

/** Ends the process of an agent that has long been at rest and out of view, if nothing would be lost with it. */
export class Sleeper {
  private readonly timers = new Map<string, NodeJS.Timeout>()
  private readonly viewers = new Map<string, number>()
  /** The processes that each run had when its first turn began. */
  private readonly beforeWork = new WeakMap<Run, Set<string>>()
  private isClosed = false

  constructor(
    private readonly store: Store,
    private readonly runs: Runs,
    private readonly services: RunServices,
    private readonly log: (line: string) => void,
  ) {
    store.lifetime.own(
      runs.turnBegan.on(({ sessionId }) => void this.noteHelpers(sessionId).catch(() => undefined)),
      store.log.appended.on((change) => {
        if (change.type === 'settings.updated') for (const { id } of store.sessions.all()) this.stir(id)
        if (change.type === 'session.removed') this.stir(change.sessionId)
        if (
          change.type === 'session.updated' &&
          isAtRest(change.session) !== this.timers.has(change.sessionId)
        )
          this.stir(change.sessionId)
      }),
    )
  }

  /** Its time at rest starts again. */
  stir(id: string): void {
    clearTimeout(this.timers.get(id))
    this.timers.delete(id)
    const session = this.store.sessions.find(id)
    if (this.isClosed || this.viewers.has(id) || !session || !isAtRest(session) || !this.canSleep(session))
      return
    const timer = setTimeout(() => {
      this.tryToSleep(id, () => this.timers.get(id) === timer)
        .catch((error: unknown) => this.log(`Could not put an agent to sleep: ${messageOf(error)}`))
        .finally(() => this.timers.get(id) === timer && this.stir(id))
    }, this.services.sleepAfterMinutes() * 60_000).unref()
    this.timers.set(id, timer)
  }

  /** Wakes it, and keeps it awake until the answer is called. */
  view(id: string): () => void {
    this.viewers.set(id, (this.viewers.get(id) ?? 0) + 1)
    this.stir(id)
    this.runs.wakeSoon(id)
    return () => {
      const others = (this.viewers.get(id) ?? 1) - 1
      if (others > 0) this.viewers.set(id, others)
      else this.viewers.delete(id)
      this.stir(id)
    }
  }

  /** Whether a new process could take its conversation up, with nothing of its own left behind. */
  async losesNothing(session: Session): Promise<boolean> {
    if (!this.canSleep(session)) return false
    const { id, conversationId, outcome, trouble } = session
    const provider = this.services.catalogue.get(session.provider)
    const tools = conversationId
      ? await this.services.toolsUsed(provider, conversationId, this.runs.recipes.get(id)?.home)
      : undefined
    // One that has not been stored can only begin anew.
    if (!tools) return !(outcome ?? trouble)
    return !provider.timerTools?.some((name) => tools.some((title) => title.startsWith(name)))
  }

  close(): void {
    this.isClosed = true
    for (const id of this.timers.keys()) this.stir(id)
  }

  private canSleep(session: Session): boolean {
    return this.services.sleepAfterMinutes() > 0 && this.canResume(session)
  }

  private canResume({ provider: id, mode, role }: Session): boolean {
    const provider = this.services.catalogue.all().find((one) => one.id === id)
    return (
      !role &&
      provider?.kind === 'agent' &&
      provider.transcripts !== undefined &&
      (mode === 'chat' || provider.readInput !== undefined)
    )
  }

  /** In a terminal, an agent that has timers sets one for the reset of its usage limit. Muster's own wait replaces that. */
  private awaitsReset({ provider, mode, limit }: Session): boolean {
    if (mode !== 'terminal' || !limit || limit.continues) return false
    return (
      Boolean(this.services.catalogue.get(provider).timerTools) &&
      Date.now() < limit.resetsAt + AFTER_RESET_MS
    )
  }

  private async noteHelpers(id: string): Promise<void> {
    const [run, session] = [this.runs.get(id), this.store.sessions.find(id)]
    if (!run?.tree || !session || this.beforeWork.has(run)) return
    const helpers = new Set<string>()
    this.beforeWork.set(run, helpers)
    // Also while sleep is off, since it can be switched on later.
    if (!this.canResume(session)) return
    const { all } = membersOf(run.tree.record, await this.services.processes.trees.system.glance([]))
    for (const info of all) helpers.add(keyOf(info))
  }

  /** `isUndisturbed` turns false with any key, viewer or change of state. */
  private async tryToSleep(id: string, isUndisturbed: () => boolean): Promise<void> {
    const [run, inTerminal] = [this.runs.get(id), this.runs.inTerminal(id)]
    if (!run?.tree || this.awaitsReset(this.store.sessions.get(id))) return
    const all = await this.services.processes.trees.system.list()
    if (hasBackgroundWork(membersOf(run.tree.record, all), this.beforeWork.get(run))) return
    if (!isUndisturbed() || !(await this.losesNothing(this.store.sessions.get(id)))) return
    if (inTerminal && !(await inTerminal.input.holdsNothing())) return
    await this.runs.saveScreen(id)
    const isStill = this.runs.get(id) === run && run.status.state === 'idle' && !this.runs.lockOf(id)
    if (isStill && isUndisturbed()) this.runs.sleep(id)
  }
}
