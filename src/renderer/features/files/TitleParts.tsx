import { FolderTree } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { hasFiles } from '@/engine/checkout'
import type { Held } from '@/engine/store'
import { runCommand } from '@/shell/commands/run'
import { tabWith } from '@/shell/layout/layout'
import { useIsPanelShown } from '@/shell/panels/store'
import { useWorkspace } from '@/shell/store'
import { IconButton } from '@/ui/Button'
import { DropdownMenu } from '@/ui/Menu'
import { saveAll } from './buffers/buffers'
import { useUnsavedPaths } from './buffers/unsent'
import { fileId, openFile } from './open'
import { FILES_ID } from './panel/show'

export function FilesButton({ task }: { task: Held<Task> }): ReactElement | null {
  const isShown = useIsPanelShown(FILES_ID)
  if (!hasFiles(task)) return null
  return (
    <IconButton
      label="Files"
      command="file.tree"
      aria-pressed={isShown}
      className="-mr-1.5 aria-pressed:bg-selected"
      onClick={() => runCommand('file.tree')}
    >
      <FolderTree />
    </IconButton>
  )
}

/** Unsaved edits outlive their tabs, and must not be forgotten then: neither the agent nor a landing sees them. */
export function UnsavedMark({ task }: { task: Held<Task> }): ReactElement | null {
  const paths = useUnsavedPaths(task)
  const layout = useWorkspace((state) => state.layouts[task.id])
  if (paths.every((path) => !task.archived && tabWith(layout ?? {}, fileId(task.id, path)))) return null
  const refusal = task.archived ? 'Restore the task to go on editing.' : undefined
  return (
    <DropdownMenu
      entries={() => [
        ...paths.map((path) => ({ label: path, refusal, run: () => openFile(task, path) })),
        'separator',
        { label: 'Save All', refusal, run: () => saveAll(task.id) },
      ]}
    >
      <button
        type="button"
        className="flex h-6 shrink-0 items-center gap-1.5 rounded-md px-1.5 text-xs text-soft hover:bg-selected phone:hidden"
      >
        <span className="size-1.5 rounded-full bg-accent" />
        {paths.length} unsaved
      </button>
    </DropdownMenu>
  )
}
