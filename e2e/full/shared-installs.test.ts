import { existsSync, readdirSync, rmSync } from 'node:fs'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { installNpm, npmFiles } from '../support/npm-project'
import { until } from '../support/until'
import { setupEnds } from '../support/work'

async function accept(engine: TestEngine, path: string, values?: Record<string, unknown>) {
  const { id } = (await engine.call('projects.add', { path })).project
  values ??= (await engine.call('projects.suggestConfig', { id })).values
  await engine.call('projects.configure', { id, values, private: true })
}

async function readyTask(engine: TestEngine, repository: string) {
  const task = await engine.task(repository)
  expect((await setupEnds(engine, task)).state).toBe('done')
  return task
}

const IGNORED = { '.gitignore': 'node_modules\nprepared\n' }

test('tasks share one install, and a check passes neither on a patched package nor on an old one', async ({
  world,
  engine,
}) => {
  const npm = await installNpm(world)
  const [broken, mended] = ['process.exit(1)', ''].map((code, major) =>
    npmFiles({ dep: npm.publish('dep', `${major}.0.0`, { 'index.js': code }) }, { test: 'node -r dep -e 0' }),
  )
  const repository = world.repository('api', { ...IGNORED, ...broken })
  await accept(engine, repository)
  const [first, second] = await Promise.all([readyTask(engine, repository), readyTask(engine, repository)])
  expect(npm.installs()).toBe(1)

  world.write(`${first.path}/node_modules/dep/index.js`, '')
  world.write(`${first.path}/feature.js`, '')
  expect(world.read(`${second.path}/node_modules/dep/index.js`)).toBe('process.exit(1)')
  expect(await engine.call('tasks.land', { id: first.id })).toMatchObject({ reason: 'The check failed.' })

  world.commit(second.path, { ...mended })
  expect(await engine.call('tasks.land', { id: second.id })).toMatchObject({ landed: true })
  expect(npm.installs()).toBe(2)

  world.write('home/.npmrc', `${world.read('home/.npmrc')}omit=dev\n`)
  await readyTask(engine, repository)
  expect(npm.installs()).toBe(3)

  await engine.stop()
  const next = await TestEngine.start(world)
  await expect.poll(() => readdirSync(world.path('data/run/installs'))).toEqual([])
  await next.stop()
})

test('install scripts run in every worktree, on its own files', async ({ world, engine }) => {
  const npm = await installNpm(world)
  const dep = npm.publish('dep', '1.0.0', {}, { postinstall: 'cp "$INIT_CWD/schema" generated' })
  const files = npmFiles({ dep }, { prepare: 'cp schema prepared' })
  const repository = world.repository('api', { ...IGNORED, ...files })
  const generatedFrom = async (schema: string) => {
    world.commit(repository, { schema })
    const { path } = await readyTask(engine, repository)
    return [world.read(`${path}/node_modules/dep/generated`), world.read(`${path}/prepared`), npm.installs()]
  }
  await accept(engine, repository)
  expect(await generatedFrom('a')).toEqual(['a', 'a', 1])
  expect(await generatedFrom('b')).toEqual(['b', 'b', 1])
  await accept(engine, repository, { setup: 'npm ci --no-audit' })
  expect(await generatedFrom('c')).toEqual(['c', 'c', 2])
  expect(await generatedFrom('d')).toEqual(['d', 'd', 3])
})

test('an install that fails shows npm’s own words, and one that is skipped ends at once', async ({
  world,
  engine,
}) => {
  const npm = await installNpm(world)
  const dep = npm.publish('dep', '1.0.0', {})
  const gone = { ...dep, resolved: `${dep.resolved}.gone` }
  const repository = world.repository('api', { ...IGNORED, ...npmFiles({ dep: gone }) })
  await accept(engine, repository)
  const { state, sessionId = '' } = await setupEnds(engine, await engine.task(repository))
  expect([state, await engine.screen(sessionId)]).toEqual(['failed', expect.stringContaining('404')])

  rmSync(world.path('bin/npm'))
  world.script('npm', 'test "$1" = config || exec sleep 601')
  const task = await engine.task(repository)
  await until(() => world.pidOf('sleep 601'))
  expect((await engine.call('tasks.setup', { id: task.id, skip: true })).task.setup?.state).toBe('skipped')
  expect([world.pidOf('sleep 601'), existsSync(`${task.path}/node_modules`)]).toEqual([undefined, false])
})
