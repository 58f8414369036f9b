import type { Task } from '@shared/model'
import type { NextAction } from '@shared/stage'
import { useRequests } from '@/engine/requests'
import type { Held } from '@/engine/store'
import { showReview } from '@/features/review/changes/show'
import { askToLand } from '@/features/review/landing/LandDialog'
import { setWhen } from '@/features/start/waiting/actions'
import { archiveTask } from '@/features/tasks/actions'
import { continueTask } from '@/features/tasks/continuing'
import { showWorkspace } from '@/shell/navigation'
import { showNeedsYou } from './needs-you/store'

interface Offer {
  label: string
  run: (task: Held<Task>) => unknown
}

function answer({ id, sessionId }: Task): void {
  const request = useRequests.getState().requests.find((one) => one.sessionId === sessionId)
  if (request && request.kind !== 'attention') showNeedsYou(request.id)
  else showWorkspace(id)
}

export const NEXT_ACTIONS: Record<NextAction, Offer> = {
  answer: { label: 'Answer', run: answer },
  retry: { label: 'Retry', run: continueTask },
  continue: { label: 'Continue', run: continueTask },
  review: { label: 'Review', run: (task) => showReview(task, 'changes', 'task') },
  land: { label: 'Land', run: (task) => askToLand(task) },
  archive: { label: 'Archive', run: (task) => archiveTask(task) },
}

const RELEASE: Offer = { label: 'Release', run: setWhen('queued') }
const HOLD: Offer = { label: 'Hold', run: setWhen('held') }

export function nextActionOf({ stage, when, action }: Task): Offer | undefined {
  if (stage === 'backlog') return when === 'held' ? RELEASE : HOLD
  return action && NEXT_ACTIONS[action]
}

export const takeNextAction = (task: Held<Task> | undefined): unknown =>
  task && !task.operation && nextActionOf(task)?.run(task)
