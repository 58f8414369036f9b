import { ShieldCheck } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { runCommand } from '@/shell/commands/run'
import { FormDialog } from '@/ui/FormDialog'
import { DropdownMenu } from '@/ui/Menu'
import { openDialog } from '@/ui/overlays'
import { showWithTimeline } from './timeline/show'

export function askToLeaveSandbox(task: Held<Task>): void {
  openDialog(
    <FormDialog
      title="Leave the sandbox?"
      action="Leave the sandbox"
      isDangerous
      onSubmit={() => engineOf(task).call('sandbox.leave', { taskId: task.id })}
    >
      <p className="text-soft">
        The set-up, check and git hooks of “{task.title}” will run what its agent has written, with your files
        and keys. Read its changes first.
      </p>
    </FormDialog>,
  )
}

export function SandboxMark({ task }: { task: Held<Task> }): ReactElement | null {
  if (!task.isSandboxed) return null
  return (
    <DropdownMenu
      entries={() => [
        { label: 'Show What It Blocked', run: () => showWithTimeline(task.id) },
        { label: 'Hosts and Keys…', run: () => runCommand('project.settings') },
        { label: 'Leave the Sandbox…', run: () => askToLeaveSandbox(task) },
      ]}
    >
      <button
        type="button"
        aria-label="Sandbox"
        title="Its sandboxed agents, set-up, check and git hooks are kept to this task. Shells and Run are not."
        className="-mx-1.5 flex h-6 shrink-0 items-center gap-1 rounded-md px-1.5 text-xs text-faint hover:bg-selected hover:text-ink data-[state=open]:bg-selected"
      >
        <ShieldCheck className="size-3.5" />
        <span className="@max-3xl:hidden phone:hidden">Sandbox</span>
      </button>
    </DropdownMenu>
  )
}
