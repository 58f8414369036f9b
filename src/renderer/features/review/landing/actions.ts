import type { Params } from '@shared/contract'
import type { Task } from '@shared/model'
import { asList } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { InDoubt } from '@/engine/resending'
import { useEngine } from '@/engine/store'
import type { Held } from '@/engine/store'
import { reportSent } from '@/features/agents/task-agents'
import { openProjectSettings } from '@/features/projects/ProjectSettingsDialog'
import { whenTrusted } from '@/features/projects/TrustDialog'
import { showWorkspace } from '@/shell/navigation'
import { useWorkspace } from '@/shell/store'
import { attempt, toast, toastWithAction } from '@/ui/overlays'
import { sentences } from '@/ui/sentences'

/** Resolves once the work has begun, since it can take an hour, and the task shows its progress. */
async function beginWhenTrusted({ projectId }: Task, work: () => Promise<unknown>): Promise<void> {
  const project = useEngine.getState().projects[projectId]
  if (project) await whenTrusted(project, async () => attempt(work))
}

export function land(task: Held<Task>, options: Omit<Params<'tasks.land'>, 'id'>): Promise<void> {
  return beginWhenTrusted(task, async () => {
    const result = await engineOf(task)
      .call('tasks.land', { id: task.id, ...options })
      .catch((error: unknown) => {
        // A landing outlasts the engine that began it, and the task shows how it goes on.
        if (!(error instanceof InDoubt && useEngine.getState().tasks[task.id]?.landing)) throw error
      })
    if (!result) return
    const { landed, reason, note } = result
    const { view, current } = useWorkspace.getState()
    // The task's banner says it all, and its card on the board all but the note.
    if ((view === 'board' && !note) || (view === 'task' && current === task.id)) return
    if (landed) toast(sentences(`“${task.title}” has landed on ${task.base}.`, note))
    else
      toastWithAction(`“${task.title}” has not landed. ${reason}`, 'error', {
        label: 'Show',
        run: () => showWorkspace(task.id),
      })
  })
}

export const cancelLanding = (task: Held<Task>): Promise<unknown> =>
  engineOf(task).call('tasks.cancelLanding', { id: task.id })

export async function sendFailure(task: Held<Task>): Promise<void> {
  reportSent(await engineOf(task).call('tasks.sendFailure', { id: task.id }))
}

/** Without a check, it shows where to add one. */
export async function runCheck(task: Held<Task>): Promise<void> {
  const project = useEngine.getState().projects[task.projectId]
  const { config } = await engineOf(task).call('projects.config', { id: task.projectId })
  if (project && asList(config.check).length === 0) return openProjectSettings(project)
  await beginWhenTrusted(task, () => engineOf(task).call('tasks.runCheck', { id: task.id }))
}
