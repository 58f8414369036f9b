import { join } from 'node:path'
import type { Params } from '@shared/contract'
import { TestEngine } from './engine'
import { test as base } from './fixtures'
import { until } from './until'
import { World } from './world'

/** Its folders have names that a careless command line would break on. */
export const test = base.extend({
  async world({}, provide) {
    const world = new World(undefined, 'Zoë & (co) ')
    await provide(world)
    world.destroy()
  },
})

/** Puts `portable-agent.cjs` on the PATH, as npm would. */
export function installAgent(world: World, name = 'agent'): string {
  world.env.AGENT_LOG = world.path('agent.log')
  const script = JSON.stringify(join(import.meta.dirname, 'portable-agent.cjs'))
  return world.nodeScript(
    name,
    `if (process.argv[2] === '--version') console.log('9.0.0')\nelse require(${script})`,
  )
}

/** A running `portable-agent.cjs`. */
export async function startAgent(engine: TestEngine, params: Partial<Params<'sessions.create'>> = {}) {
  const entries = (): any[] =>
    engine.world
      .read('agent.log')
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line))
  const after = async (count: number, key: string, timeoutMs?: number) =>
    until(
      () =>
        entries()
          .slice(count)
          .find((entry) => key in entry),
      async () =>
        `"${key}" from the agent, which shows\n${await engine.screen(id)}\n${JSON.stringify(engine.history(id).at(-1))}\n${engine.stderr}`,
      timeoutMs,
    )
  const before = entries().length
  const id = await engine.session(
    params.provider ? params : { provider: 'custom', command: ['agent'], ...params },
  )
  const { pid, args } = await after(before, 'pid')
  return {
    id,
    pid: pid as number,
    args: args as string[],
    logged: async (key: string, timeoutMs?: number) => (await after(before, key, timeoutMs))[key],
    /** With `key`, waits for what it logs under that. */
    order: async (orders: object, key?: string) => {
      const count = entries().length
      await engine.type(id, `${JSON.stringify(orders)}\r`)
      return key && (await after(count, key))[key]
    },
  }
}

export async function startWithAgent(world: World) {
  installAgent(world)
  return TestEngine.start(world)
}
