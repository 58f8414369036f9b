/** One timer for many terminals. Waking a thread costs more than most of the work that it then does. */
export class Beat {
  private due = new Set<() => void>()
  private timer: NodeJS.Timeout | undefined

  constructor(private readonly intervalMs: number) {}

  /** Runs `work` once, within the interval. */
  next(work: () => void): void {
    this.due.add(work)
    this.timer ??= setTimeout(() => this.strike(), this.intervalMs).unref()
  }

  private strike(): void {
    const { due } = this
    this.due = new Set()
    this.timer = undefined
    for (const work of due) work()
  }
}
