import { expect } from 'vitest'
import which from 'which'
import type { Task } from '@shared/model'
import { installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'

const text = (top: string, bottom = 'bottom') => `${top}\n${'same\n'.repeat(9)}${bottom}\n`
const conflictsOf = async (engine: TestEngine, { projectId }: Task) =>
  (await engine.call('conflicts.list', { projectId })).conflicts

test(
  'uncommitted work that collides is flagged with its hunks, and only overlapping pairs are merged',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', { shared: text('top') })
    const tasks = await Promise.all([1, 2, 3, 4].map(() => engine.task(repository)))
    const [a, b, merges, apart] = tasks.sort((x, y) => x.createdAt - y.createdAt) as [Task, Task, Task, Task]
    world.script(
      'git',
      `[[ "$*" = *merge-tree* ]] && echo >> ${world.path('merges')}; exec ${which.sync('git')} "$@"`,
    )
    world.write(`${a.path}/shared`, text('from a'))
    world.write(`${b.path}/shared`, text('from b'))
    world.write(`${merges.path}/shared`, text('top', 'elsewhere in the file'))
    world.write(`${apart.path}/own`, 'own')
    await expect.poll(() => tasks.map((task) => engine.latest(task)?.changes?.files)).toEqual([1, 1, 1, 1])
    const [conflict, ...others] = await conflictsOf(engine, a)
    const [first, second] = conflict?.taskIds[0] === a.id ? ['a', 'b'] : ['b', 'a']
    expect([new Set(conflict?.taskIds), others]).toEqual([new Set([a.id, b.id]), []])
    expect(conflict?.hunks).toEqual([
      { path: 'shared', line: 1, ours: `from ${first}\n`, theirs: `from ${second}\n` },
    ])

    world.write('merges', '')
    world.write(`${apart.path}/more`, 'more')
    await expect.poll(() => engine.latest(apart)?.changes?.files).toBe(2)
    await conflictsOf(engine, a)
    expect(world.read('merges')).toBe('')

    expect(world.git(a.path, 'status', '--porcelain')).toBe(' M shared')
    await engine.call('tasks.archive', { id: b.id })
    expect(await conflictsOf(engine, a)).toEqual([])
    expect(engine.events.filter(({ type }) => type === 'conflicts.updated').length).toBeGreaterThan(1)
  },
)

test('a base that moves is noticed unasked, and the agent can be asked to rebase', async ({
  world,
  model,
}) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const repository = world.repository('api', { shared: text('top') }, 'trunk')
  const task = await engine.task(repository)
  const agent = await engine.session({ provider: 'stub', mode: 'chat', taskId: task.id })
  world.write(`${task.path}/shared`, text('task'))
  await engine.turn(agent, '[[shell mkdir thing && cd thing && touch x]]')
  await engine.call('sessions.stop', { id: agent })
  await expect.poll(() => engine.latest(task)?.changes?.files).toBe(2)
  expect(await conflictsOf(engine, task)).toEqual([])

  world.commit(repository, { shared: text('base'), thing: 'a file' })
  await expect.poll(() => engine.events.some(({ type }) => type === 'conflicts.updated')).toBe(true)
  expect(await conflictsOf(engine, task)).toMatchObject([{ taskIds: [task.id], paths: ['shared', 'thing'] }])
  await engine.call('conflicts.resolve', { taskId: task.id })
  await expect.poll(() => model.turns.at(-1)?.prompt).toMatch(/- shared\n[^]*git rebase trunk/)
  await engine.stop()
})

test('the radar holds when git prunes objects that it was using', async ({ engine, world }) => {
  const repository = world.repository('api', { shared: text('top') })
  const [a, b] = [await engine.task(repository), await engine.task(repository)]
  world.git(repository, 'hash-object', '-w', world.write(`${a.path}/shared`, text('from a')))
  world.write(`${b.path}/shared`, text('from b'))
  await expect.poll(async () => (await conflictsOf(engine, a)).length).toBe(1)
  world.git(repository, 'gc', '--quiet', '--prune=now')
  world.write(`${b.path}/shared`, text('again from b', 'more'))
  await expect.poll(() => engine.latest(b)?.changes?.added).toBe(2)
  expect((await conflictsOf(engine, a))[0]?.hunks).toMatchObject([
    { ours: 'from a\n', theirs: 'again from b\n' },
  ])
})
