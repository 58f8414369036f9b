// Side panels give way before a terminal drops under 80 columns, unless the user has just asked for one.
import { create } from 'zustand'
import { useIsPhone } from '../browser/phone'
import { useSetting } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { hasCheckout } from '../tasks/checkout'
import { CELL_WIDTH_RATIO } from '../terminal/font'
import { useWorkspace } from './store'

export const SIDEBAR_WIDTH = 268
export const PROCESSES_WIDTH = 280
export const NARROWEST_REVIEW = 420
const ROOMY_REVIEW = 520
const REVIEW_SHARE = 0.45
const PANE_MARGINS = 24

const UNFORCED = { isSidebarForced: false, areProcessesForced: false, isReviewForced: false }

const useWindow = create(() => ({ width: window.innerWidth, ...UNFORCED }))
window.addEventListener('resize', () => useWindow.setState({ width: window.innerWidth, ...UNFORCED }))

function useSpareWidth(): number {
  return useWindow((state) => state.width) - 80 * CELL_WIDTH_RATIO * useSetting('fontSize') - PANE_MARGINS
}

export function useAreProcessesShown(): boolean {
  const isWanted = useWorkspace(
    ({ showsProcesses, view, current }) => showsProcesses && view === 'task' && current !== undefined,
  )
  const isForced = useWindow((state) => state.areProcessesForced)
  const fits = useSpareWidth() >= PROCESSES_WIDTH
  return isWanted && (fits || isForced)
}

/** The width at which the review opens, or 0 while it is hidden. */
export function useReviewWidth(): number {
  const taskId = useWorkspace(
    ({ showsReview, view, current }) => (showsReview && view === 'task' && current) || '',
  )
  const isWide = useWorkspace((state) => state.isReviewWide)
  const isPossible = useEngine((state) => hasCheckout(state.tasks[taskId], state))
  const isForced = useWindow((state) => state.isReviewForced)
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
  const taken = (useAreProcessesShown() ? PROCESSES_WIDTH : 0) + (isWide ? 0 : review)
  const fits = useSpareWidth() - taken >= SIDEBAR_WIDTH
  return !useIsPhone() && !isHidden && (fits || isForced)
}

export function toggleSidebar(): void {
  const isShown = document.getElementById('sidebar') !== null
  useWorkspace.setState({ isSidebarHidden: isShown })
  useWindow.setState({ isSidebarForced: !isShown })
}

export function toggleProcesses(): void {
  const isShown = document.getElementById('processes') !== null
  useWorkspace.setState({ showsProcesses: !isShown, showsReview: false })
  useWindow.setState({ areProcessesForced: !isShown })
}

/** It shares its place with the processes. */
export function setReviewShown(isShown: boolean): void {
  useWorkspace.setState({
    showsReview: isShown,
    showsProcesses: false,
    ...(!isShown && { isReviewWide: false }),
  })
  useWindow.setState({ isReviewForced: isShown })
}
