import type { Session } from '@shared/model'
import { isUnstarted } from '@/engine/checkout'
import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState, Held } from '@/engine/store'
import { sessionTab } from '@/features/agents/sessions/navigation'
import type { Tab } from '@/shell/feature'
import { useWorkspace } from '@/shell/store'
import { cycle } from '@/ui/cycle'
import { toast } from '@/ui/overlays'

declare module '@/shell/store' {
  interface WorkspaceState {
    /** The tasks in the grid, and the one of them that has the keyboard. */
    grid?: string[]
    gridFocus?: string
    selectedCard?: string
  }
}

export const MOST_IN_GRID = 9
const NONE: string[] = []

export const gridOf = ({ grid = NONE } = useWorkspace.getState()): string[] => grid

/** A task's session in the grid. It does not change with the state, so keys never go to another program than the one in view. */
export function gridSession(engine: EngineState, taskId: string): Held<Session> | undefined {
  const own = sessionsIn(engine, taskId).filter(({ role }) => !role)
  return own.findLast(({ provider }) => provider !== 'shell') ?? own[0]
}

export function reconcileGrid(): void {
  const { tasks } = useEngine.getState()
  const { gridFocus } = useWorkspace.getState()
  const shown = gridOf().filter((id) => tasks[id]?.archived === false)
  const focus = shown.find((id) => id === gridFocus) ?? shown[0]
  if (shown.length < gridOf().length || focus !== gridFocus)
    useWorkspace.setState({ grid: shown, gridFocus: focus })
}

export function toggleInGrid(taskId: string): void {
  if (isUnstarted(useEngine.getState().tasks[taskId]))
    return toast('It has not started, so the grid has nothing to show.')
  const grid = gridOf()
  const next = grid.includes(taskId) ? grid.filter((id) => id !== taskId) : [...grid, taskId]
  if (next.length > MOST_IN_GRID) return toast(`The grid holds ${MOST_IN_GRID} tasks at most.`)
  useWorkspace.setState({ grid: next })
  reconcileGrid()
}

export function focusInGrid(): { taskId?: string; tab?: Tab } {
  const { gridFocus } = useWorkspace.getState()
  const session = gridSession(useEngine.getState(), gridFocus ?? '')
  return { taskId: gridFocus, tab: session && sessionTab(session.id) }
}

export const goToNextCell = (): void =>
  useWorkspace.setState(({ gridFocus }) => ({ gridFocus: cycle(gridOf(), gridFocus, 1) }))
