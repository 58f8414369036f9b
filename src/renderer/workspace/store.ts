import { create } from 'zustand'
import type { Session, Task } from '@shared/model'
import { sessionsIn } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { EngineState, Held } from '../engine/store'
import { reconcile } from './layout'
import type { Layout } from './layout'

/** These names are stored, so "Needs you" goes by its first one, `inbox`. */
export type View = 'task' | 'board' | 'grid' | 'inbox' | 'history' | 'usage' | 'clean-up' | 'race'

export interface WorkspaceState {
  view: View
  /** The task that is shown, or a session that has no task. */
  current?: string
  layouts: Record<string, Layout>
  /** The tasks in the grid, and the one of them that has the keyboard. */
  grid: string[]
  gridFocus?: string
  selectedCard?: string
  collapsedProjects: string[]
  isSidebarHidden: boolean
  showsProcesses: boolean
  showsTimeline: boolean
  showsReview: boolean
  /** The review takes the place of the panes. */
  isReviewWide: boolean
  /** The race that is compared. */
  race?: string
}

const EMPTY: Layout = {}

export const useWorkspace = create<WorkspaceState>(() => ({
  view: 'task',
  layouts: {},
  grid: [],
  collapsedProjects: [],
  isSidebarHidden: false,
  showsProcesses: false,
  showsTimeline: false,
  showsReview: false,
  isReviewWide: false,
}))

/** On a phone, the board also stands for the grid and for the lack of a task. */
export const phoneView = ({ view, current }: WorkspaceState): View =>
  view === 'grid' || (view === 'task' && !current) ? 'board' : view

export const currentLayout = ({ current, layouts } = useWorkspace.getState()): Layout =>
  layouts[current ?? ''] ?? EMPTY

/** A task's session in the grid. It does not change with the state, so keys never go to another program than the one in view. */
export function gridSession(engine: EngineState, taskId: string): Held<Session> | undefined {
  const own = sessionsIn(engine, taskId).filter(({ role }) => !role)
  return own.findLast(({ provider }) => provider !== 'shell') ?? own[0]
}

export function focusedSession(): Held<Session> | undefined {
  const engine = useEngine.getState()
  const { view, current = '', gridFocus = '' } = useWorkspace.getState()
  if (view === 'grid') return gridSession(engine, gridFocus)
  return view === 'task' && !engine.tasks[current]?.archived
    ? engine.sessions[currentLayout().focused ?? '']
    : undefined
}

/** The task that a command applies to: the one shown, the selected card, or the focused cell. */
export function focusedTask(): Held<Task> | undefined {
  const { view, current, selectedCard, gridFocus } = useWorkspace.getState()
  const ids: Partial<Record<View, string>> = { task: current, board: selectedCard, grid: gridFocus }
  return useEngine.getState().tasks[ids[view] ?? '']
}

export function changeLayout(change: (layout: Layout) => Layout): void {
  const { current, layouts } = useWorkspace.getState()
  const layout = change(currentLayout())
  if (current && layout !== currentLayout())
    useWorkspace.setState({ layouts: { ...layouts, [current]: layout } })
}

/** Brings what is shown in line with the sessions that exist. */
export function reconcileWorkspace(): void {
  const engine = useEngine.getState()
  const { current, layouts, grid, gridFocus } = useWorkspace.getState()
  const shown = grid.filter((id) => engine.tasks[id]?.archived === false)
  const focus = shown.find((id) => id === gridFocus) ?? shown[0]
  if (shown.length < grid.length || focus !== gridFocus)
    useWorkspace.setState({ grid: shown, gridFocus: focus })
  if (!current) return
  if (!engine.tasks[current] && !engine.sessions[current]) {
    const { [current]: _, ...others } = layouts
    return useWorkspace.setState({ current: undefined, layouts: others })
  }
  const own = sessionsIn(engine, current).map(({ id }) => id)
  changeLayout((layout) => reconcile(layout, own, (tab) => tab in engine.sessions))
}
