import { randomUUID } from 'node:crypto'
import pLimit from 'p-limit'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Catalogue } from '../providers/catalogue'
import type { Shelf } from '../store/shelf'
import type { Store } from '../store/store'
import { reachesState } from './await-state'
import type { Runs } from './runs'
import { isAtWork } from './session-view'

/** Agents are heavy to start, so a few go at a time. One that is slow does not hold up the rest for long. */
const AT_ONCE = 3
const START_PATIENCE_MS = 4000

/** Brings back the sessions that were running when the previous engine ended. */
export class Restorer {
  /** Each as it last was while it ran. */
  private readonly left: Shelf<Session>
  private isClosed = false

  /** Must be made before what a killed engine left is marked as exited. */
  constructor(
    private readonly store: Store,
    private readonly runs: Runs,
    private readonly catalogue: Catalogue,
  ) {
    this.left = store.shelf('left-running')
    this.noteRunning()
  }

  /** At shutdown, before the sessions are stopped. */
  close(): void {
    this.isClosed = true
    this.noteRunning()
  }

  private noteRunning(): void {
    for (const session of this.store.sessions.all())
      if (session.state !== 'exited' && session.state !== 'stopping') this.left.set(session.id, session)
  }

  /** The next engine is this one's successor, and resumes its sessions whatever the settings say. */
  handOver(): void {
    this.store.shelf('meta').set('handed over', true)
  }

  takeHandOver(): boolean {
    const meta = this.store.shelf('meta')
    const wasHandedOver = meta.get('handed over') === true
    meta.delete('handed over')
    return wasHandedOver
  }

  /** The user has taken this session in hand. */
  forget(id: string): void {
    this.left.delete(id)
  }

  /** What was cut off mid-turn is left for the user, since some agents would carry on with it unasked. */
  async restore(): Promise<Session[]> {
    const limit = pLimit(AT_ONCE)
    const restored = await Promise.all(
      this.left.all().map((was) =>
        limit(async () => {
          if (this.isClosed || !this.left.get(was.id)) return []
          this.forget(was.id)
          const started = await this.bringBack(was).catch((error: unknown) => this.explain(was.id, error))
          await Promise.all(
            started.map(({ id }) =>
              reachesState(this.store, id, ({ state }) => state !== 'starting', START_PATIENCE_MS),
            ),
          )
          return started
        }),
      ),
    )
    return restored.flat()
  }

  private async bringBack(was: Session): Promise<Session[]> {
    const { id, guest, conversationId } = was
    const session = this.store.sessions.find(id)
    if (session?.state !== 'exited' || session.role || this.runs.isLaunching(id)) return []
    const { kind } = this.catalogue.get(session.provider)
    if (kind !== 'shell') {
      // A custom command in a terminal is any command, and would simply be run again.
      const isCommand = kind === 'custom' && session.mode === 'terminal'
      return isCommand || isAtWork(was) || this.runs.recipes.get(id)?.prompt
        ? []
        : [await this.runs.relaunch(session)]
    }

    const shell = await this.runs.relaunch({ ...session, outcome: undefined })
    if (!guest || guest.exited || !conversationId || this.catalogue.get(guest.provider).kind !== 'agent')
      return [shell]
    // An agent that was started by hand comes back as a session of its own.
    const successor = this.store.sessions.put({
      ...session,
      id: randomUUID(),
      provider: guest.provider,
      name: guest.name,
      conversationId,
      guest: undefined,
      queue: undefined,
    })
    return isAtWork(was) ? [shell] : [shell, await this.runs.relaunch(successor)]
  }

  private explain(id: string, error: unknown): Session[] {
    if (!this.isClosed && this.store.sessions.find(id)?.state === 'exited')
      this.store.sessions.observe(id, { detail: `Could not be resumed: ${messageOf(error)}` })
    return []
  }
}
