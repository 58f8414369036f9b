import { randomUUID } from 'node:crypto'
import { messageOf } from '@shared/errors'
import type { Session } from '@shared/model'
import type { Conversations } from '../../sessions/chat/conversations'
import type { TaskContext } from '../../tasks/context'
import type { Transcripts } from '../../transcripts/transcripts'
import { limitBehind } from '../../transcripts/usage-limit'
import type { Backlog } from '../backlog/backlog'
import type { Clock } from '../clock'
import { AFTER_RESET } from '../continue-later'
import type { Scheduler } from '../scheduler'
import { limitSteps, waitText } from '../steps/limit'
import type { LimitEvent, LimitFacts, LimitResult, LimitWait } from '../steps/limit'
import type { Runner } from '../workflow'
import type { Accounts } from './accounts'
import { HandOver } from './hand-over'
import type { Outlooks } from './outlooks'
import { MOST_RELAPSES } from './spell'
import type { Spell } from './spell'

export type Failure = Pick<LimitWait, 'at' | 'detail' | 'wasInTurn'>

export interface WaitParts {
  scheduler: Scheduler
  clock: Clock
  backlog: Backlog
  transcripts: Transcripts
  conversations: Conversations
}

/** Has unattended work that a usage limit has stopped go on: at the reset, or with another agent. */
export class LimitWaits {
  private readonly runner: Runner<LimitWait, { problem?: string }, LimitEvent>
  private readonly handOver: HandOver

  constructor(
    private readonly context: TaskContext,
    private readonly parts: WaitParts & { accounts: Accounts; outlooks: Outlooks },
  ) {
    this.handOver = new HandOver(context, parts)
    this.runner = parts.scheduler.define(limitSteps, {
      facts: (state, { sessionId = '' }) => this.factsOf(sessionId, state),
      perform: async (state, { sessionId = '' }, signal) => ({
        ...(await this.perform(context.store.sessions.get(sessionId), state, signal)),
        at: state.at,
      }),
      paused: ({ sessionId = '' }) => this.show(sessionId, false),
      finished: (end, { taskId = '', sessionId = '' }) => {
        this.show(sessionId, false)
        if (end?.problem)
          context.store.timeline.add(
            taskId,
            'limit',
            `It could not go on after a usage limit. ${end.problem}`,
          )
      },
    })
  }

  /** At once, so that the task neither needs the user nor gives its slot away before it is known why it failed. */
  begin({ id: sessionId, taskId }: Session, failure: Failure): void {
    const subject = { taskId, sessionId }
    const state: LimitWait = { ...failure, phase: 'examining', successorId: randomUUID() }
    if (this.runner.stateOf(subject)) return this.runner.send(subject, { type: 'failed-again', state })
    this.runner.add(subject, state, (write) => {
      try {
        write()
      } catch {
        // The disk is full. The scheduler stores it with its next step.
      }
    })
  }

  /** For a turn that the user has begun, or the agent itself. */
  overtake(sessionId: string): void {
    const { scheduler } = this.parts
    const wait = scheduler.find('limit', { sessionId })
    if (!wait) return
    this.context.sessions.carryingOn.emit(sessionId)
    if (wait.isPaused || this.runner.stateOf({ sessionId })?.phase !== 'acting')
      void scheduler.cancel(wait.id)
  }

  /** Notes the limit behind a failed turn, if there is one, on its account and its session. */
  async examine(session: Session, { at, detail }: Failure, signal: AbortSignal): Promise<Spell | undefined> {
    const { store } = this.context
    const { transcripts, outlooks, accounts } = this.parts
    const { id, model, guest, name } = session
    const wish = outlooks.wishOf(session)
    const found = await limitBehind(transcripts, session, { at, detail, home: wish.home }, signal)
    if (!found) return undefined
    const account = await outlooks.accountOf(wish)
    signal.throwIfAborted()
    const spell = accounts.note({ account, name: guest?.name ?? name, model, at, ...found })
    const present = store.sessions.find(id)
    // A time that has already proved wrong is no use.
    const resetsAt = spell.relapses > 0 && (found.resetsAt ?? 0) < spell.until ? undefined : found.resetsAt
    if (present && present.state !== 'busy' && spell.relapses < MOST_RELAPSES)
      store.sessions.observe(id, {
        limit: resetsAt ? { resetsAt } : { resetsAt: spell.until, isGuess: true },
      })
    return spell
  }

