import { setTimeout as delay } from 'node:timers/promises'

/** Resolves to `fact`, or to `fallback` if that fails or takes longer than `ms`, so that a launch is never held up. */
export function unlessSlow<Value>(fact: Promise<Value>, ms: number, fallback: Value): Promise<Value> {
  return Promise.race([fact.catch(() => fallback), delay(ms, fallback, { ref: false })])
}
