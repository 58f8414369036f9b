import type { Session, Task } from '@shared/model'
import { asList, formatBytes } from '@shared/text'
import { engineOf } from '@/engine/connection'
import { sessionsIn } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState, Held } from '@/engine/store'
import { stopSession } from '@/features/agents/sessions/actions'
import { showSession } from '@/features/agents/sessions/navigation'
import { openProjectSettings } from '@/features/projects/ProjectSettingsDialog'
import { whenTrusted } from '@/features/projects/TrustDialog'
import { isFrontWindow } from '@/ui/frame'
import { toast } from '@/ui/overlays'

export function runningIn(state: EngineState, taskId: string): Held<Session> | undefined {
  return sessionsIn(state, taskId).find((session) => session.role === 'run' && session.state !== 'exited')
}

/** Starts the project's run command, or stops it. Without one, it shows where to add it. */
export async function toggleRun(task: Held<Task>): Promise<void> {
  const state = useEngine.getState()
  const [running, project] = [runningIn(state, task.id), state.projects[task.projectId]]
  if (running) return stopSession(running)
  if (!project) return
  const { config } = await engineOf(project).call('projects.config', { id: project.id })
  if (asList(config.run).length === 0) return openProjectSettings(project)
  await whenTrusted(project, async () =>
    showSession((await engineOf(task).call('tasks.run', { id: task.id })).session),
  )
}

/** Says once when a session passes the memory limit, wherever the user is looking. */
export function warnOfMemory(state: EngineState, before: EngineState): void {
  if (state.sessions === before.sessions || !isFrontWindow()) return
  for (const { id, name, taskId = '', memoryOverLimit } of Object.values(state.sessions)) {
    if (!memoryOverLimit || before.sessions[id]?.memoryOverLimit) continue
    toast(
      `${name} in “${state.tasks[taskId]?.title ?? 'no task'}” is using ${formatBytes(memoryOverLimit)} of memory.`,
    )
  }
}