  private factsOf(sessionId: string, { phase }: LimitWait): LimitFacts {
    const session = this.context.store.sessions.find(sessionId)
    return {
      isWanted: Boolean(session?.trouble && session.limit?.continues),
      outlook:
        session && phase === 'waiting'
          ? this.parts.outlooks.of(this.parts.outlooks.wishOf(session))
          : undefined,
    }
  }

  private async perform(session: Session, state: LimitWait, signal: AbortSignal): Promise<LimitResult> {
    if (state.phase === 'acting') return this.act(session, state, signal)
    if (state.phase === 'queued') {
      await this.parts.backlog.slotFor(session.taskId ?? '', signal)
      return { type: 'slot' }
    }
    const spell = await this.examine(session, state, signal)
    if (spell && spell.relapses >= MOST_RELAPSES)
      throw new Error(`${spell.name} has been tried ${MOST_RELAPSES} times since, in vain.`)
    if (spell) await this.leaveDialog(session.id)
    return { type: spell ? 'limited' : 'over' }
  }

  /** No prompt gets past it, and its keys may buy something or change the model. */
  private async leaveDialog(id: string): Promise<void> {
    const { store, sessions } = this.context
    if (store.sessions.get(id).state !== 'waiting') return
    await sessions.stop(id)
    const trouble = { kind: 'failed', detail: 'It has reached its usage limit' } as const
    const run = sessions.runs.get(id)
    if (run) run.turns.trouble = trouble
    store.sessions.observe(id, { trouble })
  }

  private async act(before: Session, state: LimitWait, signal: AbortSignal): Promise<LimitResult> {
    const { store, sessions } = this.context
    const { outlooks } = this.parts
    const { id, taskId = '', name } = before
    const { successorId, refusal } = state
    const note = (text: string): void => store.timeline.add(taskId, 'limit', text)
    const wait = (text: string, newRefusal?: string): LimitResult => {
      this.show(id, true)
      if (text !== state.text) note(`${text} The task waits.`)
      return { type: 'wait', text, refusal: newRefusal }
    }
    const handedOver = (): LimitResult => {
      this.handOver.complete(store.sessions.get(id), successorId)
      return { type: 'over' }
    }
    if (store.sessions.find(successorId)) return handedOver()

    const outlook = await outlooks.afresh(outlooks.wishOf(before))
    signal.throwIfAborted()
    const session = store.sessions.get(id)
    // It has gone on meanwhile, or been rewound or dismissed.
    if (!session.trouble) return { type: 'over' }
    if (outlook.way === 'wait') return wait(outlook.text)
    if (outlook.way === 'free') {
      const text = this.hasItsPrompt(session, state) ? AFTER_RESET : undefined
      await sessions.carryOn(id, { text, isUnasked: true })
      note(`${name} goes on after its usage limit.`)
      return { type: 'over' }
    }
    const { agent, limit } = outlook
    if (refusal) return wait(waitText(limit, refusal))
    try {
      await this.handOver.begin(session, successorId, agent.params, signal)
    } catch (error) {
      signal.throwIfAborted()
      const why = `${agent.name} could not take over. ${messageOf(error)}`
      return wait(waitText(limit, why), why)
    }
    note(`${limit}, so the work was handed to ${agent.name}.`)
    return handedOver()
  }

  /** Otherwise it has to be given that again. */
  private hasItsPrompt({ id, mode, state, conversationId }: Session, { wasInTurn }: LimitWait): boolean {
    const sent = this.context.sessions.prompts.ofLastTurn(id)?.id
    const item = mode === 'chat' && sent ? this.parts.conversations.of(id).find(sent) : undefined
    const wasRefused = item?.kind === 'user' && item.status === 'not-sent'
    return wasInTurn && !wasRefused && (conversationId !== undefined || state !== 'exited')
  }

  /** As "Continue then", which the user can switch off. */
  private show(id: string, continues: boolean): void {
    const { sessions } = this.context.store
    const { limit } = sessions.find(id) ?? {}
    if (limit) sessions.observe(id, { limit: { ...limit, continues } })
  }
}
