import type { ReactElement } from 'react'
import { WORDS, lookOf, nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import { STAGE_LABELS, labelOf } from '@/engine/task-look'
import { HostLabel } from '@/features/hosts/HostLabel'
import { StateIcon } from '@/ui/StateIcon'

const MOST_NAMED = 5

function Work({ id }: { id: string }): ReactElement {
  const session = useEngine((state) => state.sessions[id])
  const task = useEngine((state) => state.tasks[session?.taskId ?? id])
  const { look, word } = session
    ? { look: lookOf(session), word: WORDS[lookOf(session)] }
    : task && !task.reviewer
      ? labelOf(task)
      : STAGE_LABELS.working
  return (
    <li className="flex items-center gap-2">
      <StateIcon look={look} />
      <span className="truncate">
        {[task?.title, session ? nameOf(session) : task?.reviewer].filter(Boolean).join(' · ')}
      </span>
      <HostLabel host={(session ?? task)?.host} />
      <span className="shrink-0 text-xs text-faint">{word}</span>
    </li>
  )
}

/** Names sessions and tasks, by their ids. */
export function WorkList({ ids }: { ids: string[] }): ReactElement {
  return (
    <ul className="flex flex-col gap-1 empty:hidden">
      {ids.slice(0, MOST_NAMED).map((id) => (
        <Work key={id} id={id} />
      ))}
      {ids.length > MOST_NAMED && <li className="text-faint">and {ids.length - MOST_NAMED} more</li>}
    </ul>
  )
}
