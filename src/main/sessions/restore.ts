import pLimit from 'p-limit'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Shelf } from '../store/shelf'
import type { Store } from '../store/store'
import { reachesState } from './await-state'

/** Agents are heavy to start, so a few go at a time. One that is slow does not hold up the rest for long. */
const AT_ONCE = 3
const START_PATIENCE_MS = 4000

/** Brings back the sessions that were running when the previous engine ended. */
export class Restorer {
  /** Each as it last was while it ran. */
  private readonly left: Shelf<Session>

  /** Must be made before `Sessions`, which marks what a killed engine left as exited. */
  constructor(private readonly store: Store) {
    this.left = store.shelf('left-running')
    this.noteRunning()
  }

  noteRunning(): void {
    for (const session of this.store.sessions.all())
      if (session.state !== 'exited' && session.state !== 'stopping') this.left.set(session.id, session)
  }

  /** The user has taken this session in hand. */
  forget(id: string): void {
    this.left.delete(id)
  }

  /** What was cut off mid-turn is left for the user, since some agents would carry on with it unasked. */
  async restore(sessions: { restore(was: Session): Promise<Session[]> }): Promise<Session[]> {
    const limit = pLimit(AT_ONCE)
    const restored = await Promise.all(
      this.left.all().map((was) =>
        limit(async () => {
          if (!this.left.get(was.id)) return []
          const started = await sessions.restore(was).catch((error: unknown) => this.explain(was.id, error))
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

  private explain(id: string, error: unknown): Session[] {
    if (this.store.sessions.find(id)?.state === 'exited')
      this.store.sessions.update(id, { detail: `Could not be resumed: ${messageOf(error)}` })
    return []
  }
}
