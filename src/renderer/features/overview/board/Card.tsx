import { clsx } from 'clsx'
import { Flag, GitBranch, Layers, LayoutGrid, Pin } from 'lucide-react'
import { memo } from 'react'
import type { MouseEvent, ReactElement } from 'react'
import { mainSession, sessionsIn } from '@/engine/selectors'
import { ASLEEP, areAsleep, nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import { countsSeconds, labelOf, summaryOf } from '@/engine/task-look'
import { HostLabel } from '@/features/hosts/HostLabel'
import { baseNameOf, lagOf } from '@/features/projects/upstream/describe'
import { showConflicts } from '@/features/review/conflicts/ConflictsDialog'
import { useConflictSummary } from '@/features/review/conflicts/store'
import { PullMark } from '@/features/review/github/PullMark'
import { isRacing } from '@/features/start/races/entrants'
import { taskMenu } from '@/features/tasks/menu'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { ChangeSize } from '@/ui/ChangeSize'
import { Elapsed } from '@/ui/Elapsed'
import { ContextMenu } from '@/ui/Menu'
import { AsleepMark, StateIcon, UnreadMark } from '@/ui/StateIcon'
import { attempt } from '@/ui/overlays'
import { nextActionOf, takeNextAction } from '../next-action'
import { CheckMark, FinishMark, ProposedMark } from './marks'
import { gridOf, toggleInGrid } from './grid-store'

export const CARD_HEIGHT = 140
export const cardElementId = (taskId: string): string => `card-${taskId}`

/** For a part of the card that does something else than open it. A double click acts once. */
const instead =
  (run: () => unknown) =>
  (event: MouseEvent): void => {
    event.stopPropagation()
    if (event.detail < 2) attempt(run)
  }

export const Card = memo(function Card({
  id,
  isSelected,
}: {
  id: string
  isSelected: boolean
}): ReactElement | null {
  const task = useEngine((state) => state.tasks[id])
  const project = useEngine((state) => state.projects[task?.projectId ?? '']?.name)
  const agent = useEngine((state) => {
    const session = mainSession(state, id)
    return session && nameOf(session)
  })
  const isAsleep = useEngine((state) => areAsleep(sessionsIn(state, id)))
  const isInGrid = useWorkspace((state) => gridOf(state).includes(id))
  const conflict = useConflictSummary(task)
  const races = useEngine((state) => isRacing(task, state))
  // The default branch goes without saying.
  const base = useEngine((state) =>
    task?.worktree && task.base && task.base !== state.projects[task.projectId]?.defaultBranch
      ? baseNameOf(task, state)
      : undefined,
  )
  if (!task) return null
  const { title, runProblem } = task
  const action = nextActionOf(task)
  const isWaiting = task.stage === 'backlog'
  const { look, word } = labelOf(task)
  const summary = summaryOf(task)
  const standing = base && [`On ${base}`, lagOf(task)].filter(Boolean).join(' · ')
  // Each takes a line from the title or the summary, since all cards are as high.
  const notes = [standing, runProblem, conflict].filter(Boolean).length

  return (
    <ContextMenu entries={() => taskMenu(id)}>
      <div
        id={cardElementId(id)}
        role="option"
        aria-selected={isSelected}
        style={{ height: CARD_HEIGHT }}
        className={clsx(
          'group relative flex flex-col gap-1 rounded-lg border bg-raised px-2.5 pt-2.5 pb-2 text-xs *:shrink-0 phone:h-auto! phone:px-3',
          // On a phone the action stands beside the text, not under it.
          action && 'phone:[&>p]:mr-25',
          isSelected ? 'border-accent' : 'hover:border-line-strong',
        )}
        onClick={({ shiftKey, metaKey, ctrlKey }) =>
          shiftKey || metaKey || ctrlKey ? toggleInGrid(id) : showWorkspace(id)
        }
      >
        <div className="flex items-center gap-1.5 text-faint">
          <HostLabel host={task.host} />
          <span className="mr-auto truncate">
            {[project, agent ?? task.agentName].filter(Boolean).join(' · ')}
          </span>
          {races && <Flag aria-label="In a race" />}
          {task.pinned && <Pin aria-label="Pinned" />}
          <span
            title={isInGrid ? 'Remove from the grid' : 'Add to the grid'}
            className={isInGrid ? 'text-accent' : 'hidden group-hover:block hover:text-ink'}
            onClick={instead(() => toggleInGrid(id))}
          >
            <LayoutGrid />
          </span>
          <ProposedMark task={task} />
          {isAsleep && <AsleepMark title={ASLEEP} />}
          {isWaiting ? (
            <span role="img" aria-label={word} title={word}>
              <StateIcon look={look} />
            </span>
          ) : (
            !task.isStale && <Elapsed since={task.stageSince} countsSeconds={countsSeconds(task)} />
          )}
          {task.unread && <UnreadMark />}
        </div>
        <p
          title={title}
          className={clsx('text-sm font-medium', notes > 0 ? 'truncate' : 'line-clamp-2 wrap-anywhere')}
        >
          {title}
        </p>
        <p
          title={summary}
          className={clsx(
            'wrap-anywhere text-soft',
            notes > 2 ? 'hidden' : notes > 1 ? 'line-clamp-1' : 'line-clamp-2',
          )}
        >
          {summary}
        </p>
        {standing && (
          <p title={standing} className="flex items-center gap-1 text-faint">
            {task.onTaskId ? <Layers /> : <GitBranch />}
            <span className="truncate">{standing}</span>
          </p>
        )}
        {runProblem && (
          <p title={runProblem} className="truncate text-bad">
            {runProblem}
          </p>
        )}
        {conflict && (
          <p
            title={conflict}
            className="truncate text-warn hover:underline"
            onClick={instead(() => showConflicts(task))}
          >
            {conflict}
          </p>
        )}
        <div className="mt-auto flex items-center gap-1.5 empty:hidden">
          <ChangeSize changes={task.changes} />
          <PullMark task={task} />
          <CheckMark task={task} />
          <FinishMark task={task} />
          {action && (
            // An option may hold nothing that takes the keyboard, so the board has a key for this.
            <span
              role="button"
              className={clsx(
                'ml-auto flex h-6 shrink-0 items-center rounded-md border px-2 font-medium phone:absolute phone:right-3 phone:bottom-2.5 phone:h-11 phone:w-22 phone:justify-center phone:text-sm',
                task.stage === 'needs-you'
                  ? 'border-accent/35 bg-accent/8 text-accent hover:border-accent'
                  : look === 'queued' || look === 'stuck'
                    ? 'text-soft hover:border-line-strong hover:bg-hover'
                    : 'border-line-strong hover:bg-hover',
              )}
              onClick={instead(() => takeNextAction(task))}
            >
              {action.label}
            </span>
          )}
        </div>
      </div>
    </ContextMenu>
  )
})
