import { App, test } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { World } from '../e2e/support/world'
import { report } from './figures'

/** Opens the app on this many tasks, in a world of its own. */
async function withTasks<Result>(count: number, measure: (app: App) => Promise<Result>): Promise<Result> {
  const world = new World()
  const engine = await TestEngine.start(world)
  const { project } = await engine.call('projects.add', {
    path: world.bin,
  })
  for (let number = 0; number < count; number++)
    await engine.call('tasks.create', { projectId: project.id, title: `Task ${number}` })
  await engine.stop()
  const app = await App.launch(world)
  try {
    return await measure(app)
  } finally {
    await app.quit()
    world.destroy()
  }
}

/** Milliseconds from an arrow key on the board to the end of the frame that shows it, as median and 95th percentile. */
async function keyToFrame(app: App): Promise<[number, number]> {
  await app.shortcut('B')
  await app.page.getByRole('option').first().waitFor()
  const times = await app.page.evaluate(async () => {
    const board = document.querySelector('[role=listbox]')
    const painted = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))
    const samples: number[] = []
    for (let press = 0; press < 200; press++) {
      const start = performance.now()
      board?.dispatchEvent(
        new KeyboardEvent('keydown', { key: press % 40 < 20 ? 'ArrowDown' : 'ArrowUp', bubbles: true }),
      )
      await painted()
      samples.push(performance.now() - start)
    }
    return samples.sort((a, b) => a - b)
  })
  return [times[100] ?? NaN, times[190] ?? NaN]
}

test('the board with 500 tasks, against 20', async () => {
  const [few, many] = [await withTasks(20, keyToFrame), await withTasks(500, keyToFrame)]
  for (const [index, name] of ['median', 'p95'].entries())
    report(`Key to frame, ${name}`, many[index] ?? NaN, few[index] ?? NaN)
})
