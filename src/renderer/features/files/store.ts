import { create } from 'zustand'
import { persist } from '@/engine/persist'
import { pruned } from '@/ui/pruned'

export type PanelMode = 'tree' | 'search'

interface FilesView {
  mode: PanelMode
  wraps: boolean
  /** These two are by task. */
  openFolders: Record<string, string[]>
  /** The latest first. */
  recent: Record<string, string[]>
}

export const NONE: string[] = []

/** How this window shows files. */
export const useFilesView = create<FilesView>(() => ({
  mode: 'tree',
  wraps: false,
  openFolders: {},
  recent: {},
}))

export const restoreFilesView = (): Promise<void> =>
  persist('files.view', useFilesView, undefined, { isOwn: true })

export function changePaths(
  list: 'openFolders' | 'recent',
  taskId: string,
  change: (paths: string[]) => string[],
): void {
  useFilesView.setState((view) => ({
    [list]: { ...view[list], [taskId]: change(view[list][taskId] ?? NONE) },
  }))
}

export function pruneFilesView(exists: (id: string) => boolean): void {
  for (const list of ['openFolders', 'recent'] as const) {
    const kept = pruned(useFilesView.getState()[list], exists)
    if (kept) useFilesView.setState({ [list]: kept })
  }
}
