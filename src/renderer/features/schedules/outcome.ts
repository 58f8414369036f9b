import type { Task } from '@shared/model'
import type { ScheduleEvent } from '@shared/schedules'
import type { Held } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import type { Label } from '@/engine/task-look'

const NOT_STARTED: Record<Exclude<ScheduleEvent['kind'], 'queued'>, Label> = {
  missed: { look: 'stale', word: 'Missed' },
  skipped: { look: 'unknown', word: 'Skipped' },
  failed: { look: 'failed', word: 'Not queued' },
}

/** A run that was queued is what its task is now, and never "done" of its own accord. */
export function outcomeOf({ kind }: ScheduleEvent, task: Held<Task> | undefined): Label {
  if (kind !== 'queued') return NOT_STARTED[kind]
  if (!task) return { look: 'exited', word: 'Deleted' }
  if (task.scheduled?.hasArchivedItself) return { look: 'idle', word: 'Changed nothing' }
  return task.archived && task.stage !== 'landed' ? { look: 'exited', word: 'Archived' } : labelOf(task)
}
