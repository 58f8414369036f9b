import { setTimeout as delay } from 'node:timers/promises'
import { MusterError, messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Sessions } from '../sessions/sessions'
import type { Store } from '../store/store'
import type { Transcripts } from './transcripts'

const IS_LIMIT =
  /usage limit|limit reached|hit your .{0,30}limit|out of (extra )?usage|quota|exhausted your capacity/i
/** An agent writes its transcript a moment after it shows the failure. */
const TRANSCRIPT_DELAYS_MS = [300, 1500]
/** Timers stand still while a machine sleeps. */
const LONGEST_WAIT_MS = 60_000

/** When a usage limit resets, by an agent's own words. Agents give the time in the machine's zone. */
export async function resetTimeIn(text: string | undefined, now: number): Promise<number | undefined> {
  if (!text || !IS_LIMIT.test(text)) return undefined
  const seconds = /\|(\d{10})\b/.exec(text)?.[1]
  if (seconds) return Number(seconds) * 1000
  const when = /(?:resets?|try again)\b([^]{1,80})/i
    .exec(text)?.[1]
    ?.replace(/\(.*/s, '')
    .replace(/^ after/, ' in')
    .replace(/(\d[hm])(?=\d)/g, '$1 ')
  const [found] = when
    ? (await import('chrono-node/en')).parse(when, new Date(now), { forwardDate: true })
    : []
  if (!found) return undefined
  // A time that is given to the minute may be up to a minute early, and one that has just passed is not tomorrow's.
  const time = found.date().getTime() + (found.start.isCertain('second') ? 0 : 60_000)
  const yesterday = time - 24 * 3600_000
  return !found.start.isCertain('day') && yesterday > now ? yesterday : time
}

/** Notes on a session when the usage limit that stopped it resets, and continues it then if it is asked to. */
export class UsageLimits {
  private readonly examined = new Map<string, number>()
  private timer: NodeJS.Timeout | undefined
  private isClosed = false

  constructor(
    private readonly store: Store,
    private readonly sessions: Sessions,
    private readonly transcripts: Transcripts,
    private readonly recovered: Promise<void>,
    private readonly log: (line: string) => void,
  ) {
    store.log.appended.on((change) => {
      if (change.type === 'session.removed') this.examined.delete(change.sessionId)
      if (change.type !== 'session.updated') return
      const { id, state, outcome, since, limit } = change.session
      if (state !== 'idle' || outcome !== 'failed' || limit || this.examined.get(id) === since) return
      this.examined.set(id, since)
      // Most failures are no limit, and have no transcript to say so.
      this.examine(change.session).catch(() => undefined)
    })
    this.schedule()
  }

  setContinues(id: string, continues: boolean): Session {
    const { limit, name } = this.store.sessions.get(id)
    if (!limit) throw new MusterError('conflict', `${name} is not waiting for a usage limit to reset.`)
    const session = this.store.sessions.update(id, { limit: { ...limit, continues } })
    this.schedule()
    return session
  }

  close(): void {
    this.isClosed = true
    clearTimeout(this.timer)
  }

  private async examine({ id, since, detail, provider, guest, conversationId }: Session): Promise<void> {
    let resetsAt = await resetTimeIn(detail, since)
    // A reason that is no limit settles it. Some agents give none in a terminal.
    for (const ms of conversationId && (!detail || IS_LIMIT.test(detail)) ? TRANSCRIPT_DELAYS_MS : []) {
      await delay(ms, undefined, { ref: false })
      if (this.isClosed) return
      const wanted = await this.transcripts.wanted({
        provider: guest?.provider ?? provider,
        id: conversationId ?? '',
      })
      const failure = await this.transcripts.library.call('lastFailure', wanted).catch(() => undefined)
      if (!failure?.text) continue
      const exact =
        IS_LIMIT.test(failure.text) && (failure.resetsAt ?? 0) > since ? failure.resetsAt : undefined
      resetsAt = exact ?? resetsAt ?? (await resetTimeIn(failure.text, since))
      break
    }
    if (resetsAt && !this.isClosed && this.store.sessions.find(id)?.since === since)
      this.store.sessions.observe(id, { limit: { resetsAt } })
  }

  private schedule(): void {
    clearTimeout(this.timer)
    const waiting = this.store.sessions
      .all()
      .flatMap(({ id, limit }) => (limit?.continues ? { id, ...limit } : []))
    if (waiting.length === 0 || this.isClosed) return
    const soonest = Math.min(...waiting.map(({ resetsAt }) => resetsAt))
    this.timer = setTimeout(
      () => {
        for (const { id, limit } of this.store.sessions.all())
          if (limit?.continues && limit.resetsAt <= Date.now())
            this.carryOn(id).catch((error: unknown) =>
              this.log(`Could not continue after a usage limit: ${messageOf(error)}`),
            )
        this.schedule()
      },
      Math.min(LONGEST_WAIT_MS, Math.max(0, soonest - Date.now())),
    ).unref()
  }

  private async carryOn(id: string): Promise<void> {
    this.store.sessions.observe(id, { limit: undefined })
    this.sessions.prompts.enqueue(id, 'The usage limit has reset. Please continue.')
    this.sessions.prompts.advance(id)
    await this.recovered
    if (this.store.sessions.get(id).state === 'exited' && !this.sessions.runs.isLaunching(id))
      await this.sessions.resume(id)
  }
}
