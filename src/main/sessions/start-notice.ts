import type { Terminal } from '../terminals/terminal'
import { AfterActivity } from './after-activity'
import type { Signal } from './state'

/** A key that comes before the notice takes input is lost, so it is pressed again. */
const LOOK_DELAYS_MS = [150, 700, 1500]
const MOST_PRESSES = 5
const PATIENCE_MS = 5000

const showsDialog = (signal: Signal): boolean =>
  signal.type === 'screen'
    ? signal.dialog !== undefined
    : (signal.type === 'reading' || signal.type === 'record') && signal.reading?.activity === 'waiting'

/** Acknowledges a notice that only repeats what Muster has asked of an agent. If that fails, it is a dialog like any other. */
export class StartNotice {
  private presses = 0
  private isOver = false
  /** By what each would replace. */
  private readonly held = new Map<string, NodeJS.Timeout>()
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
    const key = `${signal.type} ${signal.type === 'reading' ? signal.source : signal.type === 'record' ? signal.id : ''}`
    clearTimeout(this.held.get(key))
    if (!this.isOver && showsDialog(signal))
      this.held.set(
        key,
        setTimeout(() => this.report(signal), PATIENCE_MS),
      )
    else this.report(signal)
  }

  stop(): void {
    for (const timer of this.held.values()) clearTimeout(timer)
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
