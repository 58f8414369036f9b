import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useRefreshed } from '@/ui/use-refreshed'
import { placeComments } from './comment-store'
import type { Places } from './comments'
import type { Changes } from './store'

interface Placed {
  places: Places
  changes: Changes
}

export async function placeAll(task: Held<Task>): Promise<Placed> {
  const changes = await engineOf(task).call('review.changes', { taskId: task.id })
  return { changes, places: await placeComments(task, changes) }
}

/** Where all of a task's comments and findings are, kept current. */
export function usePlaces(task: Held<Task>): Partial<Placed> {
  // A dialog is given its task once, when it opens.
  const revision = useEngine(({ tasks }) => tasks[task.id]?.revision)
  return useRefreshed(task.id, revision, () => placeAll(task)).value ?? {}
}
