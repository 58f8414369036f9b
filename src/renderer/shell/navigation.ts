import { useEngine } from '@/engine/store'
import { cycle } from '@/ui/cycle'
import type { Tab, Views } from './feature'
import { focusTab, groupWith, groupsOf, placeTab, removeTab, updateTab } from './layout/layout'
import type { Target } from './layout/layout'
import { focusPane } from './layout/pane-controls'
import { kindOf, paneKinds } from './registry'
import { changeLayout, currentLayout, reconcileWorkspace, useWorkspace } from './store'

export function showView(view: keyof Views): void {
  useWorkspace.setState({ view })
}

/** It opens as it was left, unless one of its tabs is urgent. */
export function showWorkspace(workspace: string): void {
  useWorkspace.setState({ view: 'task', current: workspace })
  reconcileWorkspace()
  const [urgent] = paneKinds().flatMap((kind) => kind.urgentTab?.(workspace, useEngine.getState()) ?? [])
  if (urgent) changeLayout((layout) => focusTab(layout, urgent))
  focusPane(currentLayout().focused)
}

/** Gives the keyboard to a tab of the workspace that is shown. */
export function activateTab(id: string): void {
  useWorkspace.setState({ isPanelWide: false })
  changeLayout((layout) => focusTab(layout, id))
  focusPane(id)
}

/** Adds a tab to the workspace that is shown, or moves it there. */
export function moveTab(tab: Tab, target: Target): void {
  useWorkspace.setState({ view: 'task', isPanelWide: false })
  changeLayout((layout) => placeTab(layout, tab, target))
  focusPane(tab.id)
}

/** One that is open already stays where it is, and takes over what `tab` stores. */
export function openTab(workspace: string, tab: Tab, target: Target = { zone: 'center' }): void {
  const { view, current } = useWorkspace.getState()
  if (view !== 'task' || current !== workspace) showWorkspace(workspace)
  if (!groupWith(currentLayout(), tab.id)) return moveTab(tab, target)
  changeLayout((layout) => updateTab(layout, tab))
  activateTab(tab.id)
}

/** Takes a tab away, without asking its kind. */
export const dropTab = ({ id }: Tab): void => changeLayout((layout) => removeTab(layout, id))

export const closeTab = (tab: Tab): unknown => (kindOf(tab)?.close ?? dropTab)(tab)

export function goToTab(step: number): void {
  const layout = currentLayout()
  const ids = groupWith(layout, layout.focused)?.tabs.map(({ id }) => id) ?? []
  const next = cycle(ids, layout.focused, step)
  if (next) activateTab(next)
}

export const activeTabIds = (): string[] => groupsOf(currentLayout().root).map(({ active }) => active)

export function goToNextPane(): void {
  const next = cycle(activeTabIds(), currentLayout().focused, 1)
  if (next) activateTab(next)
}
