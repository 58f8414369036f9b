// Side panels give way before a terminal drops under 80 columns, unless the user has just asked for one.
import { create } from 'zustand'
import { useIsPhone } from '../browser/phone'
import { useSetting } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { hasCheckout } from '../tasks/checkout'
import { CELL_WIDTH_RATIO } from '../terminal/font'
import { useWorkspace } from './store'

export const SIDEBAR_WIDTH = 268
export const PANEL_WIDTH = 280
export const NARROWEST_REVIEW = 420
const ROOMY_REVIEW = 520
const REVIEW_SHARE = 0.45
const PANE_MARGINS = 24

const UNFORCED: { isSidebarForced: boolean; forcedPanel?: Panel } = {
  isSidebarForced: false,
  forcedPanel: undefined,
}

const useWindow = create(() => ({ width: window.innerWidth, ...UNFORCED }))
window.addEventListener('resize', () => useWindow.setState({ width: window.innerWidth, ...UNFORCED }))

function useSpareWidth(): number {
  return useWindow((state) => state.width) - 80 * CELL_WIDTH_RATIO * useSetting('fontSize') - PANE_MARGINS
}

/** The three panels share one place beside a task's panes. */
const FLAGS = { processes: 'showsProcesses', timeline: 'showsTimeline', review: 'showsReview' } as const
type Panel = keyof typeof FLAGS

function useIsNarrowPanelShown(panel: Exclude<Panel, 'review'>): boolean {
  const isWanted = useWorkspace(
    (state) => state[FLAGS[panel]] && state.view === 'task' && state.current !== undefined,
  )
  const isForced = useWindow((state) => state.forcedPanel === panel)
  const fits = useSpareWidth() >= PANEL_WIDTH
  return isWanted && (fits || isForced)
}

export const useAreProcessesShown = (): boolean => useIsNarrowPanelShown('processes')
export const useIsTimelineShown = (): boolean => useIsNarrowPanelShown('timeline')

/** The width at which the review opens, or 0 while it is hidden. */
export function useReviewWidth(): number {
  const taskId = useWorkspace(
    ({ showsReview, view, current }) => (showsReview && view === 'task' && current) || '',
  )
  const isWide = useWorkspace((state) => state.isReviewWide)
  const isPossible = useEngine((state) => hasCheckout(state.tasks[taskId], state))
  const isForced = useWindow((state) => state.forcedPanel === 'review')
  const share = Math.max(ROOMY_REVIEW, useWindow((state) => state.width) * REVIEW_SHARE)
  const spare = useSpareWidth()
  if (!isPossible) return 0
  if (spare < NARROWEST_REVIEW) return isForced || isWide ? NARROWEST_REVIEW : 0
  return Math.floor(Math.min(share, spare - SIDEBAR_WIDTH >= ROOMY_REVIEW ? spare - SIDEBAR_WIDTH : spare))
}

export function useIsSidebarShown(): boolean {
  const isHidden = useWorkspace((state) => state.isSidebarHidden)
  const isForced = useWindow((state) => state.isSidebarForced)
  const review = useReviewWidth()
  // A wide review has no terminal beside it.
  const isWide = useWorkspace((state) => state.isReviewWide)
  const hasPanel = [useAreProcessesShown(), useIsTimelineShown()].includes(true)
  const taken = (hasPanel ? PANEL_WIDTH : 0) + (isWide ? 0 : review)
  const fits = useSpareWidth() - taken >= SIDEBAR_WIDTH
  return !useIsPhone() && !isHidden && (fits || isForced)
}

export function toggleSidebar(): void {
  const isShown = document.getElementById('sidebar') !== null
  useWorkspace.setState({ isSidebarHidden: isShown })
  useWindow.setState({ isSidebarForced: !isShown })
}

export function setPanelShown(panel: Panel, isShown: boolean): void {
  useWorkspace.setState({
    showsProcesses: false,
    showsTimeline: false,
    showsReview: false,
    [FLAGS[panel]]: isShown,
    ...(!(isShown && panel === 'review') && { isReviewWide: false }),
  })
  useWindow.setState({ forcedPanel: isShown ? panel : undefined })
}

const togglePanel = (panel: Panel): void => setPanelShown(panel, document.getElementById(panel) === null)

export const toggleProcesses = (): void => togglePanel('processes')
export const toggleTimeline = (): void => togglePanel('timeline')
export const setReviewShown = (isShown: boolean): void => setPanelShown('review', isShown)
