import { once } from 'node:events'

/** For a wait on a task's turn. Whoever cancels a workflow may hold that turn, and waits for the effect to end. */
export async function unlessAborted<Value>(waited: Promise<Value>, signal?: AbortSignal): Promise<Value> {
  await Promise.race([waited, signal && (signal.aborted || once(signal, 'abort'))].filter(Boolean))
  signal?.throwIfAborted()
  return waited
}
