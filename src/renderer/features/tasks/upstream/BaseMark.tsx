import { clsx } from 'clsx'
import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { baseNameOf, lagOf } from '@/features/projects/upstream/describe'
import { useUnderWay } from '@/features/projects/upstream/under-way'
import { DropdownMenu } from '@/ui/Menu'
import { sentences } from '@/ui/sentences'
import { baseMenu, hasBase } from './task-actions'

/** What a task stands on and how far behind that it is, with what can be done about it. */
export function BaseMark({ task }: { task: Held<Task> }): ReactElement | null {
  const name = useEngine((state) => baseNameOf(task, state))
  const work = useUnderWay((all) => all[task.id])
  if (!hasBase(task)) return null
  const lag = task.isStale ? undefined : lagOf(task)
  const follows = lag && (task.followsOnce || (task.onTaskId && !task.heldAt))
  const news = work ? `${work}…` : lag
  return (
    <DropdownMenu entries={() => baseMenu(task)}>
      <button
        type="button"
        aria-label={`Base: ${[name, news].filter(Boolean).join(', ')}`}
        title={sentences(
          `Based on ${task.base}.`,
          follows ? 'It follows once it is at rest, unless they conflict.' : undefined,
          task.cannotLand,
        )}
        className={clsx(
          '-mx-1.5 flex h-6 max-w-56 min-w-0 items-center gap-1.5 overflow-hidden rounded-md px-1.5 text-xs whitespace-nowrap text-faint hover:bg-selected hover:text-ink data-[state=open]:bg-selected phone:max-w-28 phone:flex-col phone:items-start phone:justify-center phone:gap-0',
          !news && '@max-xl:hidden phone:flex!',
        )}
      >
        <span className="max-w-full truncate">on {name}</span>
        {news && (
          <span className="rounded bg-selected px-1.5 text-soft tabular-nums phone:bg-transparent phone:px-0">
            {news}
          </span>
        )}
      </button>
    </DropdownMenu>
  )
}
