import type { Result } from '@shared/contract'
import { MusterError } from '@shared/errors'
import { agentsOf } from '../tasks/checkout'
import type { TaskContext } from '../tasks/context'

/** Prompts a task's latest agent: one that runs, or else the last that did, which is resumed. */
export async function promptTask(
  { store, sessions }: TaskContext,
  taskId: string,
  text: string,
  signal?: AbortSignal,
): Promise<Result<'tasks.prompt'>> {
  const { title, when } = store.tasks.get(taskId)
  if (when) throw new MusterError('conflict', `"${title}" has not started yet.`)
  const agents = agentsOf(store, taskId)
  const agent = agents.findLast(({ state }) => state !== 'exited' && state !== 'stopping') ?? agents.at(-1)
  if (!agent) throw new MusterError('not_found', `"${title}" has no agent. Start one in it first.`)
  await sessions.ensureRunning(agent.id)
  signal?.throwIfAborted()
  return { sessionId: agent.id, delivery: (await sessions.prompt(agent.id, text)).delivery }
}
