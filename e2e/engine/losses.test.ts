import { randomBytes } from 'node:crypto'
import { chmodSync, existsSync, readdirSync, rmSync, statSync } from 'node:fs'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { NO_FOOTPRINT, bytesIn, filesIn, footprint } from '../support/checkouts'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { projectIn } from '../support/projects'

const LARGE = 'x'.repeat(2_000_000)
const confirmationsOf = async (engine: TestEngine, id: string) =>
  (await engine.call('tasks.inspect', { id })).confirmations

test('a delete or an archive loses only the list that was confirmed', async ({ engine, world }) => {
  world.settings({ archiveIgnoredMb: 1 })
  const { task } = await projectIn(engine, world, { '.gitignore': '.env\ncache\n' })
  const { id, path, write, read } = await task({ '.env': 'key', cache: 'small' })
  const first = await confirmationsOf(engine, id)
  write({ fresh: 'new', cache: LARGE })
  const changed = { kind: 'conflict', message: expect.stringContaining('has changed since it was listed') }
  await expect(engine.call('tasks.delete', { id, confirm: first.delete })).rejects.toMatchObject(changed)
  await expect(engine.call('tasks.archive', { id, confirm: first.archive })).rejects.toMatchObject(changed)

  expect((await engine.call('tasks.archive', { id })).task.dropped).toEqual([])
  await engine.call('tasks.restore', { id })
  expect(read('cache')).toBe(LARGE)
  const second = await confirmationsOf(engine, id)
  write({ fresh: 'edited' })
  await expect(engine.call('tasks.delete', { id, confirm: second.delete })).rejects.toMatchObject(changed)
  await engine.call('tasks.delete', { id, confirm: (await confirmationsOf(engine, id)).delete })
  expect(existsSync(path)).toBe(false)
})

test(
  'a file that is written while a task is being archived stops the archiving',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { task, hook } = await projectIn(engine, world)
    const { id, path, read } = await task()
    hook('reference-transaction', `grep -q archives && echo late > ${path}/late; exit 0`)
    await expect(engine.call('tasks.archive', { id })).rejects.toThrow(
      'late in "Fix login" was written just now',
    )
    expect(read('late')).toBe('late\n')
  },
)

test('keeping a winner drops only what was confirmed, and two at once leave one standing', async ({
  world,
  model,
}) => {
  installStub(world, model)
  world.settings({ archiveIgnoredMb: 1 })
  const engine = await TestEngine.start(world)
  const { projectId } = await projectIn(engine, world, { '.gitignore': 'data\n' })
  const entrant = { provider: 'stub', mode: 'chat' } as const
  const { tasks } = await engine.call('races.create', {
    projectId,
    prompt: 'Go',
    entrants: [entrant, entrant, entrant],
  })
  const [winner = '', listed = '', unlisted = ''] = tasks.map(({ id }) => id)
  const stale = { [listed]: (await confirmationsOf(engine, listed)).archive }
  for (const { path } of tasks) world.write(`${path}/data/rows`, LARGE)
  await expect(engine.call('races.keep', { taskId: winner, confirm: stale })).rejects.toMatchObject({
    kind: 'conflict',
  })

  const confirm = { [listed]: (await confirmationsOf(engine, listed)).archive }
  const keeps = [
    engine.call('races.keep', { taskId: winner, confirm }),
    engine.call('races.keep', { taskId: listed }),
  ]
  expect(await Promise.allSettled(keeps)).toMatchObject([
    { value: { archived: [listed, unlisted] } },
    { status: 'rejected' },
  ])
  for (const id of [listed, unlisted]) await engine.call('tasks.restore', { id })
  expect(tasks.map(({ path }) => existsSync(`${path}/data/rows`))).toEqual([true, false, true])
  await engine.stop()
})

