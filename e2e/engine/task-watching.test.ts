import { readFileSync, renameSync, rmSync, utimesSync } from 'node:fs'
import { setTimeout as observeFor } from 'node:timers/promises'
import { expect } from 'vitest'
import which from 'which'
import type { Task } from '@shared/model'
import { repositoryWithSubmodules, stateOf } from '../support/checkouts'
import { test } from '../support/fixtures'

test('the change size counts commits, edits and new files since the base, and follows the branch', async ({
  engine,
  world,
}) => {
  const repository = world.repository('api', { 'a.txt': '1\n2\n3\n', '.gitignore': 'build\n' }, 'trunk')
  const task = await engine.task(repository)
  await expect.poll(() => engine.latest(task)?.changes).toEqual({ files: 0, added: 0, removed: 0 })
  world.commit(repository, { 'elsewhere.txt': 'not this task\n' })
  world.commit(task.path, { 'b.txt': 'b\n' })
  for (const [name, text] of Object.entries({
    'a.txt': '1\nx\n',
    'new/deep/c.txt': 'c\nc',
    'image.png': '\0\n\n',
    'build/out': 'ignored\n',
  }))
    world.write(`${task.path}/${name}`, text)
  await expect.poll(() => engine.latest(task)?.changes).toEqual({ files: 4, added: 4, removed: 2 })
  world.git(task.path, 'branch', '--move', 'renamed')
  await expect.poll(() => engine.latest(task)?.branch).toBe('renamed')
})

test(
  'twenty idle tasks start no git, and an edit refreshes only its own',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', { '.gitignore': '*.log\n' })
    world.script('git', `echo "$PWD" >> ${world.path('calls')}; exec ${which.sync('git')} "$@"`)
    const tasks = await Promise.all(Array.from({ length: 20 }, () => engine.task(repository)))
    const [first, second] = tasks as [Task, Task]
    world.write(`${second.path}/server.log`, '')
    await expect.poll(() => tasks.every((task) => engine.latest(task)?.changes)).toBe(true)
    const callsDuring = async (ms: number) => {
      world.write('calls', '')
      await observeFor(ms)
      return world.read('calls')
    }
    await expect.poll(() => callsDuring(1000)).toBe('')

    // The time is the measurement here: any polling would show in it.
    world.write(`${second.path}/server.log`, 'ignored output')
    expect(await callsDuring(process.env.MUSTER_TEST_FULL ? 60_000 : 5000)).toBe('')
    world.write(`${first.path}/edit.txt`, 'x\n')
    await expect.poll(() => engine.latest(first)?.changes?.added).toBe(1)
    expect(new Set(world.read('calls').trim().split('\n'))).toEqual(new Set([first.path]))
  },
)

test(
  'a worktree that was moved is shown as missing, and mended with all its work',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    const [task, other] = [await engine.task(repository), await engine.task(repository)]
    world.write(`${task.path}/vendor/lib/lib.txt`, 'edited')
    const before = stateOf(world, task.path)
    const moved = world.path('moved')
    renameSync(task.path, moved)
    await expect.poll(() => engine.latest(task)?.missing).toBe(true)
    await expect(engine.run('true', { taskId: task.id })).rejects.toThrow('is missing')

    await expect(engine.call('tasks.repair', { id: task.id, path: other.path })).rejects.toThrow(
      "not this task's worktree",
    )
    expect((await engine.call('tasks.repair', { id: task.id, path: moved })).task).toMatchObject({
      path: moved,
    })
    expect([engine.latest(task)?.missing, stateOf(world, moved)]).toEqual([undefined, before])
  },
)

