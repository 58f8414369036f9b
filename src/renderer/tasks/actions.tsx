import type { Task } from '@shared/model'
import { showConflicts } from '../conflicts/ConflictsDialog'
import { conflictsOf } from '../conflicts/store'
import { desktop } from '../desktop'
import { engineOf } from '../engine/connection'
import { shortPath } from '../engine/selectors'
import { LOCAL, useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { isHere } from '../hosts/names'
import { askToLand } from '../landing/LandDialog'
import { cancelLanding } from '../landing/actions'
import { canLand, isLanding } from '../landing/describe'
import { copyLink } from '../links/copy'
import { whenTrusted } from '../projects/TrustDialog'
import { isRacing, showRace } from '../races/entrants'
import { showReview } from '../review/show'
import { FolderDialog } from '../ui/FolderDialog'
import type { MenuEntry } from '../ui/Menu'
import { openDialog, toast } from '../ui/overlays'
import { baseMenu } from '../upstream/task-actions'
import { focusSession, showBeside, showWorkspace, toggleInGrid } from '../workspace/actions'
import { startSession } from '../workspace/sessions'
import { setPanelShown } from '../workspace/side-panels'
import { useWorkspace } from '../workspace/store'
import { hasCheckout, isBeingMade } from './checkout'
import { ArchiveDialog, DeleteDialog, RenameDialog } from './dialogs'

type TaskAction = (task: Held<Task>) => unknown

export const renameTask: TaskAction = (task) => openDialog(<RenameDialog task={task} />)
export const archiveTask: TaskAction = (task) => openDialog(<ArchiveDialog task={task} />)
export const deleteTask: TaskAction = (task) => openDialog(<DeleteDialog task={task} />)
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
    if (setup?.sessionId) focusSession(setup.sessionId)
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

function showTimeline(id: string): void {
  showWorkspace(id)
  setPanelShown('timeline', true)
}

export function taskMenu(id: string): MenuEntry[] {
  const { tasks, sessions } = useEngine.getState()
  const { current, grid } = useWorkspace.getState()
  const task = tasks[id]
  const path = task?.path ?? sessions[id]?.cwd ?? ''
  const host = (task ?? sessions[id])?.host ?? LOCAL
  const link: MenuEntry = {
    label: 'Copy Link',
    run: () => copyLink({ kind: task ? 'task' : 'session', id, host }),
  }
  const common: MenuEntry[] = [
    { label: 'Show Beside', isDisabled: !current || current === id, run: () => showBeside(id) },
    { label: 'New Shell', isDisabled: isBeingMade(task), run: () => startSession(id, { provider: 'shell' }) },
    link,
    { label: 'Copy Path', run: () => desktop.writeClipboard(path) },
    ...(isHere(host) ? [{ label: 'Show Folder', run: () => desktop.showInFolder(path) }] : []),
  ]
  if (!task) return common
  const deletion: MenuEntry = { label: 'Delete…', run: () => deleteTask(task) }
  if (task.archived) return [{ label: 'Restore', run: () => restoreTask(task) }, link, deletion]
  const offers: [boolean, MenuEntry][] = [
    [hasCheckout(task), { label: 'Review Changes', run: () => showReview(task, 'changes') }],
    [true, { label: 'Show Timeline', run: () => showTimeline(id) }],
    [conflictsOf(task).length > 0, { label: 'Show Conflicts…', run: () => showConflicts(task) }],
    [isRacing(task), { label: 'Compare Race', run: () => showRace(task.raceId) }],
    [canLand(task), { label: 'Land…', run: () => askToLand(task) }],
    [isLanding(task), { label: 'Cancel Landing', run: () => cancelLanding(task) }],
  ]
  const work = offers.flatMap(([applies, entry]) => (applies ? entry : []))
  const base = baseMenu(task)
  return [
    ...work,
    'separator',
    ...(base.length > 0 ? [...base, 'separator' as const] : []),
    ...common,
    'separator',
    { label: grid.includes(id) ? 'Remove from Grid' : 'Add to Grid', run: () => toggleInGrid(id) },
    { label: task.pinned ? 'Unpin' : 'Pin', run: () => togglePin(task) },
    { label: 'Rename…', run: () => renameTask(task) },
    'separator',
    { label: 'Archive…', run: () => archiveTask(task) },
    deletion,
  ]
}
