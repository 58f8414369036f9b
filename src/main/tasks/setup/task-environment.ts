import type { Task } from '@shared/model'
import type { Hold, TaskEnvironment } from '../../sessions/task-environment'
import type { Store } from '../../store/store'
import { refuseIfUnusable } from '../checkout'

export const isSettingUp = ({ setup }: Task): boolean =>
  setup?.state === 'copying' || setup?.state === 'running'

function holdOf(store: Store, taskId: string): Hold | undefined {
  const task = store.tasks.find(taskId)
  if (task && isSettingUp(task)) return { detail: 'Waiting for the set-up to finish', needsUser: false }
  return task?.setup?.state === 'failed'
    ? { detail: 'The set-up failed. Retry it, or skip it.', needsUser: true }
    : undefined
}

/** Where a task's sessions run, and with what. It refuses a task that cannot take one. */
export function environmentOfTask(store: Store, taskId: string): TaskEnvironment {
  const task = store.tasks.get(taskId)
  const { projectId, path, ports, isUnread } = task
  refuseIfUnusable(task)
  const project = store.projects.get(projectId)
  return {
    projectId,
    project: { path: project.path, isTrusted: Boolean(project.isTrusted && !isUnread), isUnread },
    cwd: path,
    env: {
      MUSTER_TASK_ID: taskId,
      MUSTER_TASK_PATH: path,
      MUSTER_PROJECT_PATH: project.path,
      ...(ports && { MUSTER_PORT: String(ports.first), MUSTER_PORT_LAST: String(ports.last) }),
    },
    gate: {
      hold: () => holdOf(store, taskId),
      onChange: (listener) =>
        store.log.appended.on(
          (change) => change.type === 'task.updated' && change.taskId === taskId && queueMicrotask(listener),
        ),
    },
  }
}
