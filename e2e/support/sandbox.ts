import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname } from 'node:path'
import { onTestFinished } from 'vitest'
import type { Params } from '@shared/contract'
import type { Session } from '@shared/model'
import { installClaude, installCodex } from './agents'
import { TestEngine } from './engine'
import type { ModelServer } from './model-server'
import { projectIn } from './projects'
import { until } from './until'
import { taskReaches } from './work'
import type { World } from './world'

export const AGENTS = (['claude', 'codex'] as const).flatMap((provider) =>
  (['chat', 'terminal'] as const).map((mode) => ({ provider, mode })),
)
export const CLAUDE = { provider: 'claude', mode: 'chat' } as const
export const CODEX = { provider: 'codex', mode: 'chat' } as const

/** A server of the test's own, which counts who has reached it. */
export async function loopbackServer(address: string) {
  const reached: string[] = []
  const server = createServer((request, response) => response.end(String(reached.push(request.url ?? ''))))
  await once(server.listen(0, address), 'listening')
  onTestFinished(() => server.close().closeAllConnections())
  const host = `${address}:${(server.address() as AddressInfo).port}`
  return { host, url: `http://${host}`, reached }
}

/** A project, the real agents, and dummy keys where a user keeps theirs. */
export async function sandboxIn(world: World, model: ModelServer, config: object = {}, files: object = {}) {
  for (const path of ['.ssh/id_ed25519', '.aws/credentials', '.config/gh/hosts.yml'])
    world.write(`home/${path}`, 'dummy-key-on-disk\n')
  // So that the tasks' temporary folders go with the world. Elsewhere that path is too long for a socket.
  if (process.platform === 'linux') world.env.TMPDIR = dirname(world.write('tmp/.keep', ''))
  world.env.GH_TOKEN = 'dummy-key-in-variable'
  installClaude(world, model, [world.path('home/api')])
  installCodex(world, model, [world.path('home/api')])
  const engine = await TestEngine.start(world)
  const project = await projectIn(engine, world, {
    a: 'one\n',
    'muster.json': JSON.stringify(config),
    ...files,
  })

  let scripts = 0
  /** A prompt that runs this, and adds what it prints to `output`. */
  const running = (provider: string, script: string) => {
    const path = world.write(`script-${++scripts}.sh`, `${script}\necho "end of script ${scripts}"\n`)
    return `[[${provider === 'codex' ? 'sandboxed' : 'shell'} bash ${path}]]`
  }
  /** What the model was told of the last script. */
  const output = () =>
    until(
      () => {
        const texts = JSON.stringify(model.turns.at(-1)?.body ?? {}).match(/"(?:[^"\\]|\\.)*"/g) ?? []
        return texts
          .map((text): string => JSON.parse(text))
          .find((text) => text.includes(`end of script ${scripts}`))
      },
      () =>
        JSON.stringify([
          engine.events.at(-1),
          (model.turns.at(-1)?.body.messages ?? model.turns.at(-1)?.body.input)?.slice(-2),
        ]) + engine.stderr,
      30_000,
    )
  const start = async (
    agent: { provider: string; mode?: Session['mode'] },
    script: string,
    more: Partial<Params<'tasks.start'>> = {},
  ) => {
    const prompt = running(agent.provider, script)
    const params = { projectId: project.projectId, title: 'Held', permissions: 'sandboxed', prompt }
    return (await engine.call('tasks.start', { ...params, ...agent, ...more })).task
  }
  const rests = async (id: string, on = engine) => {
    const printed = await output()
    return { printed, task: await taskReaches(on, id, { stage: /review|idle|needs-you|landed/ }) }
  }
  return { ...project, engine, running, output, start, rests }
}
