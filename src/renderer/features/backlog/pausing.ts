import { shareUsed } from '@shared/budget-text'
import { backlogOf } from '@/engine/backlog'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import { askForBacklogBudget } from '@/features/tasks/budget/dialogs'

/** A budget that is used up has to be raised first. */
export async function resumeOn(host: string): Promise<void> {
  const { budget, spent } = useEngine.getState().hosts[host]?.backlog ?? {}
  if (shareUsed(budget, spent) >= 1) askForBacklogBudget(host)
  else await engineOf({ host }).call('backlog.resume', {})
}

export const pauseBacklog = (): Promise<unknown> =>
  Promise.all(
    backlogOf(useEngine.getState()).running.map((host) => engineOf({ host }).call('backlog.pause', {})),
  )

export const resumeBacklog = (): Promise<unknown> =>
  Promise.all(backlogOf(useEngine.getState()).paused.map(resumeOn))

/** While any host is paused, Resume is what is offered. */
export const useIsPaused = (): boolean => useEngine((state) => backlogOf(state).paused.length > 0)
