import type { Unsubscribe } from '@shared/emitter'
import type { EngineEvent } from '@shared/model'
import type { ChangeLog, LoggedChange } from '../../store/change-log'

const BATCH = 200
const RETRY_MS = 50

interface Subscriber {
  send(event: EngineEvent): void
  isCongested(): boolean
}

/** Follows the change log for one client. It holds only a position, so a slow client costs no memory. */
export class Subscription {
  private readonly unsubscribe: Unsubscribe
  private timer: NodeJS.Timeout | undefined
  private hasStalled = false

  constructor(
    private readonly log: ChangeLog,
    private seq: number,
    private readonly subscriber: Subscriber,
  ) {
    this.unsubscribe = log.appended.on((change) => this.offer(change))
    // Later, so that the answer to the call comes first.
    if (seq < log.seq) this.catchUpIn(0)
  }

  close(): void {
    this.unsubscribe()
    clearTimeout(this.timer)
  }

  private offer(change: LoggedChange): void {
    if (this.timer) return
    if (this.subscriber.isCongested()) this.catchUp()
    else this.deliver(change)
  }

  private deliver(event: EngineEvent): void {
    this.seq = event.seq
    this.subscriber.send(event)
  }

  private catchUpIn(ms: number): void {
    this.timer = setTimeout(() => this.catchUp(), ms)
  }

  private catchUp(): void {
    this.timer = undefined
    if (this.subscriber.isCongested()) {
      this.hasStalled = true
      return this.catchUpIn(RETRY_MS)
    }
    if (!this.log.reaches(this.seq)) this.deliver({ type: 'reload', seq: this.log.seq })
    // A client that could not keep up gets the latest of each thing rather than every step.
    for (const change of this.log.after(this.seq, BATCH, this.hasStalled)) this.deliver(change)
    if (this.seq < this.log.seq) this.catchUpIn(0)
    else this.hasStalled = false
  }
}
