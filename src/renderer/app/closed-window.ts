import type { WorkspaceState } from '@/shell/store'

const shownIn = ({ view, current }: Partial<WorkspaceState>): string | undefined =>
  view === 'task' ? current : undefined

/** A window takes over what a closed one had arranged and it has not. Nothing that it shows changes. */
export function withClosedWindow(own: WorkspaceState, closed: Partial<WorkspaceState>): WorkspaceState {
  const layouts = { ...closed.layouts, ...own.layouts }
  const id = shownIn(closed) ?? ''
  const lastSeen = closed.layouts?.[id]
  if (lastSeen && id !== shownIn(own)) layouts[id] = lastSeen
  return { ...closed, ...own, current: own.current, panel: own.panel, layouts }
}
