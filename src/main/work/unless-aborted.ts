import { once } from 'node:events'

/** For a wait on a task's turn. Whoever cancels a workflow may hold that turn, and waits for the effect to end. */
export async function unlessAborted<Value>(waited: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  if (signal) await Promise.race([waited, signal.aborted ? Promise.resolve() : once(signal, 'abort')])
  signal?.throwIfAborted()
  return waited
}
