import type { Task } from '@shared/model'
import type { Need } from '@shared/stage'
import { isBeingMade } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { DISMISS } from '@/features/agents/sessions/remedies'
import type { Remedy } from '@/features/agents/sessions/remedies'
import { askToLand } from '@/features/review/landing/LandDialog'
import { sendFailure } from '@/features/review/landing/actions'
import { canSendFailure } from '@/features/review/landing/describe'
import { deleteTask } from '@/features/tasks/actions'
import { canContinue, continueTask } from '@/features/tasks/continuing'
import { showWorkspace } from '@/shell/navigation'
import type { Look } from '@/ui/StateIcon'
import { NEXT_ACTIONS } from '../next-action'

export const NEEDS: Record<Need, { look: Look; name: string }> = {
  request: { look: 'waiting', name: 'Request' },
  'failed-turn': { look: 'failed', name: 'Failed turn' },
  'cut-off': { look: 'interrupted', name: 'Cut off' },
  'paused-queue': { look: 'interrupted', name: 'Paused prompts' },
  'failed-start': { look: 'failed', name: 'Failed start' },
  'failed-setup': { look: 'failed', name: 'Failed set-up' },
  'failed-check': { look: 'failed', name: 'Failed check' },
  'failed-landing': { look: 'failed', name: 'Failed landing' },
  'failed-pull': { look: 'failed', name: 'Failed pull request' },
  'over-budget': { look: 'interrupted', name: 'Budget used up' },
  paused: { look: 'interrupted', name: 'Paused work' },
  missing: { look: 'failed', name: 'Missing files' },
}

/** The likeliest first. */
export function taskRemedies(task: Held<Task>): Remedy[] {
  const { id, need, action } = task
  if (need === 'missing') return [{ label: 'Open task', run: async () => showWorkspace(id) }]
  const isSetup = need === 'failed-setup'
  const isLanding = need === 'failed-landing'
  const offers: [boolean, Remedy][] = [
    [isLanding && canSendFailure(task), { label: 'Send to agent', run: () => sendFailure(task) }],
    [
      isLanding && !canContinue(task) && !task.cannotLand,
      { label: 'Land again…', run: async () => askToLand(task) },
    ],
    [
      canContinue(task),
      {
        label: need === 'over-budget' ? 'Raise budget…' : NEXT_ACTIONS[action ?? 'retry'].label,
        run: () => continueTask(task),
      },
    ],
    [isSetup, { label: 'Skip', run: () => engineOf(task).call('tasks.setup', { id, skip: true }) }],
    // Without its files, nothing would be left of it to keep.
    [isBeingMade(task), { label: 'Delete…', run: async () => deleteTask(task) }],
    [
      !isSetup && !isBeingMade(task),
      { label: DISMISS, run: () => engineOf(task).call('tasks.dismiss', { id }) },
    ],
  ]
  return offers.flatMap(([applies, remedy]) => (applies ? remedy : []))
}
