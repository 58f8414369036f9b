import type { Params } from '@shared/contract'
import { installStub } from './agents'
import { TestEngine } from './engine'
import type { ModelServer } from './model-server'
import { projectIn } from './projects'
import { startChat } from './work'
import type { World } from './world'

/** A project whose check fails while it has a file named `bad`, with the stub agent and a number of slots. */
export async function backlogIn(world: World, model: ModelServer, maxWorking = 1, config: object = {}) {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const project = await projectIn(engine, world, {
    a: 'one\n',
    'muster.json': JSON.stringify({ check: 'echo checked && test ! -e bad', ...config }),
  })
  await engine.call('settings.update', { values: { maxWorking } })
  const queue = (title: string, prompt: string, more: Partial<Params<'tasks.start'>> = {}) =>
    startChat(engine, project.projectId, prompt, { title, when: 'queued', finish: 'land', ...more })
  return { ...project, engine, queue }
}

/** The most tasks that were shown as working at one time. */
export function mostAtWork({ events }: Pick<TestEngine, 'events'>) {
  const working = new Set<string>()
  let most = 0
  for (const event of events) {
    if (event.type === 'task.updated' && event.task.stage === 'working') working.add(event.taskId)
    else if (event.type === 'task.updated' || event.type === 'task.removed') working.delete(event.taskId)
    most = Math.max(most, working.size)
  }
  return most
}
