import { expect } from 'vitest'
import { NO_FOOTPRINT, footprint, stateOf } from '../support/checkouts'
import { killAtEveryStep } from '../support/crashes'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

const tasksOf = async (engine: TestEngine) => (await engine.call('tasks.list', {})).tasks
const ACTIVE = {
  refs: ['refs/heads/muster/fix-login'],
  records: ['fix-login'],
  folders: ['fix-login'],
  archives: 0,
}
const TIMEOUT_MS = 400_000
const STRIDE = process.env.MUSTER_TEST_FULL ? 1 : 5

test(
  'SIGKILL at any step of creation leaves a whole task or none',
  { timeout: TIMEOUT_MS },
  async ({ world }) => {
    const repository = world.repository()
    const steps = await killAtEveryStep(
      world,
      (engine) => engine.task(repository),
      async (engine) => {
        const [task] = await tasksOf(engine)
        expect(footprint(world, repository)).toEqual(task ? ACTIVE : NO_FOOTPRINT)
        if (!task) return
        expect([world.read(`${task.path}/README.md`), world.git(task.path, 'status', '--short')]).toEqual([
          '# Example\n',
          '',
        ])
        await engine.call('tasks.delete', { id: task.id })
      },
      STRIDE,
    )
    expect(steps).toBeGreaterThan(16)
  },
)

test.for(['tasks.archive', 'tasks.restore'] as const)(
  'SIGKILL at any step of %s loses nothing',
  { timeout: TIMEOUT_MS },
  async (method, { world }) => {
    const repository = world.repository('api', { 'a.txt': 'a', '.gitignore': '.env' })
    const first = await TestEngine.start(world)
    const { id, path } = await first.task(repository)
    for (const name of ['a.txt', 'staged', '.env']) world.write(`${path}/${name}`, 'work')
    world.git(path, 'add', 'staged')
    const before = stateOf(world, path)
    const prepare = (engine: TestEngine) => method === 'tasks.restore' && engine.call('tasks.archive', { id })
    await prepare(first)
    await first.stop()

    const check = async (engine: TestEngine) => {
      const [task] = await tasksOf(engine)
      const archived = {
        refs: [...ACTIVE.refs, `refs/muster/archives/${id}`],
        records: [],
        folders: [],
        archives: 1,
      }
      expect([task?.operation, footprint(world, repository)]).toEqual([
        undefined,
        task?.archived ? archived : ACTIVE,
      ])
      await engine.call('tasks.restore', { id })
      expect(stateOf(world, path)).toEqual(before)
      await prepare(engine)
    }
    expect(
      await killAtEveryStep(world, (engine) => engine.call(method, { id }), check, STRIDE),
    ).toBeGreaterThan(10)
  },
)

test(
  'SIGKILL while an archived worktree is being deleted leaves it archived, and the rest is cleared',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const repository = world.repository(
      'api',
      Object.fromEntries(Array.from({ length: 2000 }, (_, index) => [`d${index % 50}/${index}`, `${index}`])),
    )
    const { id, path } = await engine.task(repository)
    world.write(`${path}/d0/0`, 'work')
    const before = stateOf(world, path)
    const stopListening = engine.client.on('event', (event) => {
      if (event.type !== 'task.updated' || !event.task.archived) return
      stopListening()
      process.kill(engine.pid, 'SIGKILL')
    })
    await engine.call('tasks.archive', { id }).catch(() => undefined)
    await engine.exited

    const next = await TestEngine.start(world)
    expect((await next.call('tasks.restore', { id })).task.path).toBe(path)
    expect([stateOf(world, path), footprint(world, repository)]).toEqual([before, ACTIVE])
  },
)
