import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync, truncateSync } from 'node:fs'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { filesIn, stateOf } from '../support/checkouts'
import { writeLine } from '../support/command-lines'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS } from '../support/real-agents'
import { status, waitForKey } from '../support/stubs'

const listOf = async (engine: TestEngine, taskId: string) =>
  (await engine.call('checkpoints.list', { taskId })).checkpoints
const take = async (engine: TestEngine, taskId: string) =>
  (await engine.call('checkpoints.create', { taskId })).checkpoint

test(
  'a rewind and its undo bring back every file, and leave the index, HEAD, stash and hooks alone',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', {
      'a.txt': 'a\n',
      'dir/b.txt': 'b\n',
      '.gitignore': '*.log\n',
    })
    const task = await engine.task(repository)
    const at = (name: string) => `${task.path}/${name}`
    world.write(at('a.txt'), 'stashed\n')
    world.git(task.path, 'stash', '--quiet')
    world.write(at('a.txt'), 'staged\n')
    world.git(task.path, 'add', 'a.txt')
    for (const [name, text] of Object.entries({
      'a.txt': 'crlf\r\n',
      '-new "字"\n.txt': 'new',
      'x.log': 'old',
    }))
      world.write(at(name), text)
    symlinkSync('a.txt', at('link'))
    const index = `${world.git(task.path, 'rev-parse', '--absolute-git-dir')}/index`
    const own = () => [readFileSync(index), world.git(task.path, 'rev-parse', 'HEAD', 'refs/stash')]
    const [untouched, first] = [own(), filesIn(task.path)]
    for (const hook of ['pre-commit', 'post-checkout', 'post-index-change', 'reference-transaction'])
      world.write(
        `${repository}/.git/hooks/${hook}`,
        `#!/bin/sh\necho ${hook} >> ${world.path('hooks')}`,
        0o755,
      )

    const checkpoint = await take(engine, task.id)
    expect(world.git(task.path, 'ls-tree', '-r', '--name-only', checkpoint.commit)).not.toContain('x.log')
    rmSync(at('dir'), { recursive: true })
    rmSync(at('link'))
    world.write(at('dir'), 'now a file')
    world.write(at('link/deep/c.txt'), 'now a folder')
    chmodSync(at('a.txt'), 0o755)
    const second = filesIn(task.path)

    const { undo } = await engine.call('checkpoints.restore', { id: checkpoint.id })
    expect(filesIn(task.path)).toEqual(first)
    await engine.call('checkpoints.restore', { id: undo })
    expect(filesIn(task.path)).toEqual(second)
    expect([own(), world.read('hooks')]).toEqual([untouched, ''])
  },
)

test('a rewind leaves alone a file that is ignored now, or too large to keep', async ({ engine, world }) => {
  const task = await engine.task(world.repository())
  world.write(`${task.path}/notes`, 'first')
  truncateSync(world.write(`${task.path}/huge`, ''), 101 * 2 ** 20)
  const checkpoint = await take(engine, task.id)
  expect(checkpoint.leftOut).toEqual(['huge'])
  world.write(`${task.path}/.gitignore`, 'notes\n')
  world.write(`${task.path}/notes`, 'precious')
  const { undo, note } = await engine.call('checkpoints.restore', { id: checkpoint.id })
  expect([world.read(`${task.path}/notes`), existsSync(`${task.path}/huge`)]).toEqual(['precious', true])
  expect(note).toContain('ignored, or was then: notes.')
  await engine.call('checkpoints.restore', { id: undo })
  expect(world.read(`${task.path}/notes`)).toBe('precious')
})

test('a rewind follows no link out of the worktree', { tags: ['posix'] }, async ({ engine, world }) => {
  const task = await engine.task(world.repository('api', { 'dir/file': 'inside' }))
  const checkpoint = await take(engine, task.id)
  world.write('scratch/file', 'outside')
  rmSync(`${task.path}/dir`, { recursive: true })
  symlinkSync(world.path('scratch'), `${task.path}/dir`)
  const { undo } = await engine.call('checkpoints.restore', { id: checkpoint.id })
  expect([world.read(`${task.path}/dir/file`), world.read('scratch/file')]).toEqual(['inside', 'outside'])
  await engine.call('checkpoints.restore', { id: undo })
  expect(world.read(`${task.path}/dir/file`)).toBe('outside')
})

