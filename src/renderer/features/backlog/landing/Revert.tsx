import { Undo2 } from 'lucide-react'
import type { ReactElement } from 'react'
import { isReverted } from '@shared/agents'
import type { Task } from '@shared/model'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { labelOf, reasonOf } from '@/engine/task-look'
import { showWithTimeline } from '@/features/tasks/timeline/show'
import { ActionButton } from '@/ui/ActionButton'
import { StateIcon } from '@/ui/StateIcon'
import { closeDialog } from '@/ui/overlays'

export interface Landed {
  task: Held<Task>
  commit: string
}

/** The task that is taking a landing back, or has done so. */
const useRevertOf = ({ task, commit }: Landed): Held<Task> | undefined =>
  useEngine(({ tasks }) =>
    task.reverted?.commit === commit
      ? tasks[task.reverted.taskId]
      : Object.values(tasks).findLast(
          (one) =>
            one.revertOf?.taskId === task.id &&
            one.revertOf.commit === commit &&
            !one.archived &&
            !isReverted(one),
        ),
  )

export function RevertButton({ look, ...landed }: Landed & { look?: 'quiet' }): ReactElement | null {
  const { task, commit } = landed
  if (useRevertOf(landed) || task.reverted?.commit === commit || task.isStale) return null
  return (
    <ActionButton look={look} run={() => engineOf(task).call('tasks.revert', { id: task.id })}>
      <Undo2 />
      Revert
    </ActionButton>
  )
}

function progressOf(revert: Held<Task>): string {
  if (revert.stage === 'landed') return `Reverted as ${revert.landedAs?.slice(0, 7)}`
  return `${revert.stage === 'working' ? 'Reverting' : 'Not reverted'}. ${reasonOf(revert)}`
}

/** How a revert is going, or went. It leads to the task that carries it out. */
export function RevertProgress(landed: Landed): ReactElement {
  const revert = useRevertOf(landed)
  return (
    <div aria-live="polite" className="relative min-w-0 text-xs text-soft empty:hidden">
      {revert ? (
        <button
          type="button"
          className="flex items-center gap-1.5 text-left hover:text-ink"
          onClick={() => {
            closeDialog()
            showWithTimeline(revert.id)
          }}
        >
          {revert.stage === 'landed' ? <Undo2 /> : <StateIcon look={labelOf(revert).look} />}
          <span className="line-clamp-3 wrap-anywhere">{progressOf(revert)}</span>
        </button>
      ) : (
        landed.task.reverted?.commit === landed.commit && 'Reverted'
      )}
    </div>
  )
}
