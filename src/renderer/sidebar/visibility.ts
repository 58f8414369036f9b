import { create } from 'zustand'
import { useSetting } from '../engine/selectors'
import { CELL_WIDTH_RATIO } from '../terminal/font'
import { useWorkspace } from '../workspace/store'

export const SIDEBAR_WIDTH = 268
const PANE_MARGINS = 24

const useWindow = create<{ width: number; isSidebarForced: boolean }>(() => ({
  width: window.innerWidth,
  isSidebarForced: false,
}))
window.addEventListener('resize', () =>
  useWindow.setState({ width: window.innerWidth, isSidebarForced: false }),
)

/** The width that side panels may take before a terminal would drop under 80 columns. */
export function useSpareWidth(): number {
  return useWindow((state) => state.width) - 80 * CELL_WIDTH_RATIO * useSetting('fontSize') - PANE_MARGINS
}

export function useIsSidebarShown(): boolean {
  const isHidden = useWorkspace((state) => state.isSidebarHidden)
  const isForced = useWindow((state) => state.isSidebarForced)
  const fits = useSpareWidth() >= SIDEBAR_WIDTH
  return !isHidden && (fits || isForced)
}

export function toggleSidebar(): void {
  const isShown = document.getElementById('sidebar') !== null
  useWorkspace.setState({ isSidebarHidden: isShown })
  useWindow.setState({ isSidebarForced: !isShown })
}
