import { create } from 'zustand'
import type { Session } from '@shared/model'
import { sessionsIn } from '../engine/selectors'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { reconcile } from './layout'
import type { Layout } from './layout'

export interface WorkspaceState {
  /** The task that is shown, or a session that has no task. */
  current?: string
  layouts: Record<string, Layout>
  collapsedProjects: string[]
  isSidebarHidden: boolean
}

const EMPTY: Layout = {}

export const useWorkspace = create<WorkspaceState>(() => ({
  layouts: {},
  collapsedProjects: [],
  isSidebarHidden: false,
}))

export const currentLayout = ({ current, layouts } = useWorkspace.getState()): Layout =>
  layouts[current ?? ''] ?? EMPTY

export const focusedSession = (): Held<Session> | undefined =>
  useEngine.getState().sessions[currentLayout().focused ?? '']

export function changeLayout(change: (layout: Layout) => Layout): void {
  const { current, layouts } = useWorkspace.getState()
  const layout = change(currentLayout())
  if (current && layout !== currentLayout())
    useWorkspace.setState({ layouts: { ...layouts, [current]: layout } })
}

/** Brings what is shown in line with the sessions that exist. */
export function reconcileWorkspace(): void {
  const engine = useEngine.getState()
  const { current, layouts } = useWorkspace.getState()
  if (!current) return
  if (!engine.tasks[current] && !engine.sessions[current]) {
    const { [current]: _, ...others } = layouts
    return useWorkspace.setState({ current: undefined, layouts: others })
  }
  const own = sessionsIn(engine, current).map(({ id }) => id)
  changeLayout((layout) => reconcile(layout, own, (tab) => tab in engine.sessions))
}
