import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import which from 'which'
import type { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'
import { until } from '../support/until'
import { taskReaches, timelineOf } from '../support/work'
import type { World } from '../support/world'

async function stackIn(engine: TestEngine, world: World) {
  const project = await projectIn(engine, world)
  const under = await project.task({}, { title: 'Under' })
  world.commit(under.path, { under: 'first' })
  const over = await project.task({}, { title: 'Over', base: under.branch ?? '' })
  world.commit(over.path, { over: 'over' })
  const standsOn = (ref: string) =>
    taskReaches(engine, over.id, { fork: project.git('rev-parse', ref), followsOnce: undefined })
  return { ...project, under, over, standsOn }
}

test('undoing updates back to a task that has landed does not make its commits one’s own', async ({
  engine,
  world,
}) => {
  const { under, over, standsOn, undo } = await stackIn(engine, world)
  under.git('rm', '--quiet', 'under')
  world.commit(under.path, { better: 'better' })
  await standsOn('muster/under')
  await under.land()
  await standsOn('main')
  const { checkpoints } = await engine.call('checkpoints.list', { taskId: over.id })
  for (const { id } of checkpoints.filter(({ kind }) => kind === 'update').reverse()) await undo({ undo: id })
  expect([over.read('under'), await over.changed()]).toEqual(['first', ['over']])
})

test('a base that is changed while a task follows the old one leaves that one’s commits out', async ({
  engine,
  world,
}) => {
  const release = world.path('release')
  world.script(
    'git',
    `if [[ $PWD$* == */over* && $* == *"read-tree --reset"* && -f ${world.path('armed')} ]]; then
      echo held > ${world.path('held')}; until [ -f ${release} ]; do sleep 0.02; done
    fi
    exec ${which.sync('git')} "$@"`,
  )
  const { under, over, standsOn } = await stackIn(engine, world)
  world.write('armed', '')
  world.commit(under.path, { more: 'more' })
  await until(() => world.read('held'))
  await engine.call('tasks.update', { id: over.id, base: 'main' })
  world.write(release, '')
  await standsOn('main')
  expect(await over.changed()).toEqual(['over'])
})

test('a task goes on from what it has landed on another, also once that one is rebased', async ({
  engine,
  world,
}) => {
  const { under, over, repository, standsOn } = await stackIn(engine, world)
  await over.land()
  world.commit(over.path, { over: 'over again' })
  world.commit(repository, { a: lines(40, { 1: 'newer' }) })
  await engine.call('tasks.updateFromBase', { id: under.id })
  await standsOn('muster/under')
  expect([over.read('over'), await over.changed()]).toEqual(['over again', ['over']])
})

test('a task that follows by a merge does so once, although it still has a commit of its earlier base', async ({
  engine,
  world,
}) => {
  const project = await projectIn(engine, world)
  const under = await project.task({}, { title: 'Under' })
  world.commit(under.path, { under: 'under' })
  project.git('commit', '--quiet', '--allow-empty', '--message', 'Release')
  const over = await project.task({}, { title: 'Over' })
  over.git('switch', '--quiet', '--create', 'mine')
  world.commit(over.path, { over: 'over' })
  await engine.call('tasks.update', { id: over.id, base: under.branch ?? '' })
  await engine.call('tasks.updateFromBase', { id: over.id })
  await engine.call('tasks.updateFromBase', { id: over.id })
  await taskReaches(engine, over.id, { fork: under.git('rev-parse', 'HEAD'), behind: undefined })
  expect([over.git('rev-list', '--count', '--merges', 'HEAD'), await over.changed()]).toEqual(['1', ['over']])
})

test('a task follows once the lock that kept it has gone', async ({ engine, world }) => {
  const { under, over, standsOn } = await stackIn(engine, world)
  const lock = world.write(over.git('rev-parse', '--path-format=absolute', '--git-path', 'index.lock'), '')
  world.commit(under.path, { more: 'more' })
  await until(async () => String(await timelineOf(engine, over.id)).includes('Another git is at work'))
  rmSync(lock)
  await standsOn('muster/under')
  expect(over.read('more')).toBe('more')
})

test('a task that already stands on its new base is not moved later', async ({ engine, world }) => {
  const { task, git, repository } = await projectIn(engine, world)
  git('branch', 'release')
  const own = await task({ mine: 'mine' })
  await engine.call('tasks.update', { id: own.id, base: 'release' })
  await taskReaches(engine, own.id, { base: 'release', followsOnce: undefined })
  const head = own.git('rev-parse', 'HEAD')
  git('branch', '--force', 'release', world.commit(repository, { newer: 'newer' }))
  await taskReaches(engine, own.id, { behind: 1, followsOnce: undefined })
  expect(own.git('rev-parse', 'HEAD')).toBe(head)
})
