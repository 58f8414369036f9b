import type { Lifetime } from '@shared/emitter'
import type { Store } from '../store/store'
import type { BacklogState } from './backlog/state'
import type { Scheduler } from './scheduler'
import { stageOf } from './stage'

/** Keeps every task's stage current: it is derived in each write of the task, and after each change that bears on it. */
export function followStages(
  store: Store,
  scheduler: Scheduler,
  backlog: BacklogState,
  lifetime: Lifetime,
): void {
  const due = new Set<string | undefined>()
  // Later, so that subscribers hear of a session before they hear of its task.
  const refreshSoon = (taskId: string | undefined): void => {
    if (due.has(taskId)) return
    due.add(taskId)
    queueMicrotask(() => {
      if (!due.delete(taskId)) return
      scheduler.tell(taskId, { type: 'changed' })
      if (taskId && store.tasks.find(taskId)) store.tasks.observe(taskId, {})
    })
  }
  store.describeTask = (task) => {
    const fields = stageOf({
      task,
      sessions: store.sessions.of(task.id),
      workflows: scheduler.of(task.id),
      isBacklogPaused: backlog.isPaused,
      hold: backlog.holdOn(task),
    })
    const stageSince = fields.stage === task.stage ? task.stageSince : Date.now()
    // A task that has no folder waits for no measuring.
    const changes =
      task.changes && task.lifecycle.state !== 'active'
        ? { ...task.changes, isStale: undefined }
        : task.changes
    return { ...task, ...fields, changes, stageSince }
  }
  lifetime.own(
    store.log.appended.on((change) => {
      if (change.type === 'session.updated') refreshSoon(change.session.taskId)
      if (change.type === 'session.removed') refreshSoon(change.taskId)
    }),
    scheduler.changed.on(({ taskId }) => refreshSoon(taskId)),
    () => due.clear(),
  )
  for (const { id } of store.tasks.all()) store.tasks.observe(id, {})
}
