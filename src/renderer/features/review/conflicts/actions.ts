import type { Task } from '@shared/model'
import type { Conflict } from '@shared/review'
import { engineOf } from '@/engine/connection'
import type { Held } from '@/engine/store'
import { reportSent } from '@/features/agents/task-agents'
import { otherIn } from './store'

export async function askToResolve(task: Held<Task>, conflict: Conflict): Promise<void> {
  reportSent(
    await engineOf(task).call('conflicts.resolve', { taskId: task.id, otherTaskId: otherIn(conflict, task) }),
  )
}
