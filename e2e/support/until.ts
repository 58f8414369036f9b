import { setTimeout as delay } from 'node:timers/promises'

/** Windows starts programs several times slower, and Wine more so. */
export const PATIENCE = process.platform === 'win32' ? 3 : 1

/** Waits until `check` gives something truthy, and returns it. `explain` says how things stood if it never does. */
export async function until<Value>(
  check: () => Value | Promise<Value>,
  explain: () => unknown = () => String(check),
  timeoutMs = 30_000 * PATIENCE,
): Promise<NonNullable<Value>> {
  const deadline = Date.now() + timeoutMs
  for (;;) {
    const value = await check()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Gave up waiting: ${String(await explain())}`)
    await delay(15)
  }
}
