/** One timer for many terminals. Waking a thread costs more than most of the work that it then does. */
export class Beat {
  private due = new Set<() => void>()

  constructor(private readonly intervalMs: number) {}

  /** Runs `work` once, within the interval. */
  next(work: () => void): void {
    if (this.due.size === 0) setTimeout(() => this.strike(), this.intervalMs).unref()
    this.due.add(work)
  }

  private strike(): void {
    const { due } = this
    this.due = new Set()
    for (const work of due) work()
  }
}
