import type { ReactElement } from 'react'
import { useEngine } from '@/engine/store'
import { commandEntry } from '@/shell/commands/run'
import { TabFrame } from '@/shell/layout/TabFrame'
import { tabsOf } from '@/shell/layout/layout'
import { dropTab } from '@/shell/navigation'
import { currentLayout, useWorkspace } from '@/shell/store'
import { toastWithAction } from '@/ui/overlays'
import { FileIcon, UnsavedDot } from './FileIcon'
import { pathEntries } from './actions'
import { unsavedPathsOf, useUnsavedPaths } from './buffers/unsent'
import { openFile } from './open'
import type { FileTab } from './open'
import { folderOf, nameOf } from './paths'

export function FileTabLabel({ tab }: { tab: FileTab }): ReactElement {
  const { id, taskId, path, isGlance } = tab
  const task = useEngine((state) => state.tasks[taskId])
  const isUnsaved = useUnsavedPaths(task).includes(path)
  const hasTwin = useWorkspace((state) =>
    tabsOf(currentLayout(state)).some(
      (other) => other.kind === 'file' && other.id !== id && nameOf(other.path) === nameOf(path),
    ),
  )
  return (
    <TabFrame
      tab={tab}
      name={nameOf(path)}
      icon={<FileIcon path={path} className={isGlance ? '[&+span]:pr-0.5 [&+span]:italic' : ''} />}
      tooltip={() => path}
      status={isUnsaved ? 'unsaved' : undefined}
      detail={hasTwin && <span className="truncate text-xs text-faint">{folderOf(path)}</span>}
      mark={isUnsaved && <UnsavedDot />}
      menu={() => (task ? [commandEntry('file.reveal'), ...pathEntries(task, path), 'separator'] : [])}
    />
  )
}

/** It asks nothing, since nothing is lost. */
export function closeFile(tab: FileTab): void {
  const { taskId, path } = tab
  dropTab(tab)
  if (!unsavedPathsOf(useEngine.getState().tasks[taskId]).includes(path)) return
  toastWithAction(`Your unsaved edits to ${nameOf(path)} are kept.`, 'note', {
    label: 'Reopen',
    run: () => openFile({ id: taskId }, path),
  })
}
