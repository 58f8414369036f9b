// Measuring can wait, as long as the rows that wait for it say so.
import type { Store } from '../../store/store'

/**
 * Anything may have changed while the engine was not running. No client has read a row yet, and every start marks
 * them anew, so this changes them in memory alone: a write and an event for each task would slow the launch.
 */
export function markStoredAsStale({ tasks, projects }: Store): void {
  for (const { changes, lifecycle } of tasks.all())
    if (changes && lifecycle.state === 'active') changes.isStale = true
  for (const { upstream, missing } of projects.all()) if (upstream && !missing) upstream.isStale = true
}

export function noteStale({ tasks }: Store, id: string, isStale: boolean): void {
  const changes = tasks.find(id)?.changes
  if (changes && Boolean(changes.isStale) !== isStale)
    tasks.observe(id, { changes: { ...changes, isStale: isStale || undefined } })
}
