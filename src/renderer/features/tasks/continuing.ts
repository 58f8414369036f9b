import type { Task } from '@shared/model'
import type { Need } from '@shared/stage'
import { isWaiting } from '@/engine/checkout'
import { engineOf } from '@/engine/connection'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { whenTrusted } from '@/features/projects/TrustDialog'
import { askToRaiseBudget } from './budget/dialogs'
import { savePrompt, usePromptEdits } from './prompt-edits'

/** These run commands from `muster.json`, which may have been mended since they failed. */
const RUNS_PROJECT_COMMANDS: (Need | undefined)[] = ['failed-setup', 'failed-check', 'failed-landing']

export const canContinue = ({ action }: Task): boolean => action === 'retry' || action === 'continue'

export function continueTask(task: Held<Task>): Promise<unknown> {
  if (task.need === 'over-budget') return Promise.resolve(askToRaiseBudget(task))
  // A start that has failed is tried again with the prompt that its page shows.
  if (isWaiting(task) && task.id in usePromptEdits.getState()) return savePrompt(task, { when: 'now' })
  const project = useEngine.getState().projects[task.projectId]
  const go = (): Promise<unknown> => engineOf(task).call('tasks.continue', { id: task.id })
  return project && RUNS_PROJECT_COMMANDS.includes(task.need) ? whenTrusted(project, go) : go()
}
