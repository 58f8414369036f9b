import { spawn } from 'node:child_process'
import { expect } from 'vitest'
import { TestEngine } from './engine'
import { test } from './fixtures'
import { LONG_COMMAND } from './real-agents'
import type { RealAgent } from './real-agents'
import { until } from './until'

const ENDINGS: Record<string, (engine: TestEngine, id: string) => Promise<unknown>> = {
  async 'a stop'(engine, id) {
    expect((await engine.call('sessions.stop', { id })).stop).not.toBe('unverified')
    expect(
      engine.world
        .processes()
        .filter(({ command }) => !/cli\.js serve|supervisor\.js|^sleep 600$|\/git /.test(command)),
    ).toEqual([])
    await engine.stop()
  },
  'the end of input': async (engine) => expect(await engine.stop()).toBe(0),
  async SIGTERM(engine) {
    process.kill(engine.pid, 'SIGTERM')
    expect(await engine.exited).toBe(0)
  },
  SIGKILL: (engine) => engine.kill(),
}

/** Ends each agent in every way while one of its tools runs a long command. */
export function testEndings(agents: RealAgent[]): void {
  const cases = agents.flatMap((agent) => Object.keys(ENDINGS).map((ending) => ({ ...agent, ending })))
  test.for(cases)(
    '$label: $ending during a long command leaves only the stranger',
    async (agent, { world, model }) => {
      const cwd = world.repository()
      agent.install(world, model, [cwd])
      const stranger = spawn('sleep', ['600'], { cwd, env: world.env })
      const engine = await TestEngine.start(world)
      const id = await engine.session({ provider: agent.provider, cwd, prompt: LONG_COMMAND })
      if (agent.question) await engine.answer(id, agent.question)
      await until(
        () => world.pidOf('sleep 7001'),
        () => engine.screen(id),
      )

      await ENDINGS[agent.ending]?.(engine, id)
      await expect
        .poll(() => world.processes(), { timeout: 10_000 })
        .toEqual([{ pid: stranger.pid, command: 'sleep 600' }])
    },
  )
}
