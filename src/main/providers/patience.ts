import { setTimeout as delay } from 'node:timers/promises'

/** What a launch would like to know, or `fallback` if finding out fails or takes longer than this. */
export function unlessSlow<Value>(fact: Promise<Value>, ms: number, fallback: Value): Promise<Value> {
  return Promise.race([fact.catch(() => fallback), delay(ms, fallback, { ref: false })])
}
