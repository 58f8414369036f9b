import { isDueToStart } from '@shared/agents'
import { Emitter } from '@shared/emitter'
import type { Session, Task } from '@shared/model'
import type { Connection } from '../rpc/connection'
import type { Sessions } from '../../sessions/sessions'
import type { Store } from '../../store/store'
import type { Work } from '../../work/work'
import { isGoingOn } from '../../work/workflow'
import type { EngineOptions } from './options'

interface Needed {
  store: Store
  sessions: Sessions
  work: Work
  recovered: Promise<void>
}

/** A draft that is cleared leaves no event. */
const LOOK_MS = 500
const UNUSED_MS = Number(process.env.MUSTER_UNUSED_MS) || 60_000

/** A command is not run again by a successor, and an agent that reports nothing may be at work. */
const wouldSuffer = ({ state, lock, queue, role, provider, mode }: Session): boolean =>
  state !== 'exited' &&
  (state !== 'idle' ||
    Boolean(lock ?? role) ||
    Boolean(queue?.some(({ status }) => status === 'sending')) ||
    (provider === 'custom' && mode === 'terminal'))

const isUnderWay = ({ operation, reviewer }: Task): boolean => (operation ?? reviewer) !== undefined

/** Ends the engine when it is asked to, or when nothing would be lost by it. */
export class StopRequests {
  readonly changed = new Emitter()
  private readonly askers = new Set<Connection>()
  private looking: NodeJS.Timeout | undefined
  private unused: NodeJS.Timeout | undefined

  constructor(
    private readonly parts: Needed,
    private readonly stop: EngineOptions['onStop'],
  ) {}

  get isPending(): boolean {
    return this.askers.size > 0
  }

  async holdingUp(): Promise<string[]> {
    const { store, sessions, recovered } = this.parts
    await recovered
    const drafting = new Set<string>()
    for (const { id, state } of store.sessions.all())
      if (state === 'idle' && (await sessions.runs.inTerminal(id)?.input.holdsDraft())) drafting.add(id)
    // After the waiting, so that this is still true when the caller acts on it.
    return [
      ...store.sessions.all().filter((session) => wouldSuffer(session) || drafting.has(session.id)),
      ...store.tasks.all().filter((task) => isUnderWay(task) || this.hasWork(task.id)),
    ].map(({ id }) => id)
  }

  now(why: 'now' | 'idle' = 'now'): void {
    this.parts.sessions.restorer.handOver()
    // The caller's answer goes first.
    queueMicrotask(() => this.stop(why))
  }

  whenIdle(connection: Connection, isWanted: boolean): void {
    connection.hold('stopRequests', isWanted ? () => this.withdraw(connection) : undefined)
    if (!isWanted) return
    this.askers.add(connection)
    this.changed.emit()
    this.looking ??= setInterval(() => void this.look().catch(() => undefined), LOOK_MS)
  }

  /** Ends an engine that has had no client and no session for a while. Call it when either may have changed. */
  noteUse(hasClients: boolean): void {
    if (hasClients || this.parts.store.sessions.all().some(({ state }) => state !== 'exited')) {
      clearTimeout(this.unused)
      this.unused = undefined
    } else this.unused ??= setTimeout(() => this.endIfUnused(), UNUSED_MS).unref()
  }

  close(): void {
    clearInterval(this.looking)
    clearTimeout(this.unused)
    this.askers.clear()
  }

  private hasWork(taskId: string): boolean {
    return this.parts.work.scheduler
      .of(taskId)
      .some((workflow) => workflow.kind !== 'continue' && !workflow.isParked && isGoingOn(workflow))
  }

  /** Between two of its tasks, nothing else shows that it is running. */
  private isBacklogRunning(): boolean {
    const { store, work } = this.parts
    const { pause } = work.backlogState.status
    return store.tasks.all().some((task) => isDueToStart(task, pause))
  }

  private endIfUnused(): void {
    this.unused = undefined
    const { scheduler, schedules } = this.parts.work
    const isWaiting = scheduler.list().some(isGoingOn) || this.isBacklogRunning() || schedules.isAnyActive
    if (!isWaiting && !this.parts.store.tasks.all().some(isUnderWay)) this.stop('unused')
  }

  private withdraw(connection: Connection): void {
    this.askers.delete(connection)
    if (this.isPending) return
    clearInterval(this.looking)
    this.looking = undefined
    this.changed.emit()
  }

  private async look(): Promise<void> {
    if ((await this.holdingUp()).length === 0 && this.isPending && !this.isBacklogRunning()) this.now('idle')
  }
}
