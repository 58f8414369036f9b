import type { Task } from '@shared/model'
import type { EngineState, Held } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import type { Choice } from '@/ui/ChoiceList'

/** One that works in the project's own folder never lands. */
export const canBeWaitedFor = ({ archived, origin, stage }: Task): boolean =>
  !archived && origin !== 'folder' && stage !== 'landed'

export interface Waiter {
  /** Absent for a task that has not been made yet. */
  id?: string
  projectId: string
  host: string
}

/** The tasks of its own project come first, and the newest of those. One engine cannot wait for another's. */
export function afterChoices(
  { tasks, projects }: Pick<EngineState, 'tasks' | 'projects'>,
  waiter: Waiter,
  chosen: string[],
): Choice[] {
  const isForeign = ({ projectId }: Task): boolean => projectId !== waiter.projectId
  const isOffered = (task: Held<Task>): boolean =>
    task.host === waiter.host && task.id !== waiter.id && (canBeWaitedFor(task) || chosen.includes(task.id))
  return Object.values(tasks)
    .filter(isOffered)
    .reverse()
    .sort((a, b) => Number(isForeign(a)) - Number(isForeign(b)))
    .map((task) => {
      const project = projects[task.projectId]?.name
      const { word } = labelOf(task)
      return {
        value: task.id,
        label: task.title,
        note: isForeign(task) ? `${project} · ${word}` : word,
        keywords: project,
      }
    })
}
