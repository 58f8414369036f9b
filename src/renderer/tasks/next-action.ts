import type { Task } from '@shared/model'
import type { Need, NextAction } from '@shared/stage'
import { engineOf } from '../engine/connection'
import { useRequests } from '../engine/requests'
import { useEngine } from '../engine/store'
import type { Held } from '../engine/store'
import { askToLand } from '../landing/LandDialog'
import { showNeedsYou } from '../needs-you/store'
import { whenTrusted } from '../projects/TrustDialog'
import { showReview } from '../review/show'
import { showWorkspace } from '../workspace/actions'
import { archiveTask } from './actions'

/** These run commands from `muster.json`, which may have been mended since they failed. */
const RUNS_PROJECT_COMMANDS: (Need | undefined)[] = ['failed-setup', 'failed-check', 'failed-landing']

export const canContinue = ({ action }: Task): boolean => action === 'retry' || action === 'continue'

export function continueTask(task: Held<Task>): Promise<unknown> {
  const project = useEngine.getState().projects[task.projectId]
  const go = (): Promise<unknown> => engineOf(task).call('tasks.continue', { id: task.id })
  return project && RUNS_PROJECT_COMMANDS.includes(task.need) ? whenTrusted(project, go) : go()
}

function answer({ id, sessionId }: Task): void {
  const request = useRequests.getState().requests.find((one) => one.sessionId === sessionId)
  if (request && request.kind !== 'attention') showNeedsYou(request.id)
  else showWorkspace(id)
}

export const NEXT_ACTIONS: Record<NextAction, { label: string; run: (task: Held<Task>) => unknown }> = {
  answer: { label: 'Answer', run: answer },
  retry: { label: 'Retry', run: continueTask },
  continue: { label: 'Continue', run: continueTask },
  review: { label: 'Review', run: (task) => showReview(task, 'changes', 'task') },
  land: { label: 'Land', run: (task) => askToLand(task) },
  archive: { label: 'Archive', run: (task) => archiveTask(task) },
}

export const takeNextAction = (task: Held<Task> | undefined): unknown =>
  task?.action && !task.operation && NEXT_ACTIONS[task.action].run(task)