test('a chat’s turn has an exact checkpoint at each end, and no rewind while it runs', async ({
  world,
  model,
}) => {
  installStub(world, model)
  const engine = await TestEngine.start(world)
  const task = await engine.task(world.repository())
  const id = await engine.session({ provider: 'stub', mode: 'chat', taskId: task.id })
  await engine.turn(id, `[[shell ${writeLine('made', 'one')}]]`)
  await engine.turn(id, `[[shell ${writeLine('made', 'two')}]]`)
  const checkpoints = await listOf(engine, task.id)
  expect(checkpoints.map(({ kind, approximate }) => [kind, approximate].join())).toEqual([
    'before-turn,',
    'after-turn,',
    'before-turn,',
    'after-turn,',
  ])
  expect((await engine.call('review.changes', { taskId: task.id, scope: 'turn' })).files).toMatchObject([
    { path: 'made', status: 'modified' },
  ])

  await engine.call('sessions.prompt', { id, text: '[[hold]]' })
  const rewind = () => engine.call('checkpoints.restore', { id: checkpoints[2]?.id ?? '' })
  await expect(rewind()).rejects.toMatchObject({ kind: 'busy' })
  await expect.poll(() => model.holding).toBe(1)
  model.release()
  await engine.reaches(id, { state: 'idle' })
  await rewind()
  expect([world.read(`${task.path}/made`), Number(engine.latest(task)?.workMs) > 0]).toEqual(['one\n', true])
  await engine.stop()
})

test.for(CORE_AGENTS)(
  'a prompt typed into $label has an exact checkpoint before its edit',
  { tags: ['posix'] },
  async (agent, { world, model }) => {
    const repository = world.repository()
    agent.install(world, model, [repository])
    const engine = await TestEngine.start(world)
    const task = await engine.task(repository)
    const id = await engine.session({ provider: agent.provider, taskId: task.id })
    await engine.turn(id, '[[say Ready]]')
    await engine.submit(id, '[[shell touch made]]')
    await engine.answer(id, agent.question ?? '')
    await engine.reaches(id, { state: 'idle' })
    const checkpoints = (await listOf(engine, task.id)).slice(-2)
    expect(
      checkpoints.map(({ kind, approximate, tree }) => [
        kind,
        approximate,
        world.git(task.path, 'ls-tree', '--name-only', tree, 'made'),
      ]),
    ).toEqual([
      ['before-turn', undefined, ''],
      ['after-turn', undefined, 'made'],
    ])
    await engine.stop()
  },
)

test(
  'a turn that nothing could hold back is marked approximate, and a shell’s command has none',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const task = await engine.task(world.repository())
    const shell = await engine.shell({ taskId: task.id })
    await engine.type(shell, 'head -1\r')
    await engine.reaches(shell, { state: 'busy' })
    const [idle, working] = [status('state=idle'), status('state=working')]
    const id = await engine.run(`${idle}${waitForKey}${working}${waitForKey}${idle}sleep 600`, {
      taskId: task.id,
    })
    for (const state of ['idle', 'busy']) {
      await engine.reaches(id, { state })
      await engine.type(id, 'x')
    }
    await engine.reaches(id, { state: 'idle' })
    expect(await listOf(engine, task.id)).toMatchObject([
      { kind: 'before-turn', approximate: true, sessionId: id },
      { kind: 'after-turn', sessionId: id },
    ])
  },
)

test(
  'checkpoints survive a collection and an archive, are pruned, and go with their task',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const repository = world.repository()
    const task = await engine.task(repository)
    for (let count = 0; count < 200; count++) await take(engine, task.id)
    mkdirSync(`${task.path}/empty`)
    world.write(`${task.path}/kept`, 'kept')
    const [last, before] = [await take(engine, task.id), stateOf(world, task.path).status]
    rmSync(`${task.path}/kept`)
    const refs = () =>
      world.git(repository, 'for-each-ref', 'refs/muster/checkpoints').split('\n').filter(Boolean)
    expect([(await listOf(engine, task.id)).length, refs().length]).toEqual([200, 200])

    await engine.call('tasks.archive', { id: task.id })
    world.git(repository, 'gc', '--quiet', '--prune=now')
    await engine.call('tasks.restore', { id: task.id })
    await engine.call('checkpoints.restore', { id: last.id })
    expect(stateOf(world, task.path).status).toBe(before)
    await engine.call('tasks.delete', { id: task.id, force: true })
    await expect.poll(refs).toEqual([])
  },
)
