import type { Capability } from '@shared/chat'
import { Emitter } from '@shared/emitter'
import type { Session, StopEvidence } from '@shared/model'
import type { Tree } from '../../processes/trees'
import { WAITS_FOR } from '../prompt-target'
import type { PromptTarget } from '../prompt-target'
import type { Run } from '../run'
import type { Status } from '../state'
import type { Turns } from '../turns'
import { EarlyKeys } from './early-keys'

/** Stands in for an agent that is at rest and has no process. Whatever is given to it wakes it. */
export class SleepingRun implements Run {
  readonly changed = new Emitter()
  readonly keys = new EarlyKeys()
  readonly input: PromptTarget
  readonly capabilities: Capability[]
  readonly conversationId: string | undefined
  readonly isHeld = false
  readonly lock = undefined
  readonly exit = undefined
  readonly hasOldOutcome = true
  readonly preparesTurns = false
  /** Settles once the process that it had has gone. */
  readonly fallenAsleep: Promise<void>
  stopEvidence: StopEvidence | undefined
  /** Until its end has been seen. */
  private former: Run | undefined
  private isStopping = false
  private isStopped = false
  private problem: string | undefined

  constructor(
    private readonly before: Session,
    readonly turns: Turns,
    former: Run | undefined,
    wake: () => void,
  ) {
    this.former = former
    this.capabilities = before.capabilities ?? []
    this.conversationId = before.conversationId
    this.input = {
      obstacle: () => {
        if (this.status.state === 'idle') queueMicrotask(wake)
        return this.isStopped ? WAITS_FOR.exited : WAITS_FOR.starting
      },
      deliver: async () => ({ kept: 'queued', why: WAITS_FOR.starting }),
      onChange: (listener) => this.changed.on(listener),
    }
    this.fallenAsleep = this.endFormer().then((evidence) => {
      if (evidence === 'unverified') this.end(evidence, 'Its processes could not be shown to have ended')
      else this.changed.emit()
    })
  }

  get status(): Status {
    const { outcome, detail, state } = this.before
    if (this.isStopped) return { state: 'exited', evidence: 'process', outcome, detail: this.problem }
    if (this.isStopping) return { state: 'stopping', evidence: 'process', outcome }
    return { state: 'idle', evidence: 'process', outcome, detail: state === 'idle' ? detail : undefined }
  }

  get isAsleep(): boolean {
    return !this.isStopped && !this.former
  }

  get pid(): number | undefined {
    return this.former?.pid
  }

  get tree(): Tree | undefined {
    return this.former?.tree
  }

  /** It has nothing to start or interrupt. */
  async start(): Promise<void> {}
  async interrupt(): Promise<void> {}

  async apply(): Promise<boolean> {
    return false
  }

  async compact(): Promise<void> {
    throw new Error('It is asleep.')
  }

  async stop(): Promise<StopEvidence> {
    // Its process can take seconds to go, and nothing may wake it meanwhile.
    this.isStopping = true
    if (this.former) this.changed.emit()
    await this.fallenAsleep
    const evidence = await this.endFormer()
    this.turns.wasStopped = true
    this.end(evidence, this.problem)
    return evidence
  }

  end(evidence: StopEvidence, problem?: string): void {
    Object.assign(this, { isStopped: true, stopEvidence: evidence, problem })
    this.changed.emit()
  }

  private async endFormer(): Promise<StopEvidence> {
    const evidence = (await this.former?.stop()) ?? 'clean'
    if (evidence !== 'unverified') this.former = undefined
    return evidence
  }
}
