import { create } from 'zustand'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useWorkspace } from '@/shell/store'
import { listedWorkspaces } from '../sidebar/store'

/** The sidebar's tasks that are chosen to be acted on together. A range grows from the anchor. */
export const useSelection = create<{ ids: string[]; anchor?: string }>(() => ({ ids: [] }))

const listedTasks = (): string[] => listedWorkspaces().filter((id) => id in useEngine.getState().tasks)

export function clearSelection(): void {
  useSelection.setState({ ids: [], anchor: undefined })
}

export function toggleSelected(id: string): void {
  const { ids } = useSelection.getState()
  if (!listedTasks().includes(id)) return
  useSelection.setState({
    ids: ids.includes(id) ? ids.filter((one) => one !== id) : [...ids, id],
    anchor: id,
  })
}

export function selectUpTo(id: string, start = useWorkspace.getState().current): void {
  const listed = listedTasks()
  if (!listed.includes(id)) return
  const anchor = [useSelection.getState().anchor, start].find((one) => one && listed.includes(one)) ?? id
  const ends = [listed.indexOf(anchor), listed.indexOf(id)]
  useSelection.setState({ ids: listed.slice(Math.min(...ends), Math.max(...ends) + 1), anchor })
}

export const selectAll = (): void => useSelection.setState({ ids: listedTasks() })

/** Nothing is done to a task that is archived, folded away or gone. */
export function keepSelectionListed(): void {
  const { ids } = useSelection.getState()
  if (ids.length === 0) return
  const listed = new Set(listedTasks())
  if (!ids.every((id) => listed.has(id))) useSelection.setState({ ids: ids.filter((id) => listed.has(id)) })
}

/** From the top of the list. */
export function selectedTasks(): Held<Task>[] {
  const ids = new Set(useSelection.getState().ids)
  if (ids.size === 0) return []
  return listedTasks().flatMap((id) => (ids.has(id) && useEngine.getState().tasks[id]) || [])
}
