import { unmetOf } from '@shared/agents'
import type { Finish, When } from '@shared/backlog'
import type { Task } from '@shared/model'
import { isWaiting } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { savePrompt } from '@/features/tasks/prompt-edits'
import { refuseIfNoBacklog } from '../order/supported'

export const canStartNow = (task: Held<Task>): boolean => isWaiting(task) && unmetOf(task).length === 0
/** One whose start has failed goes back to waiting. */
export const canQueue = (task: Held<Task>): boolean =>
  isWaiting(task) && (task.when === 'held' || task.stage === 'needs-you')
export const canHold = (task: Held<Task>): boolean => isWaiting(task) && task.when === 'queued'

/** A race has its own ending, and a revert lands by itself. */
export const canHaveFinish = ({ archived, raceId, revertOf, stage }: Task): boolean =>
  !archived && !raceId && !revertOf && stage !== 'landed'

/** Holding starts nothing, and so leaves an edit of the prompt unsaved. */
export const setWhen =
  (when: When) =>
  (task: Held<Task>): Promise<unknown> =>
    when === 'held' ? engineOf(task).call('tasks.update', { id: task.id, when }) : savePrompt(task, { when })

export async function setFinish(task: Held<Task>, finish: Finish | undefined): Promise<void> {
  await refuseIfNoBacklog(task)
  await engineOf(task).call('tasks.update', { id: task.id, finish })
}
