import { X } from 'lucide-react'
import type { ReactElement } from 'react'
import type { Dependency, Standing } from '@shared/backlog'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { labelOf } from '@/engine/task-look'
import { showWorkspace } from '@/shell/navigation'
import { IconButton } from '@/ui/Button'
import { StateIcon } from '@/ui/StateIcon'
import { AfterPicker } from '../order/AfterPicker'

const STANDINGS: Record<Standing, string> = {
  landed: 'Landed',
  coming: 'On its way',
  held: 'Held',
  stuck: 'Stuck',
  'needs-you': 'Needs you',
  review: 'To review',
  'pull-request': 'Not merged yet',
  unchanged: 'Changed nothing',
  reverted: 'Reverted',
  archived: 'Archived',
  deleted: 'Deleted',
}

function Row({
  dependency: { id, title, standing },
  onRemove,
}: {
  dependency: Dependency
  onRemove: () => void
}): ReactElement {
  const task = useEngine((state) => state.tasks[id])
  return (
    <li className="flex items-center gap-1">
      <button
        type="button"
        disabled={!task}
        className="flex h-7 min-w-0 flex-1 items-center gap-2 rounded-md px-2 text-left enabled:hover:bg-hover"
        onClick={() => showWorkspace(id)}
      >
        <StateIcon look={task ? labelOf(task).look : 'exited'} />
        <span className="truncate">{title}</span>
        <span className="ml-auto shrink-0 text-xs text-faint">{STANDINGS[standing]}</span>
      </button>
      <IconButton label={`Do not wait for “${title}”`} onClick={onRemove}>
        <X />
      </IconButton>
    </li>
  )
}

export function Dependencies({
  task,
  onChange,
}: {
  task: Held<Task>
  onChange: (after: string[]) => void
}): ReactElement {
  const { after = [], dependencies = [] } = task
  return (
    <>
      {dependencies.length > 0 && (
        <ul aria-label="It waits for" className="w-full">
          {dependencies.map((one) => (
            <Row
              key={one.id}
              dependency={one}
              onRemove={() => onChange(after.filter((id) => id !== one.id))}
            />
          ))}
        </ul>
      )}
      <AfterPicker waiter={task} after={after} caption="Add a task" onChange={onChange} />
    </>
  )
}
