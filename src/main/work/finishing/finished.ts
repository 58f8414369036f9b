import { isAtWork } from '@shared/agents'
import type { Lifetime } from '@shared/emitter'
import { messageOf } from '@shared/errors'
import type { Task } from '@shared/model'
import { agentsOf } from '../../tasks/checkout'
import type { TaskContext } from '../../tasks/context'

/** Thirty agents that have done their work would hold gigabytes until the morning. A prompt resumes one. */
export function stopAgentsOfLanded({ store, sessions, log }: TaskContext, task: Task): void {
  async function stopIfUnused(id: string): Promise<void> {
    if (await sessions.runs.inTerminal(id)?.input.holdsDraft()) return
    const session = store.sessions.find(id)
    if (session?.state === 'idle' && !session.guest && !isAtWork(session)) await sessions.stop(id)
  }

  if (task.rank === undefined) return
  for (const { id, state } of agentsOf(store, task.id))
    if (state === 'idle')
      stopIfUnused(id).catch((error: unknown) =>
        log(`An agent was not stopped after its landing: ${messageOf(error)}`),
      )
}

/** Notes when a task's `finish` has been reached. A turn after that is an ordinary one, unless a pull-request loop goes on. */
export function followFinished(context: TaskContext, lifetime: Lifetime): void {
  const { store, sessions } = context
  function noteIfFinished(taskId: string): void {
    const task = store.tasks.find(taskId)
    if (!task?.finish || task.isFinished) return
    const isChecked = task.finish === 'review' && task.stage === 'review' && task.checked?.state === 'passed'
    if (!isChecked && task.stage !== 'landed') return
    store.tasks.observe(taskId, { isFinished: true })
    if (task.finish === 'land') stopAgentsOfLanded(context, task)
  }

  lifetime.own(
    sessions.runs.turnBegan.on(({ taskId = '' }) => {
      const task = store.tasks.find(taskId)
      if (task?.isFinished && !task.pullLoop)
        store.tasks.observe(taskId, { finish: undefined, isFinished: undefined, fixRounds: undefined })
    }),
    store.log.appended.on((change) => {
      if (change.type === 'task.updated' && change.task.finish && !change.task.isFinished)
        queueMicrotask(() => noteIfFinished(change.taskId))
    }),
  )
}
