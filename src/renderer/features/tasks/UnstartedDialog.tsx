import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { someOf } from '@shared/text'
import { isUnstarted } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { FormDialog } from '@/ui/FormDialog'
import { ArchiveDialog, DeleteDialog } from './dialogs'

const NAMED = 3

const WORDING = {
  archive: { action: 'Archive', effect: 'It leaves the backlog, and Restore puts it back.' },
  delete: { action: 'Remove', effect: 'Its prompt is deleted for good.' },
}

/** Archives or deletes a task that has no files. If it starts meanwhile, it is asked about like any other. */
export function UnstartedDialog({
  way,
  task,
}: {
  way: 'archive' | 'delete'
  task: Held<Task>
}): ReactElement {
  const tasks = useEngine((state) => state.tasks)
  const present = tasks[task.id] ?? task
  if (!isUnstarted(present))
    return way === 'archive' ? <ArchiveDialog task={present} /> : <DeleteDialog task={present} />
  const { action, effect } = WORDING[way]
  const waiting = Object.values(tasks).filter(
    (one) => one.when && !one.archived && one.after?.includes(task.id),
  )
  return (
    <FormDialog
      title={`${action} “${task.title}”?`}
      action={action}
      isDangerous={way === 'delete'}
      focusesAction
      onSubmit={() => engineOf(task).call(`tasks.${way}`, { id: task.id })}
    >
      <p className="text-soft">It has not started, so it has no branch or files. {effect}</p>
      {waiting.length > 0 && (
        <p className="wrap-anywhere">
          {someOf(
            waiting.map(({ title }) => `“${title}”`),
            NAMED,
          )}{' '}
          {waiting.length === 1 ? 'waits' : 'wait'} for it, and will not start until you change that.
        </p>
      )}
    </FormDialog>
  )
}
