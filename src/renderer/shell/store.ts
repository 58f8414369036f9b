import { create } from 'zustand'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import type { Tab, Views } from './feature'
import { reconcile } from './layout/layout'
import type { Layout } from './layout/layout'
import { kindOf, paneKinds, phoneHome, viewNamed } from './registry'

/** What one window shows. A feature adds optional fields of its own with `declare module`, and they are stored too. */
export interface WorkspaceState {
  view: keyof Views
  /** The task that is shown, or a session that has no task. */
  current?: string
  layouts: Record<string, Layout>
  isSidebarHidden: boolean
  /** The one beside the panes. */
  panel?: string
  /** It takes the place of the panes. */
  isPanelWide: boolean
}

const EMPTY: Layout = {}

export const useWorkspace = create<WorkspaceState>(() => ({
  view: 'task',
  layouts: {},
  isSidebarHidden: false,
  isPanelWide: false,
}))

export const phoneView = ({ view, current }: WorkspaceState): keyof Views =>
  (viewNamed(view)?.isUselessOnPhone?.(current) && phoneHome()) || view

export const currentLayout = ({ current, layouts } = useWorkspace.getState()): Layout =>
  layouts[current ?? ''] ?? EMPTY

const focus = (): { taskId?: string; tab?: Tab } => viewNamed(useWorkspace.getState().view)?.focus?.() ?? {}

export const focusedTab = (): Tab | undefined => focus().tab

/** The task that a command applies to. */
export const focusedTask = (): Held<Task> | undefined => useEngine.getState().tasks[focus().taskId ?? '']

export function changeLayout(change: (layout: Layout) => Layout): void {
  const { current, layouts } = useWorkspace.getState()
  const layout = change(currentLayout())
  if (current && layout !== currentLayout())
    useWorkspace.setState({ layouts: { ...layouts, [current]: layout } })
}

/** Brings what is shown in line with what exists. */
export function reconcileWorkspace(): void {
  const engine = useEngine.getState()
  const { current, layouts } = useWorkspace.getState()
  if (!current) return
  if (!engine.tasks[current] && !engine.sessions[current]) {
    const { [current]: _, ...others } = layouts
    return useWorkspace.setState({ current: undefined, layouts: others })
  }
  const own = paneKinds().flatMap((kind) => kind.ownTabs?.(current, engine) ?? [])
  changeLayout((layout) => reconcile(layout, own, (tab) => kindOf(tab)?.exists(tab, engine) ?? false))
}
