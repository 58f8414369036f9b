import { MiB } from '@shared/limits'
import type { Records } from '../../store/records'

const KEPT_MS = 7 * 24 * 3600_000
const KEPT_BYTES = 32 * MiB
const PRUNE_AFTER_BYTES = MiB

/** Makes a call with a `requestId` happen once: a repeat gets the first result, even after a restart. */
export class RequestResults {
  private readonly running = new Map<string, Promise<unknown>>()

  private bytesSincePruning = Infinity

  constructor(private readonly results: Records<unknown>) {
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
      if ((this.bytesSincePruning += JSON.stringify(value).length) < PRUNE_AFTER_BYTES) return value
      this.results.deleteOlderThan(KEPT_MS)
      this.results.trimTo(KEPT_BYTES)
      this.bytesSincePruning = 0
    } catch {
      this.running.set(key, Promise.resolve(value))
    }
    return value
  }
}
