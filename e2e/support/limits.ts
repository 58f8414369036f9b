import type { Params } from '@shared/contract'
import { backlogIn } from './backlog'
import type { TestEngine } from './engine'
import type { ModelServer } from './model-server'
import { ROOT } from './world'
import type { World } from './world'

export const AFTER_RESET = 'The usage limit has reset. Please continue.'
/** What the requests of the agents `stub` and `spare` have in their paths. */
export const [STUB, SPARE] = ['/stub/', '/spare/']

export const inSeconds = (seconds: number) => Math.ceil(Date.now() / 1000) + seconds

/** Two stand-in agents, each with an account of its own, as the settings define them. */
export const installTwoAgents = (world: World, model: ModelServer) =>
  ['Stub', 'Spare'].map((name) => {
    const id = name.toLowerCase()
    const program = JSON.stringify(`${ROOT}/e2e/support/model-acp.cjs`)
    world.nodeScript(id, `process.env.SCRIPTED_MODEL_URL = '${model.url}/${id}'\nrequire(${program})`)
    return { id, name, command: id, prompt: ['{prompt}'], acp: ['acp'] }
  })

export async function twoAccounts(world: World, model: ModelServer, maxWorking = 1, config: object = {}) {
  const backlog = await backlogIn(world, model, maxWorking, config)
  await backlog.engine.call('settings.update', { values: { agents: installTwoAgents(world, model) } })
  const configure = (values: Params<'projects.configure'>['values']) =>
    backlog.engine.call('projects.configure', { id: backlog.projectId, values })
  return { ...backlog, configure }
}

/** What a task's timeline says of limits and budgets, with every time as T. */
export const limitNotes = async (engine: TestEngine, { id }: { id: string }) =>
  (await engine.call('tasks.timeline', { id })).events
    .filter(({ kind }) => kind === 'limit')
    .map(({ text }) => text.replace(/(\d+ \w+, )?\d\d:\d\d [\w+:-]+/g, 'T'))

export const promptsTo = (model: ModelServer, part: string) =>
  model.turns.flatMap(({ path, prompt }) => (path.includes(part) && prompt !== undefined ? prompt : []))
