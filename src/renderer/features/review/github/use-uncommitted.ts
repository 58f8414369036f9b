import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { useLoaded } from '@/ui/use-loaded'

/** How many files of a task are uncommitted, once that is known. */
export const useUncommitted = (task: Held<Task>): number | undefined =>
  useLoaded(task.id, () => engineOf(task).call('review.changes', { taskId: task.id, scope: 'uncommitted' }))
    .value?.files.length
