import type { Task } from '@shared/model'
import { useEngine } from './store'

/** Its files are not all there yet, so nothing can run in it. */
export const isBeingMade = (task: Task | undefined): boolean => task?.lifecycle.state === 'creating'

/** It is in the backlog, or was archived from there. It has no folder, branch or session. */
export const isUnstarted = (task: Task | undefined): boolean => task?.when !== undefined

/** It has not begun to start, so all that it will start with can be changed. */
export const isWaiting = (task: Task): boolean =>
  task.lifecycle.state === 'backlog' && task.stage !== 'working'

/** Whether a task's files are in a git checkout that can be read just now. */
export const hasCheckout = (task: Task | undefined, { projects } = useEngine.getState()): boolean =>
  task?.lifecycle.state === 'active' &&
  !isUnstarted(task) &&
  !task.operation &&
  projects[task.projectId]?.isGit === true

/** It has a folder to work in, which need not be a git checkout. */
export const hasFiles = (task: Task): boolean => !task.archived && !isBeingMade(task) && !isUnstarted(task)
