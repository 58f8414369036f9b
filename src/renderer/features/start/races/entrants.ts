import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { useWorkspace } from '@/shell/store'

declare module '@/shell/feature' {
  interface Views {
    race: true
  }
}
declare module '@/shell/store' {
  interface WorkspaceState {
    /** The race that is compared. */
    race?: string
  }
}

/** Those that are still in the race, in the order in which they were entered. */
export const entrantsOf = (raceId: string | undefined, { tasks } = useEngine.getState()): Held<Task>[] =>
  raceId ? Object.values(tasks).filter((task) => task.raceId === raceId && !task.archived) : []

export const isRacing = (task: Task | undefined, state = useEngine.getState()): boolean =>
  !task?.archived && entrantsOf(task?.raceId, state).length > 1

export const showRace = (race: string | undefined): void => useWorkspace.setState({ view: 'race', race })
