import { clsx } from 'clsx'
import { Flag, LayoutGrid, Pin } from 'lucide-react'
import { memo } from 'react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { showConflicts } from '../conflicts/ConflictsDialog'
import { useConflictSummary } from '../conflicts/store'
import { sessionsIn } from '../engine/selectors'
import { useEngine } from '../engine/store'
import { PullMark } from '../github/PullMark'
import { HostLabel } from '../hosts/HostLabel'
import { isRacing } from '../races/entrants'
import { Elapsed } from '../state/Elapsed'
import { StateIcon, TONES, UnreadMark } from '../state/StateIcon'
import { nameOf } from '../state/describe'
import { ChangeSize } from '../tasks/ChangeSize'
import { taskMenu } from '../tasks/actions'
import { standingOf } from '../tasks/standing'
import { ContextMenu } from '../ui/Menu'
import { showWorkspace, toggleInGrid } from '../workspace/actions'
import { useWorkspace } from '../workspace/store'

export const CARD_HEIGHT = 140
export const cardElementId = (taskId: string): string => `card-${taskId}`

export const Card = memo(function Card({
  id,
  isSelected,
}: {
  id: string
  isSelected: boolean
}): ReactElement | null {
  const task = useEngine((state) => state.tasks[id])
  const project = useEngine((state) => state.projects[task?.projectId ?? '']?.name)
  const sessions = useEngine(useShallow((state) => sessionsIn(state, id)))
  const isInGrid = useWorkspace((state) => state.grid.includes(id))
  const conflict = useConflictSummary(task)
  const races = useEngine((state) => isRacing(task, state))
  if (!task) return null
  const { look, word, lead, isUnread, detail, since } = standingOf(task, sessions)

  return (
    <ContextMenu entries={() => taskMenu(id)}>
      <div
        id={cardElementId(id)}
        role="option"
        aria-selected={isSelected}
        style={{ height: CARD_HEIGHT }}
        className={clsx(
          'group flex flex-col gap-1 rounded-lg border bg-raised px-3 py-2.5 text-xs phone:h-auto!',
          isSelected ? 'border-accent' : 'hover:border-line-strong',
        )}
        onClick={({ shiftKey, metaKey, ctrlKey }) =>
          shiftKey || metaKey || ctrlKey ? toggleInGrid(id) : showWorkspace(id)
        }
      >
        <div className="flex items-center gap-1.5 text-faint">
          <HostLabel host={task.host} />
          <span className="mr-auto truncate">
            {[project, lead && nameOf(lead)].filter(Boolean).join(' · ')}
          </span>
          {races && <Flag aria-label="In a race" />}
          {task.pinned && <Pin aria-label="Pinned" />}
          <span
            title={isInGrid ? 'Remove from the grid' : 'Add to the grid'}
            className={isInGrid ? 'text-accent' : 'hidden group-hover:block hover:text-ink'}
            onClick={(event) => {
              event.stopPropagation()
              toggleInGrid(id)
            }}
          >
            <LayoutGrid />
          </span>
          {isUnread && <UnreadMark />}
        </div>
        <p
          className={clsx(
            'shrink-0 text-sm font-medium',
            detail || conflict ? 'truncate' : 'line-clamp-2 wrap-anywhere',
          )}
          title={task.title}
        >
          {task.title}
        </p>
        <div className="flex items-center gap-2 text-faint">
          <span className="mr-auto truncate">{task.branch}</span>
          <ChangeSize changes={task.changes} />
        </div>
        {conflict && (
          <p
            title={conflict}
            className={clsx(
              'wrap-anywhere text-warn hover:underline',
              detail ? 'line-clamp-1' : 'line-clamp-2',
            )}
            onClick={(event) => {
              event.stopPropagation()
              showConflicts(task)
            }}
          >
            {conflict}
          </p>
        )}
        <p
          className={clsx('wrap-anywhere text-soft empty:hidden', conflict ? 'line-clamp-1' : 'line-clamp-2')}
          title={detail}
        >
          {detail}
        </p>
        <div className="mt-auto flex items-center gap-1.5">
          <StateIcon look={look} />
          <span className={clsx('mr-auto truncate', TONES[look])}>{word}</span>
          <PullMark task={task} />
          <span className="text-faint">
            {since && <Elapsed since={since} countsSeconds={look === 'busy' || look === 'waiting'} />}
          </span>
        </div>
      </div>
    </ContextMenu>
  )
})
