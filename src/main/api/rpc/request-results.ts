import type { Shelf } from '../../store/shelf'

const KEPT_MS = 7 * 24 * 3600_000

/** Makes a call with a `requestId` happen once: a repeat gets the first result, even after a restart. */
export class RequestResults {
  private readonly running = new Map<string, Promise<unknown>>()

  constructor(private readonly results: Shelf<unknown>) {
    results.deleteOlderThan(KEPT_MS)
  }

  /** A failure is not remembered, so the same request can be tried again. */
  once(key: string, work: () => unknown): unknown {
    const known = this.running.get(key) ?? this.results.get(key)
    if (known) return known
    const result = work()
    if (!(result instanceof Promise)) return this.remember(key, result)
    const saved = result.then(
      (value) => this.remember(key, value),
      (error: unknown) => {
        this.running.delete(key)
        throw error
      },
    )
    this.running.set(key, saved)
    return saved
  }

  /** The work is done, so a full disk must not make it look failed. */
  private remember(key: string, value: unknown): unknown {
    try {
      this.results.set(key, value)
      this.running.delete(key)
    } catch {
      this.running.set(key, Promise.resolve(value))
    }
    return value
  }
}
