import type { Task } from '@shared/model'
import type { Store } from '../../store/store'
import type { TaskRemoval } from '../../tasks/lifecycle/removal'
import type { BacklogState } from '../backlog/state'

const KEPT_RUNS = 50
/** More than a run adds, so that a heap goes down, and few enough that those which have to stay cost little. */
const TRIED_AT_ONCE = 5

/** A schedule's older runs that archived themselves, were never restored, and are in a report that has been read. */
export function spentRuns(tasks: Task[], scheduleId: string | undefined, readAt: number): Task[] {
  return tasks
    .filter(
      ({ scheduled, archived }) =>
        archived && scheduled?.hasArchivedItself && scheduled.scheduleId === scheduleId,
    )
    .slice(0, -KEPT_RUNS)
    .filter(({ archivedAt = Infinity }) => archivedAt < readAt)
    .slice(-TRIED_AT_ONCE)
}

export async function deleteOldRuns(
  store: Store,
  { removal, state }: { removal: TaskRemoval; state: BacklogState },
  { projectId, scheduled }: Task,
): Promise<void> {
  for (const { id } of spentRuns(store.tasks.of(projectId), scheduled?.scheduleId, state.current.readAt ?? 0))
    // Without `force` it is refused if any file or commit would be lost, and then the run stays.
    await removal.delete({ id }).catch(() => undefined)
}
