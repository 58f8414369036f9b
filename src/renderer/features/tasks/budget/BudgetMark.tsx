import { clsx } from 'clsx'
import { Gauge } from 'lucide-react'
import type { ReactElement } from 'react'
import { describeUse, shareUsed } from '@shared/budget-text'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { askForTaskBudget } from './dialogs'

export const NEARLY_USED = 0.85

/** In the title bar of a task that has started. */
export function BudgetMark({ task }: { task: Held<Task> }): ReactElement | null {
  const { budget, spent, when, archived } = task
  if (!budget || when || archived) return null
  const use = describeUse(budget, spent)
  return (
    <button
      type="button"
      aria-label={`Budget: ${use}`}
      title={`Budget: ${use}`}
      className={clsx(
        'flex h-7 shrink-0 items-center gap-1.5 rounded-md px-1.5 text-xs whitespace-nowrap tabular-nums hover:bg-hover max-lg:hidden',
        shareUsed(budget, spent) >= NEARLY_USED ? 'text-warn' : 'text-soft',
      )}
      onClick={() => askForTaskBudget(task)}
    >
      <Gauge />
      {Math.floor(shareUsed(budget, spent) * 100)}%
    </button>
  )
}
