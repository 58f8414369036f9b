import { test } from '../e2e/support/app'
import { TestEngine } from '../e2e/support/engine'
import { median, report, timed } from './figures'

test('a one-file checkpoint among 35,000 files, against git status', async ({ world }) => {
  const files = Array.from({ length: 35_000 }, (_, n) => [
    `src/${n % 50}/${n % 700}/${n}.ts`,
    `export const n = ${n}\n`,
  ])
  const repository = world.repository('api', {})
  world.git(repository, 'config', 'gc.auto', '0')
  world.commit(repository, Object.fromEntries(files))
  const engine = await TestEngine.start(world)
  const task = await engine.task(repository)
  const [own, base]: [number[], number[]] = [[], []]
  for (let round = 0; round < 11; round++) {
    world.write(`${task.path}/src/0/0/0.ts`, `export const n = ${-round}\n`)
    own.push(await timed(() => engine.call('checkpoints.create', { taskId: task.id })))
    // It answers once the engine has finished looking at the edit.
    await engine.call('conflicts.list', { projectId: task.projectId })
    base.push(await timed(() => world.git(task.path, 'status')))
  }
  report('One-file checkpoint, against git status', median(own), median(base))
  await engine.stop()
})
