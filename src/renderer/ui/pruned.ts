import type { StoreApi } from 'zustand'

/** Gives nothing if every key is to stay. */
export function pruned<Value>(
  record: Record<string, Value>,
  stays: (id: string) => boolean,
): Record<string, Value> | undefined {
  if (Object.keys(record).every(stays)) return undefined
  return Object.fromEntries(Object.entries(record).filter(([id]) => stays(id)))
}

export function pruneStore<Value>(
  store: StoreApi<Record<string, Value>>,
  stays: (id: string) => boolean,
): void {
  const kept = pruned(store.getState(), stays)
  if (kept) store.setState(kept, true)
}
