import type { Group, Layout, Pane, Split } from '@/shell/layout/layout'
import type { WorkspaceState } from '@/shell/store'

/** Format 2 named a tab by its session's id, and had a flag for each panel. */
type StoredPane = (Omit<Group, 'tabs'> & { tabs: (Group['tabs'][number] | string)[] }) | StoredSplit
type StoredSplit = Omit<Split, 'first' | 'second'> & { first: StoredPane; second: StoredPane }

interface Stored extends Partial<Omit<WorkspaceState, 'layouts'>> {
  layouts?: Record<string, { root?: StoredPane; focused?: string }>
  showsProcesses?: boolean
  showsTimeline?: boolean
  showsReview?: boolean
  isReviewWide?: boolean
}

const upgradePane = (pane: StoredPane): Pane =>
  'tabs' in pane
    ? {
        ...pane,
        tabs: pane.tabs.map((tab) => (typeof tab === 'string' ? { kind: 'session', id: tab } : tab)),
      }
    : { ...pane, first: upgradePane(pane.first), second: upgradePane(pane.second) }

export function upgradeWindow(stored: Stored): Partial<WorkspaceState> {
  const { layouts = {}, showsProcesses, showsTimeline, showsReview, isReviewWide, ...rest } = stored
  const flags = { review: showsReview, processes: showsProcesses, timeline: showsTimeline }
  const upgraded = Object.entries(layouts).map(([id, { root, focused }]): [string, Layout] => [
    id,
    { root: root && upgradePane(root), focused },
  ])
  return {
    panel: Object.entries(flags).find(([, isShown]) => isShown)?.[0],
    isPanelWide: isReviewWide ?? false,
    ...rest,
    layouts: Object.fromEntries(upgraded),
  }
}
