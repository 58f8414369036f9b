import type { Params } from '@shared/contract'
import type { Task } from '@shared/model'
import { isBeingMade } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useEventCount } from '@/engine/use-event-count'
import type { Loaded } from '@/ui/use-loaded'
import { useRefreshed } from '@/ui/use-refreshed'
import type { Changes } from './store'

export const useCheckpointCount = (task: Held<Task>): number =>
  useEventCount(task, (event) => event.type === 'checkpoints.updated' && event.taskId === task.id)

/** A task's changes, read again only when the engine says that they may differ, or `revision` does. */
export function useChanges(
  task: Held<Task>,
  against: Omit<Params<'review.changes'>, 'taskId'>,
  revision = 0,
): Loaded<Changes> {
  const checkpoints = useCheckpointCount(task)
  const request = { taskId: task.id, ...against }
  return useRefreshed(
    isBeingMade(task) ? '' : JSON.stringify(request),
    [task.revision, against.scope === 'turn' && checkpoints, revision].join(),
    () => engineOf(task).call('review.changes', request),
  )
}
