import { viewPlace } from '@shared/windows'
import { desktop } from '@/ui/desktop'
import type { Views } from '../feature'
import { useWorkspace } from '../store'
import type { WorkspaceState } from '../store'

const open = (workspace: Partial<WorkspaceState>, place?: string): Promise<void> =>
  desktop.openWindow({ workspace: JSON.stringify({ ...workspace, isSidebarHidden: Boolean(place) }), place })

export const openWindow = (view: keyof Views): Promise<void> => open({ view })

/** `fields` are what the view stores. */
export const openViewInWindow = (view: keyof Views, fields: Partial<WorkspaceState> = {}): Promise<void> =>
  open({ ...fields, view }, viewPlace(view))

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
