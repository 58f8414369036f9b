/** Runs `work` soon after activity, then at each later delay, to catch what lags behind it. Idle, it costs nothing. */
export class AfterActivity {
  private timer: NodeJS.Timeout | undefined
  private step = 0
  private isStopped = false

  constructor(
    private readonly delaysMs: readonly number[],
    private readonly work: () => void,
  ) {}

  poke(): void {
    if (!this.isStopped && !(this.timer && this.step === 0)) this.schedule(0)
  }

  stop(): void {
    this.isStopped = true
    clearTimeout(this.timer)
  }

  private schedule(step: number): void {
    clearTimeout(this.timer)
    this.step = step
    const delay = this.delaysMs[step]
    this.timer = undefined
    if (delay === undefined) return
    this.timer = setTimeout(() => {
      this.schedule(step + 1)
      this.work()
    }, delay)
  }
}
