import type { Task } from '@shared/model'

type Staged = 'lifecycle' | 'stage' | 'reason' | 'stageSince' | 'unread'
export type TaskWithoutStage = Omit<Task, Staged> & Partial<Pick<Task, Staged>>

/** An engine of an earlier version tells no stage, and stays in use until its agents are at rest. */
export function heldTask(
  task: TaskWithoutStage,
  host: string,
): Task & { host: string; isStageUnknown?: boolean } {
  if (task.stage) return { ...(task as Task), host }
  const { archived, archivedAt: at = 0, dropped = [], missing, createdAt } = task
  return {
    ...task,
    host,
    lifecycle: archived ? { state: 'archived', at, dropped } : { state: missing ? 'missing' : 'active' },
    stage: 'idle',
    reason: 'Its engine is of an earlier version, which does not say how a task stands.',
    stageSince: createdAt,
    unread: false,
    isStageUnknown: true,
  }
}
