import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from '../context'

export async function stopSessions(
  { sessions, sessionProcesses, operations }: TaskContext,
  { id, title }: Task,
): Promise<void> {
  await operations.haltWork(id, 'all')
  const evidence = [
    ...(await sessions.stopAll(id)),
    await sessionProcesses.stopLeftovers(id),
    await sessionProcesses.stopOwnWork(id),
  ]
  if (evidence.includes('unverified')) {
    throw new MusterError(
      'failed',
      `Some processes of "${title}" could not be ended, so its files were left as they are.`,
    )
  }
}
