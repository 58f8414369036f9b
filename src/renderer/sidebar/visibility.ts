// Side panels give way before a terminal drops under 80 columns, unless the user has just asked for one.
import { create } from 'zustand'
import { useSetting } from '../engine/selectors'
import { CELL_WIDTH_RATIO } from '../terminal/font'
import { useWorkspace } from '../workspace/store'

export const SIDEBAR_WIDTH = 268
export const PROCESSES_WIDTH = 280
const PANE_MARGINS = 24

const UNFORCED = { isSidebarForced: false, areProcessesForced: false }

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

export function useIsSidebarShown(): boolean {
  const isHidden = useWorkspace((state) => state.isSidebarHidden)
  const isForced = useWindow((state) => state.isSidebarForced)
  const taken = useAreProcessesShown() ? PROCESSES_WIDTH : 0
  const fits = useSpareWidth() - taken >= SIDEBAR_WIDTH
  return !isHidden && (fits || isForced)
}

export function toggleSidebar(): void {
  const isShown = document.getElementById('sidebar') !== null
  useWorkspace.setState({ isSidebarHidden: isShown })
  useWindow.setState({ isSidebarForced: !isShown })
}

export function toggleProcesses(): void {
  const isShown = document.getElementById('processes') !== null
  useWorkspace.setState({ showsProcesses: !isShown })
  useWindow.setState({ areProcessesForced: !isShown })
}
