import { MusterError } from '@shared/errors'
import type { Task } from '@shared/model'
import type { TaskContext } from './context'

/** Runs one operation on a task at a time. Meanwhile the task shows it, and takes no new session. */
export async function operate<Value>(
  { store, journal }: TaskContext,
  id: string,
  operation: NonNullable<Task['operation']>,
  work: (task: Task) => Promise<Value>,
): Promise<Value> {
  const task = store.tasks.get(id)
  if (task.operation) throw new MusterError('busy', `Muster is still ${task.operation} "${task.title}".`)
  store.tasks.update(id, { operation })
  try {
    // An earlier operation may have failed to clear up, and its note is about to be replaced.
    await journal.clear(id)
    return await work(task)
  } finally {
    if (store.tasks.find(id)) store.tasks.observe(id, { operation: undefined })
  }
}

export async function stopSessions(
  { sessions, sessionProcesses }: TaskContext,
  { id, title }: Task,
): Promise<void> {
  const evidence = [...(await sessions.stopAll(id)), await sessionProcesses.stopLeftovers(id)]
  if (evidence.includes('unverified')) {
    throw new MusterError(
      'failed',
      `Some processes of "${title}" could not be ended, so its files were left as they are.`,
    )
  }
}
