import { viewPlace } from '@shared/windows'
import { desktop } from '@/ui/desktop'
import type { Views } from '../feature'
import { useWorkspace } from '../store'
import type { WorkspaceState } from '../store'

/** It starts with what the features store in this one, such as the grid's tasks and the sidebar's grouping. */
function open(shown: Partial<WorkspaceState>, place?: string): Promise<void> {
  const blank = { current: undefined, layouts: {}, panel: undefined, isPanelWide: false }
  const workspace = { ...useWorkspace.getState(), ...blank, ...shown, isSidebarHidden: Boolean(place) }
  return desktop.openWindow({ workspace: JSON.stringify(workspace), place })
}

export const openWindow = (view: keyof Views): Promise<void> => open({ view })

export const openViewInWindow = (view: keyof Views): Promise<void> => open({ view }, viewPlace(view))

/** It takes its tabs and splits along. */
export function openWorkspaceInWindow(workspace: string): Promise<void> {
  const { layouts, current, panel } = useWorkspace.getState()
  const layout = layouts[workspace]
  return open(
    {
      view: 'task',
      current: workspace,
      layouts: layout ? { [workspace]: layout } : {},
      panel: current === workspace ? panel : undefined,
    },
    workspace,
  )
}
