import { setTimeout as observeFor } from 'node:timers/promises'
import { App, test } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { World, readProc } from '../e2e/support/world'
import { parseStat } from '../src/main/processes/system-linux'

const SETTLE_MS = 25_000
const IDLE_MS = 30_000

/** Opens the app on this many tasks, in a world of its own. */
async function withTasks<Result>(
  count: number,
  inWorktrees: boolean,
  measure: (app: App, world: World) => Promise<Result>,
): Promise<Result> {
  const world = new World()
  const engine = await TestEngine.start(world)
  const { project } = await engine.call('projects.add', {
    path: inWorktrees ? world.repository() : world.bin,
  })
  for (let number = 0; number < count; number++)
    await engine.call('tasks.create', { projectId: project.id, title: `Task ${number}` })
  await engine.stop()
  const app = await App.launch(world)
  try {
    return await measure(app, world)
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

/** The share of one core that all of Muster's processes use while nothing happens, in percent. */
async function idleCpu(_: App, world: World): Promise<number> {
  const ticks = () =>
    world
      .processes()
      .map(({ pid }) => parseStat(readProc(pid, 'stat')).fields)
      .reduce((sum, fields) => sum + Number(fields[11]) + Number(fields[12]), 0)
  await observeFor(SETTLE_MS)
  const before = ticks()
  await observeFor(IDLE_MS)
  return ((ticks() - before) * 1000) / IDLE_MS
}

test('the board with 500 tasks, against 20', async () => {
  const [few, many] = [await withTasks(20, false, keyToFrame), await withTasks(500, false, keyToFrame)]
  for (const [index, name] of ['median', 'p95'].entries()) {
    const [base = NaN, own = NaN] = [few[index], many[index]]
    console.log(
      `Key to frame, ${name}: ${own.toFixed(1)} ms against ${base.toFixed(1)} ms, ratio ${(own / base).toFixed(2)}`,
    )
  }
})

test('idle with 20 watched worktrees, against none', async () => {
  const [none, twenty] = [await withTasks(0, true, idleCpu), await withTasks(20, true, idleCpu)]
  console.log(
    `Idle CPU: ${twenty.toFixed(2)}% of a core against ${none.toFixed(2)}%, ratio ${(twenty / none).toFixed(2)}`,
  )
})
