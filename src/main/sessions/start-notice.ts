import type { Terminal } from '../terminals/terminal'
import { AfterActivity } from './after-activity'
import type { Signal } from './state'

/** A key that comes before the notice takes input is lost, so it is pressed again. */
const LOOK_DELAYS_MS = [150, 700, 1500]
const MOST_PRESSES = 5
const PATIENCE_MS = 5000

/** Acknowledges a notice that only repeats what Muster has asked of an agent. If that fails, it is a dialog like any other. */
export class StartNotice {
  private presses = 0
  private isOver = false
  private held: NodeJS.Timeout | undefined
  private readonly looks = new AfterActivity(LOOK_DELAYS_MS, () => void this.look().catch(() => undefined))
  private readonly unsubscribe: () => void

  constructor(
    private readonly terminal: Terminal,
    private readonly pattern: RegExp,
    private readonly report: (signal: Signal) => void,
  ) {
    this.unsubscribe = terminal.active.on(() => this.looks.poke())
  }

  /** Reports a signal. One that shows a dialog first gives this the time to answer. */
  pass(signal: Signal): void {
    if (signal.type === 'screen') clearTimeout(this.held)
    if (signal.type === 'screen' && signal.dialog && !this.isOver)
      this.held = setTimeout(() => this.report(signal), PATIENCE_MS)
    else this.report(signal)
  }

  stop(): void {
    clearTimeout(this.held)
    this.endLooking()
  }

  private endLooking(): void {
    this.isOver = true
    this.looks.stop()
    this.unsubscribe()
  }

  private async look(): Promise<void> {
    const isShown = this.pattern.test(await this.terminal.read(0))
    if (this.isOver) return
    if (isShown) this.terminal.write(Buffer.from('\r'))
    if (isShown ? ++this.presses === MOST_PRESSES : this.presses > 0) this.endLooking()
  }
}
