import type { Task } from '@shared/model'
import { isUnstarted } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { shortPath } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { FolderDialog } from '@/features/hosts/FolderDialog'
import { whenTrusted } from '@/features/projects/TrustDialog'
import { activateTab, showWorkspace } from '@/shell/navigation'
import { openDialog, toast } from '@/ui/overlays'
import { UnstartedDialog } from './UnstartedDialog'
import { ArchiveDialog, DeleteDialog, RenameDialog } from './dialogs'

type TaskAction = (task: Held<Task>) => unknown

export const renameTask: TaskAction = (task) => openDialog(<RenameDialog task={task} />)
export const archiveTask: TaskAction = (task) =>
  openDialog(
    isUnstarted(task) ? <UnstartedDialog way="archive" task={task} /> : <ArchiveDialog task={task} />,
  )
export const deleteTask: TaskAction = (task) =>
  openDialog(isUnstarted(task) ? <UnstartedDialog way="delete" task={task} /> : <DeleteDialog task={task} />)
export const togglePin: TaskAction = (task) =>
  engineOf(task).call('tasks.update', { id: task.id, pinned: !task.pinned })

export async function restoreTask(task: Held<Task>): Promise<void> {
  await engineOf(task).call('tasks.restore', { id: task.id })
  showWorkspace(task.id)
}

export async function runSetup(task: Held<Task>): Promise<void> {
  const project = useEngine.getState().projects[task.projectId]
  if (!project) return
  await whenTrusted(project, async () => {
    const { setup } = (await engineOf(task).call('tasks.setup', { id: task.id })).task
    if (!setup) toast('This project has no set-up. Add one in its settings.')
    if (setup?.sessionId) activateTab(setup.sessionId)
  })
}

export const locateTask: TaskAction = (task) =>
  openDialog(
    <FolderDialog
      title="Where is the worktree now?"
      action="Use this folder"
      host={task.host}
      onChoose={(path) => engineOf(task).call('tasks.repair', { id: task.id, path })}
    >
      It was at {shortPath(task.worktree ?? task.path, task.host)}.
    </FolderDialog>,
  )
