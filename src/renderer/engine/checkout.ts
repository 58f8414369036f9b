import type { Task } from '@shared/model'
import { useEngine } from './store'

/** Its files are not all there yet, so nothing can run in it. */
export const isBeingMade = (task: Task | undefined): boolean => task?.lifecycle.state === 'creating'

/** Whether a task's files are in a git checkout that can be read just now. */
export const hasCheckout = (task: Task | undefined, { projects } = useEngine.getState()): boolean =>
  task?.lifecycle.state === 'active' && !task.operation && projects[task.projectId]?.isGit === true

/** It has a folder to work in, which need not be a git checkout. */
export const hasFiles = (task: Task): boolean => !task.archived && !isBeingMade(task)
