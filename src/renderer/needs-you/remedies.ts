import type { Session, Task } from '@shared/model'
import type { Need } from '@shared/stage'
import { engineOf } from '../engine/connection'
import type { Held } from '../engine/store'
import { askToLand } from '../landing/LandDialog'
import { sendFailure } from '../landing/actions'
import { canSendFailure } from '../landing/describe'
import type { Look } from '../state/describe'
import { deleteTask } from '../tasks/actions'
import { isBeingMade } from '../tasks/checkout'
import { NEXT_ACTIONS, canContinue, continueTask } from '../tasks/next-action'
import { showWorkspace } from '../workspace/actions'

export const NEEDS: Record<Need, { look: Look; name: string }> = {
  request: { look: 'waiting', name: 'Request' },
  'failed-turn': { look: 'failed', name: 'Failed turn' },
  'cut-off': { look: 'interrupted', name: 'Cut off' },
  'paused-queue': { look: 'interrupted', name: 'Paused prompts' },
  'failed-start': { look: 'failed', name: 'Failed start' },
  'failed-setup': { look: 'failed', name: 'Failed set-up' },
  'failed-check': { look: 'failed', name: 'Failed check' },
  'failed-landing': { look: 'failed', name: 'Failed landing' },
  paused: { look: 'interrupted', name: 'Paused work' },
  missing: { look: 'failed', name: 'Missing files' },
}

export const DISMISS = 'Dismiss'

/** A way out of a need. */
export interface Remedy {
  label: string
  run: () => Promise<unknown>
}

export const continueSession = (session: Held<Session>): Promise<unknown> =>
  engineOf(session).call('sessions.continue', { id: session.id })

export function sessionRemedies(session: Held<Session>): [carryOn: Remedy, dismiss: Remedy] {
  return [
    { label: session.trouble?.kind === 'failed' ? 'Retry' : 'Continue', run: () => continueSession(session) },
    { label: DISMISS, run: () => engineOf(session).call('sessions.dismiss', { id: session.id }) },
  ]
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
    [canContinue(task), { label: NEXT_ACTIONS[action ?? 'retry'].label, run: () => continueTask(task) }],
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
