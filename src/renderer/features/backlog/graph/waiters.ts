import type { Task } from '@shared/model'
import type { EngineState } from '@/engine/store'
import type { Waiter } from './layout'

/** The tasks that wait or have waited for another, and those others. The order does not change as they run. */
export function waitersOf({ tasks }: Pick<EngineState, 'tasks'>): Waiter[] {
  const dependants = Object.values(tasks).filter(({ after, archived }) => after?.length && !archived)
  const rankOf = ({ rank = 0 }: Task): number => rank
  const waiters = new Map<string, Waiter>()
  for (const { id, after = [] } of dependants.sort((a, b) => rankOf(a) - rankOf(b))) {
    for (const other of after) if (!waiters.has(other)) waiters.set(other, { id: other, after: [] })
    waiters.set(id, { id, after })
  }
  return [...waiters.values()]
}
