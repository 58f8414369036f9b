/** Runs the work of many terminals on one timer, because waking the thread costs more than most of that work. */
export class SharedTimer {
  private due = new Set<() => void>()

  constructor(private readonly intervalMs: number) {}

  /** Runs `work` once, within the interval, however often it is scheduled meanwhile. */
  schedule(work: () => void): void {
    if (this.due.size === 0) setTimeout(() => this.runDue(), this.intervalMs).unref()
    this.due.add(work)
  }

  private runDue(): void {
    const { due } = this
    this.due = new Set()
    for (const work of due) work()
  }
}
