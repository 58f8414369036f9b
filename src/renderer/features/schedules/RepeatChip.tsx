import { Repeat } from 'lucide-react'
import type { ReactElement } from 'react'
import { useScheduleLists } from '@/engine/schedules'
import { imagesOf } from '@/features/agents/chat/composer/attachments'
import { NOTHING_UNSENT, updateDraft } from '@/features/start/new-task/draft'
import type { Plan } from '@/features/start/new-task/plan'
import { startCallOf } from '@/features/start/new-task/start-call'
import { attempt, openDialog } from '@/ui/overlays'
import { ScheduleDialog } from './ScheduleDialog'
import { blankForm } from './form'

/** New Task keeps its text until the schedule is saved. */
function repeat(plan: Plan): void {
  if (imagesOf(plan.imagesKey).length > 0) throw new Error('A schedule takes no images. Remove them first.')
  const call = startCallOf(plan, 'now', false)
  if (!('task' in call)) return
  const task = { ...call.task, cols: undefined, rows: undefined }
  openDialog(<ScheduleDialog first={blankForm(task)} onSaved={() => updateDraft(NOTHING_UNSENT)} />)
}

/** In New Task, for a task that could be done again and again. */
export function RepeatChip({ plan }: { plan: Plan }): ReactElement | null {
  const { project, launcher, batch, rivals, after, issues, checkout } = plan
  const isOffered = useScheduleLists((lists) => lists[project.host] !== undefined)
  const isOneOff =
    batch || rivals.length + after.length + issues.length > 0 || !/^(new|folder)$/.test(checkout.kind)
  if (!isOffered || isOneOff || launcher?.provider.kind === 'shell') return null
  return (
    <button
      type="button"
      className="flex h-7 items-center gap-1.5 rounded-md border border-line-strong px-2 text-faint hover:bg-hover"
      onClick={() => attempt(() => repeat(plan))}
    >
      <Repeat />
      <span className="text-ink">Repeat…</span>
    </button>
  )
}
