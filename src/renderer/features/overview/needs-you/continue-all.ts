import { needOf } from '@shared/agents'
import { messageOf } from '@shared/errors'
import { isHalt } from '@shared/stage'
import { whatNeedsYou } from '@/engine/selectors'
import { useEngine } from '@/engine/store'
import type { EngineState } from '@/engine/store'
import { continueSession } from '@/features/agents/sessions/remedies'
import { canContinue, continueTask } from '@/features/tasks/continuing'
import { toast } from '@/ui/overlays'

export function continuable(state: EngineState): { name: string; run: () => Promise<unknown> }[] {
  const { tasks, sessions } = whatNeedsYou(state)
  return [
    ...tasks
      .filter((task) => isHalt(task.need) && canContinue(task))
      .map((task) => ({ name: task.title, run: () => continueTask(task) })),
    ...sessions
      .filter((session) => isHalt(needOf(session)))
      .map((session) => ({ name: session.name, run: () => continueSession(session) })),
  ]
}

/** One that is refused holds up no other. */
export async function continueAll(): Promise<void> {
  await Promise.all(
    continuable(useEngine.getState()).map(({ name, run }) =>
      run().catch((error: unknown) => toast(`“${name}” could not continue. ${messageOf(error)}`, 'error')),
    ),
  )
}
