import type { Params } from '@shared/contract'
import type { Task } from '@shared/model'
import type { TestEngine } from '../engine'

/** A task with one commit, which adds a file of that name. */
export async function taskWithCommit(
  engine: TestEngine,
  local: string,
  name: string,
  params: Partial<Params<'tasks.create'>> = {},
): Promise<Task> {
  const task = await engine.task(local, { title: name, ...params })
  engine.world.commit(task.path, { [name]: `${name}\n` }, `Add ${name}`)
  return task
}

/** The same, with its pull request. */
export async function taskWithPull(engine: TestEngine, local: string, name = 'fix'): Promise<Task> {
  const { id } = await taskWithCommit(engine, local, name)
  return (await engine.call('github.openPull', { taskId: id, title: name })).task
}

/** A task's pull request, as GitHub has it now. */
export async function refreshed(engine: TestEngine, { id, projectId }: Task): Promise<Task['pull']> {
  await engine.call('github.refresh', { projectId })
  return (await engine.call('tasks.list', {})).tasks.find((task) => task.id === id)?.pull
}
