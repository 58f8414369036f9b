import { setTimeout as delay } from 'node:timers/promises'

/** Waits until `check` gives something truthy, and returns it. `explain` says how things stood if it never does. */
export async function until<Value>(
  check: () => Value | Promise<Value>,
  explain: () => unknown = () => String(check),
  timeoutMs = 30_000,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + timeoutMs
  for (;;) {
    const value = await check()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Gave up waiting: ${String(await explain())}`)
    await delay(15)
  }
}
