import { shallow } from 'zustand/shallow'
import { gridOf, reconcileGrid } from '@/features/overview/board/grid-store'
import { useWorkspace } from '@/shell/store'

/** The grid's tasks are chosen on the board or in the sidebar, which may be in another window than the grid. */
export function shareGrid(): void {
  const otherWindows = new BroadcastChannel('window.grid')
  let known = gridOf()
  otherWindows.addEventListener('message', ({ data }) => {
    known = data as string[]
    useWorkspace.setState({ grid: known })
    reconcileGrid()
  })
  useWorkspace.subscribe(() => {
    if (shallow(gridOf(), known)) return
    known = gridOf()
    otherWindows.postMessage(known)
  })
}
