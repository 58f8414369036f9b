import { randomUUID } from 'node:crypto'
import pLimit from 'p-limit'
import { z } from 'zod'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Catalogue } from '../providers/catalogue'
import type { Records } from '../store/records'
import type { Store } from '../store/store'
import { reachesState } from './await-state'
import type { PromptQueue } from './prompt-queue'
import type { Runs } from './runs'
import type { Sleeper } from './sleep/sleeper'

/** Agents are heavy to start, so a few go at a time. One that is slow does not hold up the rest for long. */
const AT_ONCE = 3
const START_PATIENCE_MS = 4000
const HANDED_OVER = 'handed over'

/** Brings back the sessions whose wish is to run, which the previous engine's end has stopped. Agents that can sleep come back so. */
export class Restorer {
  private readonly flags: Records<boolean>
  private isClosed = false

  /** Must be made before what a killed engine left is marked as exited. */
  constructor(
    private readonly store: Store,
    private readonly runs: Runs,
    private readonly prompts: PromptQueue,
    private readonly catalogue: Catalogue,
    private readonly sleeper: Sleeper,
  ) {
    this.flags = store.records('meta', z.boolean())
    this.noteGuests()
  }

  /** At shutdown, before the sessions are stopped. */
  close(): void {
    this.isClosed = true
    this.noteGuests()
  }

  /** The next engine is this one's successor, and resumes its sessions whatever the settings say. */
  handOver(): void {
    this.flags.set(HANDED_OVER, true)
  }

  takeHandOver(): boolean {
    const wasHandedOver = this.flags.get(HANDED_OVER) === true
    if (wasHandedOver) this.flags.delete(HANDED_OVER)
    return wasHandedOver
  }

  /** What was cut off mid-turn is left for the user, since some agents would carry on with it unasked. */
  async restore(): Promise<Session[]> {
    const limit = pLimit(AT_ONCE)
    const restored = await Promise.all(
      this.store.sessions.all().map(({ id }) =>
        limit(async () => {
          const started = await this.bringBack(id).catch((error: unknown) => this.explain(id, error))
          await Promise.all(
            started.map((one) =>
              reachesState(this.store, one.id, ({ state }) => state !== 'starting', START_PATIENCE_MS),
            ),
          )
          return started
        }),
      ),
    )
    return restored.flat()
  }

  /** An agent that ran by hand in a shell that has ended comes back as a session of its own, not yet launched. */
  takeGuestOf(shell: Session): Session | undefined {
    const { guest, ...recipe } = this.runs.recipes.get(shell.id) ?? { args: [] }
    if (!guest) return undefined
    this.store.sessions.update(shell.id, { trouble: undefined, outcome: undefined }, () =>
      this.runs.recipes.set(shell.id, recipe),
    )
    if (!shell.conversationId || this.catalogue.get(guest.provider).kind !== 'agent') return undefined
    const { id } = this.store.sessions.put({
      ...shell,
      ...guest,
      id: randomUUID(),
      guest: undefined,
      queue: undefined,
    })
    this.prompts.move(shell.id, id)
    return this.store.sessions.get(id)
  }

  /** Remembers the agents that run by hand in shells which are about to end. */
  noteGuests(sessions = this.store.sessions.all()): void {
    const { recipes } = this.runs
    for (const { id, state, guest } of sessions)
      if (guest?.exited === false && state !== 'exited' && state !== 'stopping')
        recipes.set(id, {
          args: [],
          ...recipes.get(id),
          guest: { provider: guest.provider, name: guest.name },
        })
  }

  private async bringBack(id: string): Promise<Session[]> {
    const session = this.store.sessions.find(id)
    if (this.isClosed || session?.wish !== 'running' || session.state !== 'exited') return []
    if (session.role || this.runs.isLaunching(id)) return []
    const { kind } = this.catalogue.get(session.provider)
    const isCutOff = session.trouble?.kind === 'cut-off'
    if (kind !== 'shell') {
      // A custom command in a terminal is any command, and would simply be run again.
      const isCommand = kind === 'custom' && session.mode === 'terminal'
      if (isCommand || isCutOff || this.runs.recipes.get(id)?.prompt) return []
      const sleeps = !session.expectsTurn && (await this.sleeper.losesNothing(session))
      const now = this.store.sessions.find(id)
      if (this.isClosed || now?.wish !== 'running' || now.state !== 'exited' || this.runs.isLaunching(id))
        return []
      return [sleeps ? this.runs.sleep(id) : await this.runs.relaunch(now)]
    }
    const guest = this.takeGuestOf(session)
    const shell = await this.runs.relaunch({ ...session, outcome: undefined, trouble: undefined })
    return guest && !isCutOff ? [shell, await this.runs.relaunch(guest)] : [shell]
  }

  private explain(id: string, error: unknown): Session[] {
    if (!this.isClosed && this.store.sessions.find(id)?.state === 'exited')
      this.store.sessions.observe(id, {
        wish: 'stopped',
        detail: `Could not be resumed: ${messageOf(error)}`,
      })
    return []
  }
}
