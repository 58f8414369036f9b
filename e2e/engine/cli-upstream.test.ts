import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { muster } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { teamIn } from '../support/team'
import { until } from '../support/until'
import type { World } from '../support/world'

const runnerIn =
  (world: World) =>
  (...args: string[]) =>
    muster(world, args)

test('a task is updated, pushed, and landed with a push', async ({ engine, world }) => {
  const run = runnerIn(world)
  const { task, colleague, git, onOrigin } = await teamIn(engine, world)
  const backup = world.path('backup.git')
  git('init', '--quiet', '--bare', backup)
  git('remote', 'add', 'backup', backup)
  const own = await task({}, { title: 'Otter' })
  world.commit(own.path, { mine: 'mine' })
  own.write({ draft: 'draft' })
  const theirs = colleague.push({ theirs: 'theirs' })

  expect(await run('update', 'Otter')).toEqual({ code: 0, stdout: 'updated from main\n', stderr: '' })
  expect((await run('update', 'Otter')).stdout).toBe('up to date with main\n')
  expect(await run('push', 'Otter')).toEqual({
    code: 0,
    stdout: `pushed ${own.branch}\n`,
    stderr: 'muster: The push leaves out 1 uncommitted file.\n',
  })
  expect(onOrigin('rev-parse', `${own.branch}^`)).toBe(theirs)
  expect(await run('push', 'Otter', '--remote', 'nowhere')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Choose from origin, backup'),
  })

  expect((await run('land', 'Otter', '--remote', 'backup')).stderr).toContain('Pushed to backup.')
  expect([world.git(backup, 'show', 'main:draft'), onOrigin('rev-parse', 'main')]).toEqual(['draft', theirs])
  own.write({ more: 'more' })
  expect((await run('land', 'Otter', '--push')).code).toBe(0)
  expect(onOrigin('show', 'main:more')).toBe('more')

  async function complete(...words: string[]): Promise<string> {
    world.env.MUSTER_LINE = ['muster', ...words, ''].join('\t')
    return (await run('__complete', 'fish')).stdout
  }
  expect(await complete('push', 'Otter', '--remote')).toBe('origin\t\nbackup\t\n')
  expect(await complete('update', 'Otter', '--base')).toContain('origin/main\t\n')
})

test('an update that conflicts exits 9, and a new base waits for an agent at work', async ({
  world,
  model,
}) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const run = runnerIn(world)
  const { task, colleague, git } = await teamIn(engine, world)
  git('branch', 'release')
  const own = await task({ a: 'mine' }, { title: 'Otter' })
  const id = await engine.session({ taskId: own.id, provider: 'stub', mode: 'chat' })
  await engine.reaches(id, { state: 'idle' })
  colleague.push({ a: 'theirs' })

  expect(await run('update', 'Otter')).toMatchObject({
    code: 9,
    stdout: 'sent to the agent\n',
    stderr: expect.stringContaining('conflicts with main in a.'),
  })
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  expect((await run('update', 'Otter', '--base', 'release')).stdout).toBe('based on release\n')
  expect((await run('update', 'Otter', '--base', 'nothing')).code).toBe(3)

  await run('send', 'Otter', '[[hold]]')
  await until(() => model.holding === 1)
  expect((await run('update', 'Otter')).code).toBe(1)
  expect(await run('update', 'Otter', '--base', 'main')).toMatchObject({
    code: 0,
    stdout: 'moves to main once it is at rest\n',
  })
})
