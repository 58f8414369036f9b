import type { Params } from '@shared/contract'
import type { Task } from '@shared/model'
import type { TestEngine } from './engine'
import { until } from './until'

/** Waits until a task has these fields. */
export async function taskReaches(
  engine: TestEngine,
  id: string,
  wanted: Partial<Record<keyof Task, unknown>>,
): Promise<Task> {
  const read = async () => (await engine.call('tasks.list', {})).tasks.find((task) => task.id === id)
  const fits = (task: any) =>
    Object.entries(wanted).every(([key, value]) =>
      value instanceof RegExp ? value.test(task?.[key] ?? '') : task?.[key] === value,
    )
  return until(
    async () => [await read()].find(fits),
    async () => `${JSON.stringify(wanted)} in ${JSON.stringify(await read())}\n${engine.stderr}`,
  )
}

/** The stages that a task has been shown in, without repeats. */
export const stagesOf = (engine: TestEngine, id: string) =>
  engine.events
    .flatMap((event) => (event.type === 'task.updated' && event.taskId === id ? event.task.stage : []))
    .filter((stage, index, all) => stage !== all[index - 1])

export const startChat = async (
  engine: TestEngine,
  projectId: string,
  prompt: string,
  more: Partial<Params<'tasks.start'>> = {},
) => (await engine.call('tasks.start', { projectId, prompt, provider: 'stub', mode: 'chat', ...more })).task

export const timelineOf = async (engine: TestEngine, id: string) =>
  (await engine.call('tasks.timeline', { id })).events.map(({ text }) => text)

/** Waits for the end of a task's set-up, and says how it went. */
export const setupEnds = (engine: TestEngine, task: { id: string }) =>
  until(
    () => [engine.latest(task)?.setup].find((setup) => setup?.state === 'done' || setup?.state === 'failed'),
    () => engine.stderr,
    60_000,
  )