test('a hidden edit, or work that only a checkpoint holds, stands in the way of a delete; landed drafts do not', async ({
  engine,
  world,
}) => {
  const { task } = await projectIn(engine, world)
  for (const flag of ['--skip-worktree', '--assume-unchanged']) {
    const { id, git, write } = await task()
    git('update-index', flag, 'a')
    expect((await engine.call('tasks.inspect', { id })).losses).toEqual([])
    write({ a: 'edited' })
    await expect(engine.call('tasks.delete', { id })).rejects.toThrow('1 uncommitted file: a')
  }
  for (const inPlace of [false, true]) {
    const { id, checkpoint, path } = await task({ idea: 'only here' }, { inPlace })
    await checkpoint()
    rmSync(`${path}/idea`)
    await expect(engine.call('tasks.delete', { id })).rejects.toThrow('1 file in its checkpoints: idea')
  }
  const landed = await task({ work: 'draft' })
  world.commit(landed.path, {})
  landed.write({ work: 'final' })
  await landed.checkpoint()
  await landed.land()
  await engine.call('tasks.delete', { id: landed.id })
})

test('a project that is removed and added again has its checkpoints, and their undo', async ({
  engine,
  world,
}) => {
  const { task, projectId, repository } = await projectIn(engine, world)
  const own = await task({ work: 'w' })
  const discarded = await own.discard('work')
  const before = await engine.call('checkpoints.list', { taskId: own.id })
  await engine.call('projects.remove', { id: projectId })
  await engine.stop()
  const next = await TestEngine.start(world)
  await next.call('projects.add', { path: repository })
  expect(await next.call('checkpoints.list', { taskId: own.id })).toEqual(before)
  await next.call('checkpoints.restore', { id: discarded.undo })
  expect(own.read('work')).toBe('w')
  await next.stop()
})

test(
  'a worktree is private: new, restored, or made by an earlier release',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { id, path } = await (await projectIn(engine, world)).task()
    const mode = () => statSync(path).mode & 0o777
    expect(mode()).toBe(0o700)
    await engine.call('tasks.archive', { id })
    await engine.call('tasks.restore', { id })
    expect(mode()).toBe(0o700)
    await engine.stop()
    chmodSync(path, 0o755)
    const next = await TestEngine.start(world)
    await expect.poll(mode).toBe(0o700)
    await next.stop()
  },
)

test('an .asar file and a read-only folder are archived, restored and deleted like any other', async ({
  world,
}) => {
  const engine = await TestEngine.startUnprivileged(world)
  const { task, repository } = await projectIn(engine, world, { '.gitignore': 'cache\n' })
  const { id, path } = await task({ 'cache/mod/file': 'cached' })
  // The smallest archive that Electron would open: two sizes around the JSON of an empty folder.
  const sizes = Buffer.from(Uint32Array.of(4, 20, 16, 12).buffer)
  process.noAsar = true
  world.write(`${path}/dist/deep/app.asar`, Buffer.concat([sizes, Buffer.from('{"files":{}}')]))
  for (const folder of ['cache/mod', 'cache']) chmodSync(`${path}/${folder}`, 0o555)
  const before = filesIn(path)
  await engine.call('tasks.archive', { id })
  expect(existsSync(path)).toBe(false)
  await engine.call('tasks.restore', { id })
  expect(filesIn(path)).toEqual(before)
  await engine.call('tasks.delete', { id, force: true })
  expect(footprint(world, repository)).toEqual(NO_FOOTPRINT)
  await engine.stop()
})

test('looking at a task adds nothing to the repository, and its checkpoints’ weight goes with it', async ({
  engine,
  world,
}) => {
  const { task, repository, projectId, git } = await projectIn(engine, world)
  const weight = () => bytesIn(`${repository}/.git/objects`)
  const dangling = git('hash-object', '-w', world.write('dangling', 'the user’s'))
  const [own, other] = [await task({ a: 'own', shared: 'both' }), await task({ a: 'other', shared: 'both' })]
  world.write(`${own.path}/data`, randomBytes(3_000_000))
  const before = weight()
  await engine.call('review.markSeen', {
    taskId: own.id,
    to: (await engine.call('review.changes', { taskId: own.id })).to,
  })
  await expect.poll(async () => (await engine.call('conflicts.list', { projectId })).conflicts.length).toBe(1)
  expect(weight()).toBe(before)

  await own.checkpoint()
  other.git('add', 'shared')
  expect(weight()).toBeGreaterThan(3_000_000)
  await engine.call('tasks.delete', { id: own.id, force: true })
  expect([weight() - before < 1000, git('cat-file', 'blob', dangling), other.git('show', ':shared')]).toEqual(
    [true, 'the user’s', 'both'],
  )
  expect([git('fsck', '--no-dangling'), readdirSync(world.path('data/tasks'))]).toEqual(['', [other.id]])
})
