import { test as base } from 'vitest'
import { TestEngine } from './engine'
import { provideGitHub } from './github/mock'
import type { MockGitHub } from './github/mock'
import { ModelServer } from './model-server'
import { provideWorld } from './world'
import type { World } from './world'

export const test = base.extend<{
  world: World
  remote: World
  another: World
  engine: TestEngine
  model: ModelServer
  github: MockGitHub
}>({
  world: provideWorld,
  remote: provideWorld,
  another: provideWorld,
  github: provideGitHub,
  async engine({ world }, provide) {
    const engine = await TestEngine.start(world)
    await provide(engine)
    await engine.stop()
  },
  async model({}, provide) {
    const model = await ModelServer.start()
    await provide(model)
    model.close()
  },
})
