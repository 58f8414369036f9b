import { test as base } from 'vitest'
import { TestEngine } from './engine'
import { ModelServer } from './model-server'
import { World } from './world'

export const test = base.extend<{ world: World; engine: TestEngine; model: ModelServer }>({
  async world({}, provide) {
    const world = new World()
    await provide(world)
    world.destroy()
  },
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
