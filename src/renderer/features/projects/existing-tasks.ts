import { useShallow } from 'zustand/react/shallow'
import { messageOf } from '@shared/errors'
import type { Project, Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { toast } from '@/ui/overlays'

/** A pull request that was never set up may be a stranger's code, and an adopted worktree is the user's own. */
export function canBeSetUp({ origin, lifecycle, operation, stage, setup, pull, isUnread }: Task): boolean {
  const isOwn = (origin === 'new' || origin === 'branch') && (!pull || setup?.state === 'done')
  const isBusy = operation !== undefined || setup?.state === 'copying' || setup?.state === 'running'
  return isOwn && !isUnread && !isBusy && lifecycle.state === 'active' && stage !== 'landed'
}

export const useTasksToSetUp = ({ id }: Project): Held<Task>[] =>
  useEngine(
    useShallow(({ tasks }) =>
      Object.values(tasks).filter((task) => task.projectId === id && canBeSetUp(task)),
    ),
  )

/** Each task shows how its set-up goes, so nothing waits for it. */
export function setUpTasks(tasks: Held<Task>[]): void {
  for (const task of tasks)
    engineOf(task)
      .call('tasks.setup', { id: task.id })
      .catch((error: unknown) => toast(messageOf(error), 'error'))
}
