import { clsx } from 'clsx'
import { Bot, CircleX, Layers, Pin, TriangleAlert } from 'lucide-react'
import { memo } from 'react'
import type { MouseEvent, ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { onHost } from '@/engine/host-names'
import { mainSession, sessionsIn, shortPath } from '@/engine/selectors'
import { WORDS, areAsleep, lookOf, nameOf } from '@/engine/session-look'
import { useEngine } from '@/engine/store'
import { labelOf, reasonOf } from '@/engine/task-look'
import { Explanation } from '@/features/agents/sessions/Explanation'
import { sessionTab, showBeside } from '@/features/agents/sessions/navigation'
import { useConflicts } from '@/features/review/conflicts/store'
import { taskMenu } from '@/features/tasks/menu'
import { dragProps } from '@/shell/layout/drag'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { Elapsed } from '@/ui/Elapsed'
import { ContextMenu } from '@/ui/Menu'
import { AsleepMark, StateIcon, UnreadMark } from '@/ui/StateIcon'
import { Tooltip } from '@/ui/Tooltip'
import { isMac } from '@/ui/desktop'
import { sentences } from '@/ui/sentences'
import { selectionMenu } from '../selection/actions'
import { clearSelection, selectUpTo, selectedTasks, toggleSelected, useSelection } from '../selection/store'
import type { Nesting } from './rows'

const INDENT = 14.5
const DEEPEST_INDENT = 4

export const TaskRow = memo(function TaskRow({
  id,
  depth,
  nesting,
}: {
  id: string
  depth: number
  nesting?: Nesting
}): ReactElement | null {
  const task = useEngine((state) => state.tasks[id])
  const sessions = useEngine(useShallow((state) => sessionsIn(state, id)))
  const isCurrent = useWorkspace((state) => state.view === 'task' && state.current === id)
  const lead = useEngine((state) => mainSession(state, id))
  const hasConflicts = useConflicts(task).length > 0
  const under = useEngine((state) => state.tasks[task?.onTaskId ?? '']?.title)
  const starter = useEngine((state) => state.tasks[task?.parentId ?? '']?.title)
  const isSelected = useSelection(({ ids }) => ids.includes(id))
  const isSelecting = useSelection(({ ids }) => ids.length > 0)
  const groupsByStage = useWorkspace((state) => state.groupsByStage)
  // No heading says it then.
  const place = useEngine(({ projects }) =>
    groupsByStage && task && Object.keys(projects).length > 1
      ? onHost(projects[task.projectId]?.name ?? '', task.host)
      : undefined,
  )
  const stacking = under && `Stands on “${under}”.`
  const delegation = starter && `Started by the agent of “${starter}”.`
  // A session that has no task stands for itself.
  const shown = task
    ? { ...task, ...labelOf(task), since: task.stageSince }
    : lead && { ...lead, look: lookOf(lead), word: WORDS[lookOf(lead)] }
  if (!shown) return null
  const { look, word, unread: isUnread, since, isStale } = shown
  const isWaiting = task?.stage === 'backlog'

  function open({ altKey, shiftKey, ctrlKey, metaKey }: MouseEvent): void {
    if (shiftKey) return selectUpTo(id)
    if (isMac ? metaKey : ctrlKey) return toggleSelected(id)
    clearSelection()
    if (altKey) showBeside(id)
    else showWorkspace(id)
  }

  return (
    <ContextMenu entries={() => (isSelected && selectedTasks().length > 1 ? selectionMenu() : taskMenu(id))}>
      <div
        className={clsx(
          nesting && 'border-l border-line-strong pl-1',
          nesting === 'delegation' && 'border-dashed',
        )}
        style={{ marginLeft: Math.min(depth, DEEPEST_INDENT) * INDENT }}
      >
        <Tooltip
          side="right"
          content={() => (
            <Explanation
              reason={task && sentences(reasonOf(task), stacking, delegation)}
              title={task?.title}
              sessions={sessions}
            />
          )}
        >
          <button
            type="button"
            {...dragProps(lead && sessionTab(lead.id))}
            data-task={id}
            aria-current={isCurrent}
            aria-pressed={isSelecting ? isSelected : undefined}
            onClick={open}
            className={clsx(
              'flex h-7 w-full items-center gap-2 rounded-md px-2 text-left',
              isSelected ? 'bg-accent/12' : isCurrent ? 'bg-selected' : 'hover:bg-hover',
            )}
          >
            <StateIcon look={look} />
            <span
              className={clsx(
                'min-w-0 flex-1 truncate',
                isUnread && 'font-semibold',
                isWaiting && 'text-soft',
              )}
            >
              {task?.title ?? (lead && onHost(shortPath(lead.cwd, lead.host), lead.host))}
            </span>
            <span className="sr-only">
              <span data-state-word>{word}</span>
              {lead && ` · ${nameOf(lead)}`}
            </span>
            <span
              className={clsx(
                'flex shrink-0 items-center gap-1.5 text-xs',
                isSelected ? 'text-soft' : 'text-faint',
              )}
            >
              {hasConflicts && <TriangleAlert aria-label="Conflicts" className="text-warn" />}
              {task?.runProblem && <CircleX aria-label="Run failed" className="text-bad" />}
              {stacking && <Layers aria-label={stacking} />}
              {delegation && nesting && <Bot aria-label={delegation} />}
              {task?.pinned && <Pin aria-label="Pinned" />}
              {areAsleep(sessions) && <AsleepMark />}
              {isUnread && <UnreadMark />}
              {place && <span className="max-w-16 truncate rounded border px-1">{place}</span>}
              <span className="min-w-5 text-right">
                {!isStale && !isWaiting && (
                  <Elapsed since={since} countsSeconds={look === 'busy' || look === 'waiting'} />
                )}
              </span>
            </span>
          </button>
        </Tooltip>
      </div>
    </ContextMenu>
  )
})
