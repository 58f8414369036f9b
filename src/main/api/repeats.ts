import type { Shelf } from '../store/shelf'

const KEPT_MS = 7 * 24 * 3600_000

/** Makes a call with a `requestId` happen once: a repeat gets the first result, even after a restart. */
export class Repeats {
  private readonly running = new Map<string, Promise<unknown>>()

  constructor(private readonly results: Shelf<unknown>) {
    results.deleteOlderThan(KEPT_MS)
  }

  /** A failure is not remembered, so the same request can be tried again. */
  once(key: string, work: () => unknown): unknown {
    const known = this.running.get(key) ?? this.results.get(key)
    if (known) return known
    const result = work()
    if (!(result instanceof Promise)) return this.results.set(key, result)
    const saved = result.then((value) => this.results.set(key, value)).finally(() => this.running.delete(key))
    this.running.set(key, saved)
    return saved
  }
}
