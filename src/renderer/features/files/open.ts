import { create } from 'zustand'
import type { Task } from '@shared/model'
import type { TabOf } from '@/shell/feature'
import { groupWith, groupsOf, removeTab, tabWith, tabsOf, updateTab } from '@/shell/layout/layout'
import type { Layout } from '@/shell/layout/layout'
import { openTab } from '@/shell/navigation'
import { hidePanel, isPanelFocused } from '@/shell/panels/store'
import { changeLayout, focusedTab, useWorkspace } from '@/shell/store'
import type { Wanted } from './SearchOptions'
import { changePaths } from './store'

declare module '@/shell/feature' {
  interface TabKinds {
    /** One that was only glanced at gives its place to the next. */
    file: { taskId: string; path: string; isGlance?: boolean }
  }
}

export type FileTab = TabOf<'file'>

export interface Spot {
  line: number
  column?: number
  /** What to select in that line. */
  match?: Wanted
}

const RECENT_FILES = 30

/** Where each file's editor is to go, as soon as it is there. */
export const useJumps = create<Record<string, Spot | undefined>>(() => ({}))

export const fileId = (taskId: string, path: string): string => `file:${taskId}:${path}`

export function focusedFile(): FileTab | undefined {
  const tab = focusedTab()
  return tab?.kind === 'file' ? tab : undefined
}

/** Files gather in one group, so that a terminal beside it stays in view. */
function groupForFiles(layout: Layout): string | undefined {
  const groups = [groupWith(layout, layout.focused) ?? [], groupsOf(layout.root)].flat()
  return groups.find(({ tabs }) => tabs.some(({ kind }) => kind === 'file'))?.id
}

function show(taskId: string, path: string, spot: Spot | undefined, wantsGlance: boolean): void {
  const id = fileId(taskId, path)
  const layout = useWorkspace.getState().layouts[taskId] ?? {}
  const open = tabWith(layout, id)
  const isGlance = (wantsGlance && (!open || (open.kind === 'file' && open.isGlance))) || undefined
  const replaced =
    isGlance && !open ? tabsOf(layout).find((tab) => tab.kind === 'file' && tab.isGlance) : undefined
  const groupId = groupWith(layout, replaced?.id)?.id ?? groupForFiles(layout)

  if (spot) useJumps.setState({ [id]: spot })
  openTab(
    taskId,
    { kind: 'file', id, taskId, path, isGlance },
    { zone: 'center', groupId, before: replaced?.id },
  )
  if (replaced) changeLayout((now) => removeTab(now, replaced.id))
  changePaths('recent', taskId, (paths) => [...new Set([path, ...paths])].slice(0, RECENT_FILES))
  // There a panel covers the panes.
  if (document.documentElement.hasAttribute('data-phone')) hidePanel()
}

/** Opens a file of a task in the editor, which takes the keyboard. `path` is from the top of its checkout. */
export function openFile(task: Pick<Task, 'id'>, path: string, line?: number, column?: number): void {
  openFileAt(task, path, line ? { line, column } : undefined)
}

export function openFileAt({ id }: Pick<Task, 'id'>, path: string, spot?: Spot): void {
  // An editor that appears does not take the keyboard from a panel.
  if (isPanelFocused()) (document.activeElement as HTMLElement).blur()
  show(id, path, spot, false)
}

/** Shows a file, and leaves the keyboard in the panel. */
export function glanceAtFile({ id }: Pick<Task, 'id'>, path: string, spot?: Spot): void {
  const { activeElement } = document
  show(id, path, spot, true)
  if (activeElement instanceof HTMLElement) activeElement.focus()
}

export function keepTab(tab: FileTab): void {
  if (tab.isGlance) changeLayout((layout) => updateTab(layout, { ...tab, isGlance: undefined }))
}
