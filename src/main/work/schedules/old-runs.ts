// Runs that have archived themselves pile up, so only each schedule's newest are reported and kept.
import type { Task } from '@shared/model'
import type { Store } from '../../store/store'
import type { TaskRemoval } from '../../tasks/lifecycle/removal'
import type { BacklogState } from '../backlog/state'

export const ARCHIVED_ITSELF = 'It changed nothing, and has archived itself.'
const KEPT_RUNS = 50
/** More than a run adds, so that a heap goes down, and few enough that those which have to stay cost little. */
const TRIED_AT_ONCE = 5

export const isPutAway = ({ archived, scheduled }: Task): boolean =>
  archived && scheduled?.hasArchivedItself === true

/** By schedule, those before its newest. `tasks` and each list are oldest first. */
export function oldRuns(tasks: Task[]): Map<string | undefined, Task[]> {
  const bySchedule = Map.groupBy(tasks.filter(isPutAway), ({ scheduled }) => scheduled?.scheduleId)
  return new Map(Array.from(bySchedule, ([id, runs]) => [id, runs.slice(0, -KEPT_RUNS)]))
}

/** Only those from before the report was last read. */
export async function deleteOldRuns(
  store: Store,
  { removal, state }: { removal: TaskRemoval; state: BacklogState },
  { projectId, scheduled }: Task,
): Promise<void> {
  const { readAt = 0 } = state.current
  const old = oldRuns(store.tasks.of(projectId)).get(scheduled?.scheduleId) ?? []
  for (const { id } of old.filter(({ archivedAt = Infinity }) => archivedAt < readAt).slice(-TRIED_AT_ONCE)) {
    const task = store.tasks.find(id)
    // Without `force` it is refused if any file or commit would be lost, and then the run stays.
    if (task && isPutAway(task) && !task.operation) await removal.delete({ id }).catch(() => undefined)
  }
}
