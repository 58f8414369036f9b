import { clsx } from 'clsx'
import { Bot, CircleX, Layers, Pin, TriangleAlert } from 'lucide-react'
import { memo } from 'react'
import type { ReactElement } from 'react'
import { useShallow } from 'zustand/react/shallow'
import { onHost } from '@/engine/host-names'
import { mainSession, sessionsIn, shortPath } from '@/engine/selectors'
import { WORDS, lookOf, nameOf } from '@/engine/session-look'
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
import { StateIcon, TONES, UnreadMark } from '@/ui/StateIcon'
import { Tooltip } from '@/ui/Tooltip'
import { sentences } from '@/ui/sentences'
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
  const stacking = under && `Stands on “${under}”.`
  const delegation = starter && `Started by the agent of “${starter}”.`
  const others = sessions.filter(
    (session) => session !== lead && !session.role && session.state !== 'exited',
  ).length
  // A session that has no task stands for itself.
  const shown = task
    ? { ...task, ...labelOf(task), since: task.stageSince }
    : lead && { ...lead, look: lookOf(lead), word: WORDS[lookOf(lead)] }
  if (!shown) return null
  const { look, word, unread: isUnread, since, isStale } = shown

  return (
    <ContextMenu entries={() => taskMenu(id)}>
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
              sessions={sessions}
            />
          )}
        >
          <button
            type="button"
            {...dragProps(lead && sessionTab(lead.id))}
            data-task={id}
            aria-current={isCurrent}
            onClick={({ altKey }) => (altKey ? showBeside(id) : showWorkspace(id))}
            className={clsx(
              'grid h-11.5 w-full grid-cols-[auto_1fr_auto] content-center items-center gap-x-2 gap-y-px rounded-md px-2 text-left',
              isCurrent ? 'bg-selected' : 'hover:bg-hover',
            )}
          >
            <StateIcon look={look} />
            <span className={clsx('truncate', isUnread && 'font-semibold')}>
              {task?.title ?? (lead && onHost(shortPath(lead.cwd, lead.host), lead.host))}
            </span>
            <span className="flex items-center justify-end gap-1.5 text-faint">
              {hasConflicts && <TriangleAlert aria-label="Conflicts" className="text-warn" />}
              {task?.runProblem && <CircleX aria-label="Run failed" className="text-bad" />}
              {stacking && <Layers aria-label={stacking} />}
              {delegation && nesting && <Bot aria-label={delegation} />}
              {task?.pinned && <Pin aria-label="Pinned" />}
              {isUnread && <UnreadMark />}
            </span>
            <span className="col-start-2 truncate text-xs text-faint">
              <span data-state-word className={TONES[look]}>
                {word}
              </span>
              {lead && ` · ${nameOf(lead)}`}
              {others > 0 && ` +${others}`}
            </span>
            <span className="text-right text-xs text-faint">
              {!isStale && <Elapsed since={since} countsSeconds={look === 'busy' || look === 'waiting'} />}
            </span>
          </button>
        </Tooltip>
      </div>
    </ContextMenu>
  )
})
