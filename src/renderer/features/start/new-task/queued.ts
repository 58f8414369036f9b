import type { Task } from '@shared/model'
import { oneLine, plural } from '@shared/text'
import { runCommand } from '@/shell/commands/run'
import { showWorkspace } from '@/shell/navigation'
import { closeDialog, toastWithAction } from '@/ui/overlays'

const TITLE_LENGTH = 60

export function describeQueued(tasks: Task[]): string {
  const [first] = tasks
  const what =
    first && tasks.length === 1 ? `“${oneLine(first.title, TITLE_LENGTH)}”` : plural(tasks.length, 'task')
  return first?.when === 'held' ? `Held ${what} in the backlog.` : `Queued ${what}.`
}

/** The view and the keyboard stay where they were. */
export function confirmQueued(tasks: Task[]): void {
  const [first] = tasks
  closeDialog()
  toastWithAction(
    describeQueued(tasks),
    'note',
    first && tasks.length === 1
      ? { label: 'Open', run: () => showWorkspace(first.id) }
      : { label: 'Show board', run: () => runCommand('go.board') },
  )
}
