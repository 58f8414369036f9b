import type { Session } from '@shared/model'
import { plural } from '@shared/text'

const MOST_NAMED = 5

export interface Announcement {
  title: string
  body: string
  /** Where a click leads. */
  sessionId: string
}

/** A state that is entered anew has a new time. */
const eventOf = ({ state, since }: Session): string => `${state} ${since}`

const verbOf = ({ state, outcome }: Session): string =>
  state === 'waiting'
    ? 'needs you'
    : outcome === 'failed'
      ? 'failed'
      : outcome === 'interrupted'
        ? 'stopped'
        : 'finished'

/** Remembers what the user has been told, so that each event is announced once. */
export class Announcements {
  private readonly told = new Map<string, string>()
  private readonly stopped = new Set<string>()
  /** Those that came back from a restart still unread, and have done nothing since. */
  private readonly carriedOver = new Set<string>()
  private readonly pending = new Map<string, Session>()

  /** Returns whether there is something to announce. A pane in view is marked read, which withdraws its news. */
  note(session: Session): boolean {
    const { id, state, unread } = session
    // What the user stopped is no news, even if it was unread before.
    if (state === 'stopping') this.stopped.add(id)
    else if (state !== 'exited') this.stopped.delete(id)
    if (state === 'starting' && unread) this.carriedOver.add(id)
    else if (state !== 'idle' && state !== 'unknown') this.carriedOver.delete(id)
    const hasBrokenDown = session.mode === 'chat' && session.outcome === 'failed'
    const isOld = (this.stopped.has(id) && !hasBrokenDown) || this.carriedOver.has(id)
    const isNews = unread && state !== 'busy' && state !== 'starting' && state !== 'stopping' && !isOld
    if (isNews && this.told.get(id) !== eventOf(session)) this.pending.set(id, session)
    else this.pending.delete(id)
    return this.pending.size > 0
  }

  forget(sessionId: string): void {
    this.pending.delete(sessionId)
    this.told.delete(sessionId)
    this.stopped.delete(sessionId)
    this.carriedOver.delete(sessionId)
  }

  /** One announcement for all that has gathered, led by whoever needs the user. */
  take(titleOf: (session: Session) => string): Announcement | undefined {
    const sessions = [...this.pending.values()].sort(
      (a, b) => Number(b.state === 'waiting') - Number(a.state === 'waiting'),
    )
    this.pending.clear()
    for (const session of sessions) this.told.set(session.id, eventOf(session))
    const [first] = sessions
    if (!first) return undefined
    if (sessions.length === 1)
      return {
        sessionId: first.id,
        title: `${titleOf(first)} ${verbOf(first)}`,
        body: first.detail ?? first.name,
      }
    return {
      sessionId: first.id,
      title: `News from ${plural(sessions.length, 'session')}`,
      body: sessions
        .slice(0, MOST_NAMED)
        .map((session) => `${titleOf(session)} ${verbOf(session)}`)
        .join('\n'),
    }
  }
}
