// Side panels give way before a terminal drops under 80 columns, unless the user has just asked for one.
import { create } from 'zustand'
import { useSetting } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import { useIsPhone } from '@/ui/phone'
import { panelNamed } from '../registry'
import { useWorkspace } from '../store'

export const SIDEBAR_WIDTH = 268
export const PANEL_WIDTH = 280
export const NARROWEST_RESIZABLE = 420
const ROOMY_RESIZABLE = 520
const RESIZABLE_SHARE = 0.45
const PANE_MARGINS = 24
/** A terminal cell's width as a share of the font size, for the bundled font and most others. */
const CELL_WIDTH_RATIO = 0.6

const UNFORCED = { isSidebarForced: false, isPanelForced: false }

const useWindow = create(() => ({ width: window.innerWidth, ...UNFORCED }))
window.addEventListener('resize', () => useWindow.setState({ width: window.innerWidth, ...UNFORCED }))

function useSpareWidth(): number {
  return useWindow((state) => state.width) - 80 * CELL_WIDTH_RATIO * useSetting('fontSize') - PANE_MARGINS
}

/** The panel that is shown, and the width at which it opens. */
export function useShownPanel(): { name: string; width: number } | undefined {
  const name = useWorkspace(({ panel, view }) => (view === 'task' && panel) || '')
  const taskId = useWorkspace(({ current = '' }) => current)
  const isWide = useWorkspace((state) => state.isPanelWide)
  const panel = panelNamed(name)
  const applies = useEngine((state) => state.tasks[taskId] && panel?.appliesTo(state.tasks[taskId], state))
  const isForced = useWindow((state) => state.isPanelForced) || isWide
  const share = Math.max(ROOMY_RESIZABLE, useWindow((state) => state.width) * RESIZABLE_SHARE)
  const spare = useSpareWidth()
  const least = panel?.resizeLabel ? NARROWEST_RESIZABLE : PANEL_WIDTH
  if (!applies || (spare < least && !isForced)) return undefined
  if (!panel?.resizeLabel || spare < least) return { name, width: least }
  const room = spare - SIDEBAR_WIDTH >= ROOMY_RESIZABLE ? spare - SIDEBAR_WIDTH : spare
  return { name, width: Math.floor(Math.min(share, room)) }
}

export const useIsPanelShown = (name: string): boolean => useShownPanel()?.name === name

export function useIsSidebarShown(): boolean {
  const isHidden = useWorkspace((state) => state.isSidebarHidden)
  const isForced = useWindow((state) => state.isSidebarForced)
  const panelWidth = useShownPanel()?.width ?? 0
  // A wide panel has no terminal beside it.
  const taken = useWorkspace((state) => state.isPanelWide) ? 0 : panelWidth
  const fits = useSpareWidth() - taken >= SIDEBAR_WIDTH
  return !useIsPhone() && !isHidden && (fits || isForced)
}

export function toggleSidebar(): void {
  const isShown = document.getElementById('sidebar') !== null
  useWorkspace.setState({ isSidebarHidden: isShown })
  useWindow.setState({ isSidebarForced: !isShown })
}

export function showPanel(name: string | undefined): void {
  useWorkspace.setState(({ panel, isPanelWide }) => ({
    panel: name,
    isPanelWide: isPanelWide && name === panel,
  }))
  useWindow.setState({ isPanelForced: name !== undefined })
}

export const hidePanel = (): void => showPanel(undefined)

export const togglePanel = (name: string): void => showPanel(document.getElementById(name) ? undefined : name)

export const isPanelFocused = (): boolean => Boolean(document.activeElement?.closest('main aside[id]'))
