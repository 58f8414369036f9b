import { create } from 'zustand'
import type { EngineState } from '@/engine/store'

/** The projects whose counts, stages or conflicts may be out of date. */
export const useCounting = create<{ projectIds: string[] }>(() => ({ projectIds: [] }))

/** Returns what takes the note back. */
export function noteCounting(id: string): () => void {
  useCounting.setState(({ projectIds }) => ({ projectIds: [...projectIds, id] }))
  return () =>
    useCounting.setState(({ projectIds }) => ({ projectIds: projectIds.filter((one) => one !== id) }))
}

/** Every project asks the same of the same tasks. */
const known = new WeakMap<EngineState['tasks'], Set<string>>()

export function projectsWithStaleTasks(tasks: EngineState['tasks']): Set<string> {
  let found = known.get(tasks)
  if (!found) {
    const stale = Object.values(tasks).filter(({ changes }) => changes?.isStale)
    known.set(tasks, (found = new Set(stale.map(({ projectId }) => projectId))))
  }
  return found
}
