import { create } from 'zustand'
import { useShallow } from 'zustand/react/shallow'
import type { Task } from '@shared/model'
import type { Conflict } from '@shared/review'
import { plural } from '@shared/text'
import { useEngine } from '@/engine/store'

/** What the radar has found in each project. */
export const useRadar = create<Record<string, Conflict[] | undefined>>(() => ({}))

export const conflictsOf = (task: Task | undefined, radar = useRadar.getState()): Conflict[] =>
  (task && radar[task.projectId]?.filter(({ taskIds }) => taskIds.includes(task.id))) ?? []

export const useConflicts = (task: Task | undefined): Conflict[] =>
  useRadar(useShallow((radar) => conflictsOf(task, radar)))

/** Nothing, for a conflict with the base. */
export const otherIn = ({ taskIds }: Conflict, task: Task): string | undefined =>
  taskIds.find((id) => id !== task.id)

export function opponentIn(conflict: Conflict, task: Task, { tasks } = useEngine.getState()): string {
  const otherId = otherIn(conflict, task)
  return otherId ? `“${tasks[otherId]?.title ?? 'another task'}”` : (conflict.base ?? task.base ?? 'its base')
}

/** Whom a task conflicts with, and where. */
export function useConflictSummary(task: Task | undefined): string | undefined {
  const conflicts = useConflicts(task)
  const [first] = conflicts
  const opponent = useEngine((state) => first && task && opponentIn(first, task, state))
  if (!opponent) return undefined
  const paths = [...new Set(conflicts.flatMap((conflict) => conflict.paths))]
  const whom = conflicts.length > 1 ? `${opponent} and ${plural(conflicts.length - 1, 'other')}` : opponent
  return `Conflicts with ${whom} in ${paths.length > 2 ? plural(paths.length, 'file') : paths.join(' and ')}`
}
