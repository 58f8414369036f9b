import { Emitter } from '@shared/emitter'
import type { Outcome, Session } from '@shared/model'
import type { Status } from './state'

/** Each turn costs checkpoints and a count of changes. Those that come faster than this are taken for one. */
const MOST_TURNS_A_SECOND = 50

export interface TurnEnd {
  /** `cut-off` means that its process was ended, where `interrupted` leaves the agent running. */
  outcome: Outcome | 'cut-off'
  detail?: string
  /** How long the agent was busy, by a clock that cannot be set. */
  workMs: number
  /** False for a failure between turns. */
  wasInTurn: boolean
}

/** Tells from one run's states where its turns begin and end. Nothing else decides that. */
export class Turns {
  readonly began = new Emitter()
  /** Also for a failure that comes between turns, such as a crash. */
  readonly ended = new Emitter<TurnEnd>()
  trouble: Session['trouble']
  /** Muster has asked the run to end. */
  wasStopped = false
  isOpen = false
  private hasToldFailure: boolean
  private busySince: number | undefined
  private workMs = 0
  private recent = { since: -Infinity, count: 0 }
  private lateEnd: NodeJS.Timeout | undefined

  constructor(
    before: Pick<Session, 'trouble' | 'outcome'>,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.trouble = before.trouble
    this.hasToldFailure = before.outcome === 'failed'
  }

  /** Call with every status, before anybody else hears of it. */
  follow(status: Status): void {
    const { state, evidence, outcome, detail } = status
    clearTimeout(this.lateEnd)
    const now = this.now()
    const isBusy = state === 'busy' && evidence !== 'foreground'
    this.workMs += now - (this.busySince ?? now)
    this.busySince = isBusy ? now : undefined
    // The end is told at the exit, when it is known whether a failure was the cause.
    if (state === 'stopping') return void (this.wasStopped = true)
    if (isBusy || (state === 'waiting' && this.isOpen)) return this.begin()

    const hasFailed = outcome === 'failed'
    const isNews = this.isOpen || (hasFailed && !this.hasToldFailure)
    this.hasToldFailure ||= hasFailed
    if (!isNews) return
    if (now - this.recent.since >= 1000) this.recent = { since: now, count: 0 }
    if (++this.recent.count > MOST_TURNS_A_SECOND && this.isOpen && state !== 'exited') {
      this.lateEnd = setTimeout(() => this.follow(status), this.recent.since + 1000 - now).unref()
      return
    }
    const end = hasFailed ? 'failed' : this.wasStopped ? 'cut-off' : (outcome ?? 'done')
    const { workMs, isOpen: wasInTurn } = this
    Object.assign(this, { isOpen: false, workMs: 0 })
    if (end === 'failed' || end === 'cut-off')
      this.trouble = { kind: end, detail: hasFailed ? detail : undefined }
    this.ended.emit({
      outcome: end,
      detail: hasFailed ? detail : undefined,
      workMs: Math.round(workMs),
      wasInTurn,
    })
  }

  private begin(): void {
    if (this.isOpen) return
    Object.assign(this, { isOpen: true, hasToldFailure: false, trouble: undefined })
    this.began.emit()
  }
}
