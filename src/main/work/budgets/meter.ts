import { setTimeout as delay } from 'node:timers/promises'
import { isAgent } from '@shared/agents'
import type { SessionTally, Spent } from '@shared/budget'
import { NOTHING_SPENT } from '@shared/budget-text'
import { Emitter } from '@shared/emitter'
import type { Lifetime } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Session, Task } from '@shared/model'
import { PROVIDERS } from '../../providers/index'
import { agentsOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'
import { KeyedQueue } from '../../tasks/keyed-queue'
import type { Transcripts } from '../../transcripts/transcripts'
import { tallyFor, totalOf, withCount } from './tally'

const TICK_MS = 2000
/** A longer gap between two ticks means that the machine slept, which some systems' monotonic clocks count. */
const LONGEST_GAP_MS = 30_000
/** An agent writes its transcript a moment after its turn has ended. */
const [SETTLING_MS, LATE_MS] = [400, 1500]
/** Reading transcripts may take one part in this many of the time. */
const REST_FACTOR = 10

/** An agent that reports nothing may well be at work. One that waits for an answer is not. */
const isSpending = (session: Session): boolean =>
  isAgent(session) &&
  (session.state === 'unknown' || (session.state === 'busy' && session.evidence !== 'foreground'))

const hasTranscripts = ({ provider, guest }: Session): boolean =>
  PROVIDERS.some(({ id, transcripts }) => transcripts && id === (guest?.provider ?? provider))

/** Counts the time and the tokens of tasks that are under a budget. It has a timer only while one of them is at work. */
export class Meter {
  readonly spent = new Emitter<{ taskId: string; more: Spent }>()
  /** By session, up to when its time has been counted. */
  private readonly busy = new Map<string, { taskId: string; until: number }>()
  private readonly settling = new Map<string, Promise<void>>()
  private readonly counts = new KeyedQueue()
  private readonly ended = new AbortController()
  private timer: NodeJS.Timeout | undefined
  private restsUntil = 0

  constructor(
    private readonly context: TaskContext,
    private readonly transcripts: Transcripts,
    private readonly isMetered: (task: Task) => boolean,
    lifetime: Lifetime,
  ) {
    lifetime.own(
      () => this.close(),
      context.store.log.appended.on((change) => {
        if (change.type === 'session.updated') this.follow(change.session)
      }),
    )
  }

  get tasksAtWork(): string[] {
    return [...new Set(Array.from(this.busy.values(), ({ taskId }) => taskId))]
  }

  /** Resolves once the turn that has ended last is counted. */
  async settled(taskId: string): Promise<void> {
    await this.settling.get(taskId)
  }

  /** Brings a task up to date with what it has spent while nothing was counted. That is no news for `spent`. */
  async catchUp(taskId: string): Promise<void> {
    const { store } = this.context
    if (this.tasksAtWork.includes(taskId)) return
    await this.count(taskId, false)
    const task = store.tasks.find(taskId)
    if (!task) return
    const { spent = NOTHING_SPENT, workMs = 0 } = task
    const ms = agentsOf(store, taskId)
      .filter(isSpending)
      .reduce((sum, { since }) => sum + Math.max(0, Date.now() - since), workMs)
    store.tasks.observe(taskId, { spent: { ...spent, ms: Math.max(spent.ms, ms) } })
  }

  /** Call when a task may have come under a budget. */
  include(taskId: string): void {
    for (const session of agentsOf(this.context.store, taskId)) this.follow(session)
  }

  private follow(session: Session): void {
    const { id, taskId = '' } = session
    const task = this.context.store.tasks.find(taskId)
    const isBusy = task !== undefined && isSpending(session) && this.isMetered(task)
    const was = this.busy.get(id)
    if (isBusy && !was) this.busy.set(id, { taskId, until: performance.now() })
    if (!isBusy && was) {
      this.busy.delete(id)
      const settling = this.settle(taskId, was).finally(() => {
        if (this.settling.get(taskId) === settling) this.settling.delete(taskId)
      })
      this.settling.set(taskId, settling)
    }
    if (this.busy.size > 0) this.timer ??= setInterval(() => void this.tick(), TICK_MS).unref()
    else {
      clearInterval(this.timer)
      this.timer = undefined
    }
  }

  private async tick(): Promise<void> {
    for (const [id, entry] of Array.from(this.busy)) {
      this.takeTime(entry)
      const session = this.context.store.sessions.find(id)
      if (session) this.follow(session)
      else this.busy.delete(id)
    }
    const began = performance.now()
    if (began < this.restsUntil) return
    this.restsUntil = Infinity
    for (const taskId of this.tasksAtWork) await this.count(taskId)
    this.restsUntil = began + Math.min(LONGEST_GAP_MS, (performance.now() - began) * REST_FACTOR)
  }

  private async settle(taskId: string, entry: { taskId: string; until: number }): Promise<void> {
    // Out of the write that has told of it.
    await Promise.resolve()
    if (this.ended.signal.aborted) return
    this.takeTime(entry)
    const countAfter = (ms: number): Promise<void> =>
      delay(ms, undefined, { ref: false }).then(() => this.count(taskId))
    if (!agentsOf(this.context.store, taskId).some(hasTranscripts)) return this.count(taskId)
    await countAfter(SETTLING_MS)
    void countAfter(LATE_MS)
  }

  private takeTime(entry: { taskId: string; until: number }): void {
    const ms = Math.round(performance.now() - entry.until)
    entry.until += ms
    this.add(entry.taskId, { tokens: 0, ms: Math.min(LONGEST_GAP_MS, ms) })
  }

  private count(taskId: string, isNews = true): Promise<void> {
    const { store, log } = this.context
    return this.counts
      .run(taskId, async () => {
        if (this.ended.signal.aborted) return
        const tallies = { ...store.tasks.find(taskId)?.tallies }
        const before = totalOf(tallies)
        for (const session of agentsOf(store, taskId))
          tallies[session.id] = await this.tally(session, tallies[session.id])
        if (!this.ended.signal.aborted)
          this.add(taskId, { tokens: totalOf(tallies) - before, ms: 0 }, tallies, isNews)
      })
      .catch((error: unknown) => log(`A task's tokens could not be counted: ${messageOf(error)}`))
  }

  /** A transcript also tells of a turn that is under way, and of an agent in a terminal. */
  private async tally(session: Session, before: SessionTally | undefined): Promise<SessionTally> {
    const { store, sessions } = this.context
    const {
      id,
      taskId = '',
      provider,
      guest,
      name,
      mode,
      usage: { inputTokens = 0, outputTokens = 0 } = {},
    } = session
    const tally = tallyFor(before, session)
    const { conversationId, since } = tally
    const isRead = hasTranscripts(session)
    if (!before && !isRead && mode === 'terminal' && store.tasks.find(taskId)?.budget?.tokens)
      store.timeline.add(
        taskId,
        'limit',
        `${guest?.name ?? name} does not tell its tokens, so no budget counts them.`,
      )
    const read = async (): Promise<number> => {
      const home = sessions.runs.recipes.get(id)?.home
      const wanted = await this.transcripts.wanted({
        provider: guest?.provider ?? provider,
        id: conversationId ?? '',
        home,
      })
      return this.transcripts.library.call('tokensSince', { ...wanted, since })
    }
    const stored = isRead && conversationId ? await read().catch(() => 0) : 0
    // After a rewind, what it reports holds calls that are in `earlier`.
    const reported = isRead && tally.earlier > 0 ? 0 : inputTokens + outputTokens
    return withCount(tally, stored || reported, Date.now())
  }

  private add(taskId: string, more: Spent, tallies?: Task['tallies'], isNews = true): void {
    const { tasks } = this.context.store
    const task = tasks.find(taskId)
    if (!task) return
    const { tokens, ms } = task.spent ?? NOTHING_SPENT
    tasks.observe(taskId, {
      spent: { tokens: tokens + more.tokens, ms: ms + more.ms },
      tallies: tallies ?? task.tallies,
    })
    if (isNews && more.tokens + more.ms > 0) this.spent.emit({ taskId, more })
  }

  private close(): void {
    this.ended.abort()
    clearInterval(this.timer)
  }
}