test('a worktree that was deleted is checked out again, with what was staged if git still has it', async ({
  engine,
  world,
}) => {
  const repository = world.repository()
  const task = await engine.task(repository)
  world.commit(task.path, { committed: 'c' })
  world.write(`${task.path}/staged`, 's')
  world.git(task.path, 'add', 'staged')
  for (const staged of ['s', '']) {
    // Windows refuses while one of the engine's gits is in there.
    await expect.poll(() => rmSync(task.path, { recursive: true, force: true })).toBeUndefined()
    if (!staged) world.git(repository, 'worktree', 'prune')
    await expect.poll(() => engine.latest(task)?.missing).toBe(true)
    await engine.call('tasks.repair', { id: task.id })
    expect([
      world.read(`${task.path}/committed`),
      world.read(`${task.path}/staged`),
      engine.latest(task)?.missing,
    ]).toEqual(['c', staged, undefined])
  }
})

test(
  'a project that was moved is shown as missing, and its tasks and archives follow it',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    const [active, archived] = [await engine.task(repository), await engine.task(repository)]
    for (const { path } of [active, archived]) world.write(`${path}/vendor/lib/lib.txt`, 'edited')
    const before = [active, archived].map(({ path }) => stateOf(world, path))
    await engine.call('tasks.archive', { id: archived.id })
    const moved = world.path('moved')
    renameSync(repository, moved)
    await expect.poll(async () => (await engine.call('projects.list', {})).projects[0]?.missing).toBe(true)
    expect(engine.latest(active)?.missing).toBe(true)

    const id = active.projectId
    await expect(engine.call('projects.relocate', { id, path: world.path('home/library') })).rejects.toThrow(
      'is not the repository',
    )
    expect((await engine.call('projects.relocate', { id, path: moved })).project.missing).toBeUndefined()
    await engine.call('tasks.restore', { id: archived.id })
    expect([active, archived].map(({ path }) => stateOf(world, path))).toEqual(before)
  },
)

test(
  'a change is seen in folders that were made at once, moved in, or swapped for others',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const task = await engine.task(world.repository())
    const added = () => engine.latest(task)?.changes?.added
    const settles = async (count: number) => {
      await expect.poll(added).toBe(count)
      await engine.call('conflicts.list', { projectId: task.projectId })
    }
    await settles(0)
    world.write(`${task.path}/a/b/c/file`, '1\n')
    await settles(1)
    world.write(`${task.path}/a/b/c/file`, '1\n2\n')
    await settles(2)
    world.write('outside/b/c/file', '1\n2\n3\n')
    renameSync(`${task.path}/a`, world.path('replaced'))
    renameSync(world.path('outside'), `${task.path}/a`)
    await settles(3)
    world.write(`${task.path}/a/b/c/file`, '1\n2\n3\n4\n')
    await settles(4)
    world.write(
      world.git(task.path, 'rev-parse', '--path-format=absolute', '--git-path', 'info/exclude'),
      'a\n',
    )
    await settles(0)
  },
)

test(
  'the watch heals after the kernel has dropped events, and after git has failed',
  { tags: ['linux'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', { '.gitignore': '*.log\n' })
    const task = await engine.task(repository)
    for (const name of ['a.log', 'b.log', 'first']) world.write(`${task.path}/${name}`, '1\n')
    await expect.poll(() => engine.latest(task)?.changes?.added).toBe(1)
    await engine.call('conflicts.list', { projectId: task.projectId })
    process.kill(engine.pid, 'SIGSTOP')
    const queued = Number(readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'))
    for (let count = 0; count <= queued; count++)
      utimesSync(`${task.path}/${'ab'[count % 2]}.log`, count, count)
    world.write(`${task.path}/new/file`, '1\n')
    process.kill(engine.pid, 'SIGCONT')
    await expect.poll(() => engine.latest(task)?.changes?.added).toBe(2)

    const broken = world.script('git', 'exit 128')
    world.write(`${task.path}/new/file`, '1\n2\n')
    await expect.poll(() => engine.latest(task)?.changes).toBeUndefined()
    rmSync(broken)
    await expect.poll(() => engine.latest(task)?.changes?.added).toBe(3)
  },
)
