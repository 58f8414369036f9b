import type { Session, Task } from '@shared/model'
import { isBeingMade, isUnstarted } from '@/engine/checkout'
import { isHere } from '@/engine/host-names'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { startSession } from '@/features/agents/sessions/actions'
import { showBeside } from '@/features/agents/sessions/navigation'
import { copyLink } from '@/shell/copy-link'
import type { MenuPart } from '@/shell/feature'
import { menuEntries } from '@/shell/registry'
import { useWorkspace } from '@/shell/store'
import type { MenuEntry } from '@/ui/Menu'
import { desktop } from '@/ui/desktop'
import { askToLeaveSandbox } from './SandboxMark'
import { archiveTask, deleteTask, renameTask, restoreTask, togglePin } from './actions'
import { askForTaskBudget } from './budget/dialogs'
import { showWithTimeline } from './timeline/show'
import { baseMenu } from './upstream/task-actions'

declare module '@/shell/feature' {
  interface Menus {
    /** Of a task that is not archived. */
    task: Held<Task>
  }
}

/** An entry of a task's menu that is there only while it applies. */
export const offer =
  (label: string, applies: (task: Held<Task>) => boolean, run: (task: Held<Task>) => unknown) =>
  (task: Held<Task>): MenuEntry[] =>
    applies(task) ? [{ label, run: () => run(task) }] : []

function linkEntry(kind: 'task' | 'session', { id, host }: Held<{ id: string }>): MenuEntry {
  return { label: 'Copy Link', run: () => copyLink({ kind, id, host }) }
}

/** For a task, or for a session that has none. */
function placeEntries(owner: Held<Task> | Held<Session>): MenuEntry[] {
  const { id, host } = owner
  const { current } = useWorkspace.getState()
  const [task, path] = 'path' in owner ? [owner, owner.path] : [undefined, owner.cwd]
  if (isUnstarted(task)) return [linkEntry('task', owner)]
  return [
    { label: 'Show Beside', isDisabled: !current || current === id, run: () => showBeside(id) },
    { label: 'New Shell', isDisabled: isBeingMade(task), run: () => startSession(id, { provider: 'shell' }) },
    linkEntry(task ? 'task' : 'session', owner),
    { label: 'Copy Path', run: () => desktop.writeClipboard(path) },
    ...(isHere(host) ? [{ label: 'Show Folder', run: () => desktop.showInFolder(path) }] : []),
  ]
}

const deletion = (task: Held<Task>): MenuEntry => ({
  label: isUnstarted(task) ? 'Remove…' : 'Delete…',
  run: () => deleteTask(task),
})

export const TASK_MENU: MenuPart<Held<Task>>[] = [
  { order: 12, entries: (task) => [{ label: 'Show Timeline', run: () => showWithTimeline(task.id) }] },
  { order: 18, entries: (task) => [{ label: 'Budget…', run: () => askForTaskBudget(task) }] },
  {
    order: 19,
    entries: offer('Leave the Sandbox…', ({ isSandboxed }) => isSandboxed === true, askToLeaveSandbox),
  },
  { order: 20, entries: baseMenu },
  { order: 30, entries: placeEntries },
  {
    order: 42,
    entries: (task) => [
      { label: task.pinned ? 'Unpin' : 'Pin', run: () => togglePin(task) },
      { label: 'Rename…', run: () => renameTask(task) },
    ],
  },
  { order: 50, entries: (task) => [{ label: 'Archive…', run: () => archiveTask(task) }, deletion(task)] },
]

export function taskMenu(id: string): MenuEntry[] {
  const { tasks, sessions } = useEngine.getState()
  const [task, session] = [tasks[id], sessions[id]]
  if (!task) return session ? placeEntries(session) : []
  if (!task.archived) return menuEntries('task', task)
  return [{ label: 'Restore', run: () => restoreTask(task) }, linkEntry('task', task), deletion(task)]
}
