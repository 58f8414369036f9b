import type { ReactElement } from 'react'
import type { Task } from '@shared/model'
import type { Held } from '@/engine/store'
import { Banner } from '@/ui/Banner'
import { showConflicts } from './ConflictsDialog'
import { askToResolve } from './actions'
import { useConflictSummary, useConflicts } from './store'

export function ConflictBanner({ task }: { task: Held<Task> }): ReactElement | null {
  const summary = useConflictSummary(task)
  const [only, another] = useConflicts(task)
  if (!summary || !only) return null
  return (
    <Banner
      look="waiting"
      actions={{
        'Show conflicts': () => showConflicts(task),
        'Ask agent to resolve': another ? undefined : () => askToResolve(task, only),
      }}
    >
      {summary}.
    </Banner>
  )
}
