import { create } from 'zustand'
import type { Project } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { focusedTask } from '@/shell/store'

/** The project that was last added or started in. */
export const useChosenProject = create<{ projectId?: string }>(() => ({}))

export function focusedProject(): Held<Project> | undefined {
  const { projects } = useEngine.getState()
  const id = focusedTask()?.projectId ?? useChosenProject.getState().projectId
  return projects[id ?? ''] ?? Object.values(projects)[0]
}
