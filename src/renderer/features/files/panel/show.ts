import { create } from 'zustand'
import { LIMITS } from '@shared/limits'
import type { Task } from '@shared/model'
import { focusPane } from '@/shell/layout/pane-controls'
import { showWorkspace } from '@/shell/navigation'
import { hidePanel, showPanel } from '@/shell/panels/store'
import { currentLayout, useWorkspace } from '@/shell/store'
import type { Wanted } from '../SearchOptions'
import type { FileTab } from '../open'
import { foldersAround } from '../paths'
import { changePaths, useFilesView } from '../store'
import type { PanelMode } from '../store'

export const FILES_ID = 'files'

/** The panel takes the keyboard only when it was asked for, not when it comes back with its task. */
export const usePanelRequest = create<{ wantsFocus: boolean }>(() => ({ wantsFocus: false }))

/** It stays while the panel is hidden. */
export const useWanted = create<Wanted>(() => ({ query: '' }))

export function showFiles({ id }: Pick<Task, 'id'>, mode: PanelMode): void {
  const { view, current } = useWorkspace.getState()
  if (view !== 'task' || current !== id) showWorkspace(id)
  useFilesView.setState({ mode })
  showPanel(FILES_ID)
  usePanelRequest.setState({ wantsFocus: true })
}

/** It looks for what is selected in a file or a diff, if that is within a line. */
export function showSearch(task: Task): void {
  const selected =
    (document.activeElement?.closest('[data-file], [data-diff]') && getSelection()?.toString()) ?? ''
  if (selected.trim() && selected.length <= LIMITS.queryLength && !/[\r\n]/.test(selected))
    useWanted.setState({ query: selected, regex: false })
  showFiles(task, 'search')
}

export const leavePanel = (): void => focusPane(currentLayout().focused)

export function hideFiles(): void {
  hidePanel()
  leavePanel()
}

export function toggleTree(task: Task): void {
  if (document.getElementById(FILES_ID)) hideFiles()
  else showFiles(task, 'tree')
}

export function openFoldersAround(taskId: string, path: string): void {
  changePaths('openFolders', taskId, (open) => [...new Set([...open, ...foldersAround(path).reverse()])])
}

export function revealFile({ taskId, path }: FileTab): void {
  openFoldersAround(taskId, path)
  showFiles({ id: taskId }, 'tree')
}
