import { Emitter } from '@shared/emitter'
import type { Outcome, Session } from '@shared/model'
import type { Status } from './state'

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
  private isOpen = false
  private hasToldFailure: boolean
  private busySince: number | undefined
  private workMs = 0

  constructor(
    before: Pick<Session, 'trouble' | 'outcome'>,
    private readonly now: () => number = () => performance.now(),
  ) {
    this.trouble = before.trouble
    this.hasToldFailure = before.outcome === 'failed'
  }

  /** Call with every status, before anybody else hears of it. */
  follow({ state, evidence, outcome, detail }: Status): void {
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
