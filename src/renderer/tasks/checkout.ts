import type { Task } from '@shared/model'
import { useEngine } from '../engine/store'

/** Whether a task's files are in a git checkout that can be read just now. */
export const hasCheckout = (task: Task | undefined, { projects } = useEngine.getState()): boolean =>
  task !== undefined &&
  !task.archived &&
  !task.missing &&
  !task.operation &&
  projects[task.projectId]?.isGit === true
