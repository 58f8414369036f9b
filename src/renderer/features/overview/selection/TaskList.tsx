import type { ReactElement, ReactNode } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { useUnsavedPhrase } from '@/features/files/UnsavedNotice'
import { HostLabel } from '@/features/hosts/HostLabel'
import { StateIcon } from '@/ui/StateIcon'

/** The tasks that a dialog acts on, each with what there is to know of it. */
export function TaskList({ children }: { children: ReactNode }): ReactElement {
  return (
    <ul aria-label="Tasks" tabIndex={0} className="min-h-9 divide-y overflow-y-auto rounded-md border">
      {children}
    </ul>
  )
}

/** What becomes of a task's unsaved edits, if it has any. */
export function UnsavedLine({ task, fate }: { task: Task; fate: string }): ReactElement | null {
  const edits = useUnsavedPhrase(task)
  if (!edits) return null
  return (
    <p className="-mt-1 pl-5.5 text-xs wrap-anywhere text-warn">
      {edits} are {fate}.
    </p>
  )
}

export function TaskItem({
  task,
  note,
  children,
}: {
  task: Held<Task>
  note?: ReactNode
  children?: ReactNode
}): ReactElement {
  return (
    <li className="flex flex-col gap-1.5 px-3 py-1.5">
      <p className="flex items-center gap-2">
        <StateIcon look={labelOf(task).look} />
        <span className="min-w-24 flex-1 truncate">{task.title}</span>
        <HostLabel host={task.host} />
        <span className="text-right text-xs text-faint">{note}</span>
      </p>
      {children}
    </li>
  )
}
