import * as fs from 'node:fs'
import { basename, join } from 'node:path'
import fc from 'fast-check'
import { expect } from 'vitest'
import { NO_FOOTPRINT, filesIn, footprint, repositoryWithSubmodules, stateOf } from '../support/checkouts'
import { IDLER } from '../support/command-lines'
import { mountSmallDisk, unmount } from '../support/disk'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { projectIn } from '../support/projects'
import { until } from '../support/until'
import type { World } from '../support/world'

const collectGarbage = (world: World, repository: string) =>
  world.git(
    repository,
    '-c',
    'gc.reflogExpire=now',
    '-c',
    'gc.reflogExpireUnreachable=now',
    'gc',
    '--quiet',
    '--prune=now',
  )

async function roundTrip(engine: TestEngine, task: { id: string; path: string }, whileArchived = () => {}) {
  await engine.call('tasks.archive', { id: task.id })
  expect(fs.existsSync(task.path)).toBe(false)
  whileArchived()
  return (await engine.call('tasks.restore', { id: task.id })).task
}

const FILES = {
  'a.txt': 'a\n',
  'dir/b.txt': 'b\n',
  'text.crlf': 'c\n',
  '.gitignore': '*.log\nbuild/\n',
  '.gitattributes': '*.txt text\n*.crlf eol=crlf\n',
}
const path = fc.constantFrom(
  'a.txt',
  'dir',
  'dir/b.txt',
  'text.crlf',
  'new',
  'new/deep/é 字.txt',
  '-x\n"y',
  'out.log',
  'build/app',
  '.gitattributes',
)
const content = fc.constantFrom('', 'x\n', 'x\r\n', '\0\x01', '* -text\n')
const action = fc.constantFrom(
  'write',
  'write',
  'write',
  'add',
  'add',
  'delete',
  'unstage',
  'intend',
  'hide',
  'skip',
  'chmod',
  'link',
  'mkdir',
  'commit',
  'detach',
)

function act(world: World, root: string, [verb, name, text]: [string, string, string]) {
  const file = join(root, name)
  const git = (...args: string[]) => world.git(root, '--literal-pathspecs', ...args)
  const clear = () => fs.rmSync(file, { recursive: true, force: true })
  const actions: Record<string, () => unknown> = {
    write: () => (clear(), world.write(file, text)),
    add: () => git('add', '--force', '--', name),
    delete: clear,
    unstage: () => git('rm', '-r', '--cached', '--force', '--', name),
    intend: () => git('add', '--intent-to-add', '--', name),
    hide: () => git('update-index', '--assume-unchanged', '--', name),
    skip: () => git('update-index', '--skip-worktree', '--', name),
    chmod: () => fs.chmodSync(file, text ? 0o700 : 0o755),
    link: () => (clear(), fs.symlinkSync('nowhere', file)),
    mkdir: () => (clear(), fs.mkdirSync(file, { recursive: true })),
    commit: () => git('commit', '--message', 'Step'),
    detach: () => git('switch', '--detach'),
  }
  try {
    actions[verb]?.()
  } catch {
    // Not every action is possible in every state.
  }
}

test(
  'archive then restore gives back the same files and index, whatever state they were in',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', FILES)
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(action, path, content), { minLength: 4, maxLength: 25, size: 'max' }),
        async (steps) => {
          const task = await engine.task(repository)
          for (const step of steps) act(world, task.path, step)
          const before = stateOf(world, task.path)
          await roundTrip(engine, task, () => collectGarbage(world, repository))
          expect(stateOf(world, task.path)).toEqual(before)
          await engine.call('tasks.delete', { id: task.id, force: true, deleteBranch: true })
        },
      ),
      { numRuns: process.env.MUSTER_TEST_FULL ? 60 : 25 },
    )
  },
  400_000,
)

test('line endings survive a restore when git has not noticed that their rule is gone', async ({
  engine,
  world,
}) => {
  const task = await engine.task(world.repository('api', FILES))
  const longAgo = new Date('2020-01-01')
  fs.utimesSync(`${task.path}/text.crlf`, longAgo, longAgo)
  world.git(task.path, 'update-index', '--refresh')
  world.write(`${task.path}/.gitattributes`, '')
  expect(world.git(task.path, 'status', '--short')).toBe(' M .gitattributes')
  const before = stateOf(world, task.path)

  await roundTrip(engine, task)
  expect([world.read(`${task.path}/text.crlf`), stateOf(world, task.path)]).toEqual(['c\r\n', before])
})

test('a rebase stopped at a conflict can be finished after a restore', async ({ engine, world }) => {
  const repository = world.repository('api', FILES)
  const task = await engine.task(repository)
  world.commit(task.path, { 'a.txt': 'mine\n' })
  world.commit(task.path, { later: 'later' })
  world.commit(repository, { 'a.txt': 'theirs\n' })
  expect(() => world.git(task.path, 'rebase', 'main')).toThrow('could not apply')
  // Other systems take only Unicode names.
  if (process.platform === 'linux')
    fs.writeFileSync(Buffer.concat([Buffer.from(`${task.path}/latin-`), Buffer.of(0xe9)]), 'not UTF-8')
  const before = stateOf(world, task.path)

  await roundTrip(engine, task, () => collectGarbage(world, repository))
  expect(stateOf(world, task.path)).toEqual(before)
  world.git(task.path, 'add', 'a.txt')
  world.git(task.path, '-c', 'core.editor=:', 'rebase', '--continue')
  expect([world.git(task.path, 'branch', '--show-current'), world.read(`${task.path}/later`)]).toEqual([
    task.branch,
    'later',
  ])
})

test('a restart changes nothing; deleting refuses; archiving stops processes, keeps the branch and names what it drops', async ({
  world,
}) => {
  const repository = world.repository('api', FILES)
  world.settings({ archiveIgnoredMb: 1 })
  const first = await TestEngine.start(world)
  const task = await first.task(repository)
  const commit = world.commit(task.path, { 'unpushed.txt': 'x' })
  for (const [name, text] of Object.entries({
    'a.txt': 'staged',
    untracked: 'u',
    'small.log': 'kept',
    'build/huge': 'x'.repeat(2_000_000),
  }))
    world.write(`${task.path}/${name}`, text)
  world.git(task.path, 'add', 'a.txt')
  world.write(`${task.path}/a.txt`, 'unstaged')
  const before = stateOf(world, task.path)
  await first.stop()

  const engine = await TestEngine.start(world)
  const { id } = task
  await engine.session({ provider: 'custom', command: IDLER.command, taskId: id })
  await until(() => world.pidOf(IDLER.pattern))
  await expect(engine.call('tasks.delete', { id })).rejects.toThrow(
    /would lose 2 uncommitted files: a.txt, untracked; 2 ignored items/,
  )
  expect([stateOf(world, task.path), world.pidOf(IDLER.pattern)]).toEqual([before, expect.any(Number)])

  const dropped = [{ path: 'build', bytes: 2_000_000 }]
  const stakes = await engine.call('tasks.inspect', { id })
  expect(stakes).toMatchObject({ dropped, ownCommits: 1 })
  expect((await engine.call('tasks.diskUse', { id })).bytes).toBeGreaterThan(2_000_000)
  expect(
    (await engine.call('tasks.archive', { id, confirm: stakes.confirmations.archive })).task,
  ).toMatchObject({ archived: true, dropped })
  expect((await engine.call('tasks.diskUse', { id })).bytes).toBeLessThan(100_000)
  expect([world.pidOf(IDLER.pattern), world.git(repository, 'rev-parse', task.branch ?? '')]).toEqual([
    undefined,
    commit,
  ])
  await expect(engine.session({ provider: 'custom', command: ['true'], taskId: id })).rejects.toThrow(
    'Restore it first',
  )
  await expect(engine.call('tasks.delete', { id })).rejects.toThrow(/2 uncommitted files.*small\.log/)

  expect((await engine.call('tasks.restore', { id })).task.warnings).toEqual([
    expect.stringContaining('build'),
  ])
  const { build: _, 'build/huge': __, ...files } = before.files
  expect(stateOf(world, task.path)).toEqual({ ...before, files })
  await engine.call('tasks.delete', { id, force: true })
  expect(footprint(world, repository)).toEqual({ ...NO_FOOTPRINT, refs: ['refs/heads/muster/fix-login'] })
})

test(
  'a clean submodule does not block removal, and work inside one is protected and restored',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    await engine.call('tasks.delete', { id: (await engine.task(repository)).id })
    expect(footprint(world, repository)).toEqual(NO_FOOTPRINT)

    const task = await engine.task(repository)
    const [library, inner] = [`${task.path}/vendor/lib`, `${task.path}/vendor/lib/inner`]
    world.commit(library, { 'lib.txt': 'committed here only' })
    world.write(`${inner}/inner.txt`, 'edited')
    world.write(`${inner}/staged.txt`, 'staged')
    world.git(inner, 'add', 'staged.txt')
    const states = () => [task.path, library, inner].map((checkout) => stateOf(world, checkout))
    const before = states()
    await expect(engine.call('tasks.delete', { id: task.id })).rejects.toThrow(
      /inner\/inner\.txt.*1 unpushed commit in the submodule vendor\/lib/,
    )
    await roundTrip(engine, task)
    expect(states()).toEqual(before)
  },
)

test(
  'a restore copes with a branch that was deleted, advanced, rewritten or taken, and a folder that is in use',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const repository = world.repository('api', FILES)
    const git = (...args: string[]) => world.git(repository, ...args)
    const restoredAfter = async (title: string, meanwhile: (branch: string, folder: string) => unknown) => {
      const task = await engine.task(repository, { title })
      world.commit(task.path, { own: title })
      world.write(`${task.path}/a.txt`, 'edited')
      const restored = await roundTrip(engine, task, () => void meanwhile(task.branch ?? '', task.path))
      expect([world.read(`${restored.path}/own`), world.git(restored.path, 'status', '--short')]).toEqual([
        title,
        ' M a.txt',
      ])
      return [restored.branch, restored.warnings.length, basename(restored.path)]
    }
    const advance = (branch: string) => (
      git('switch', '-q', branch),
      world.commit(repository, { more: '' }),
      git('switch', '-q', 'main')
    )

    expect(
      await restoredAfter(
        'deleted',
        (branch) => (git('branch', '-D', branch), collectGarbage(world, repository)),
      ),
    ).toEqual(['muster/deleted', 0, 'deleted'])
    expect(await restoredAfter('advanced', advance)).toEqual(['muster/advanced', 0, 'advanced'])
    expect(await restoredAfter('rewritten', (branch) => git('branch', '-f', branch, 'main'))).toEqual([
      'muster/rewritten-restored',
      1,
      'rewritten',
    ])
    expect(await restoredAfter('occupied', (_, folder) => world.write(`${folder}/theirs`, 'x'))).toEqual([
      'muster/occupied',
      0,
      'occupied-2',
    ])
    expect(await restoredAfter('taken', (branch) => git('switch', '-q', branch))).toEqual([
      'muster/taken-restored',
      1,
      'taken',
    ])
  },
)

test(
  'what is not Muster’s to remove stays: a link’s target, a locked worktree, a project’s files',
  { tags: ['no-wine'] },
  async ({ engine, world }) => {
    const repository = world.repository()
    const [linked, locked, inPlace] = [
      await engine.task(repository),
      await engine.task(repository),
      await engine.task(repository, { inPlace: true }),
    ]
    world.write('scratch/file', 'mine')
    fs.symlinkSync(world.path('scratch'), `${linked.path}/link`, 'junction')
    await roundTrip(engine, linked)
    expect(fs.realpathSync(`${linked.path}/link`)).toBe(world.path('scratch'))
    await engine.call('tasks.delete', { id: linked.id, force: true })
    expect(world.read('scratch/file')).toBe('mine')

    world.git(repository, 'worktree', 'lock', '--reason', 'on loan', locked.path)
    await expect(engine.call('tasks.archive', { id: locked.id })).rejects.toThrow('is locked (on loan)')
    const before = filesIn(world.home)
    await engine.call('tasks.archive', { id: inPlace.id })
    await engine.call('tasks.delete', { id: inPlace.id })
    await engine.call('projects.remove', { id: locked.projectId })
    expect([(await engine.call('tasks.list', {})).tasks, filesIn(world.home)]).toEqual([[], before])

    await engine.call('projects.add', { path: repository })
    expect((await engine.call('tasks.list', {})).tasks.map(({ id }) => id)).toEqual([locked.id])
  },
)

test(
  'work that git status does not show still stands in the way of a delete',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const repository = repositoryWithSubmodules(world)
    const [stashed, embedded, moved] = [
      await engine.task(repository),
      await engine.task(repository),
      await engine.task(repository),
    ]
    world.write(`${stashed.path}/vendor/lib/lib.txt`, 'edited')
    world.git(`${stashed.path}/vendor/lib`, 'stash')
    await expect(engine.call('tasks.delete', { id: stashed.id })).rejects.toThrow(
      'in the submodule vendor/lib',
    )

    world.git(embedded.path, 'init', '--quiet', 'own')
    world.commit(`${embedded.path}/own`, { file: 'only here' })
    world.commit(embedded.path, {})
    await expect(engine.call('tasks.delete', { id: embedded.id })).rejects.toThrow('own/.git')
    const before = stateOf(world, `${embedded.path}/own`)
    await roundTrip(engine, embedded)
    expect(stateOf(world, `${embedded.path}/own`)).toEqual(before)

    fs.renameSync(moved.path, world.path('moved'))
    await expect(engine.call('tasks.delete', { id: moved.id })).rejects.toThrow('locate it first')
    await engine.call('tasks.delete', { id: moved.id, force: true })
    expect(world.read('moved/a.txt')).toBe('a\n')
  },
)

test(
  'a task that was archived on a nearly full disk is restored whole, or not at all',
  { tags: ['linux'] },
  async ({ engine, world, skip }) => {
    const disk = world.path('home/api')
    fs.mkdirSync(disk)
    if (!mountSmallDisk(disk)) skip('Only root can mount a small disk.')
    const ballast = `${disk}/.git/ballast`
    function leaveRoom(bytes: number) {
      fs.rmSync(ballast, { force: true })
      const { bavail, bsize } = fs.statfsSync(disk)
      world.write(ballast, Buffer.alloc(bavail * bsize - bytes))
    }
    try {
      await engine.call('settings.update', { values: { worktreeRoot: `${disk}/worktrees` } })
      const files = { a: 'a'.repeat(2_000_000), z: 'z'.repeat(8_000_000) }
      const { id, git } = await (await projectIn(engine, world, files)).task()
      // The archive finds that git can bring back the first, and has to keep the second.
      leaveRoom(4_000_000)
      await engine.call('tasks.archive', { id })
      leaveRoom(1_000_000)
      await expect(engine.call('tasks.restore', { id })).rejects.toThrow(/space|unable to write/)

      fs.rmSync(ballast)
      await engine.call('tasks.restore', { id })
      expect(git('status', '--short')).toBe('')
    } finally {
      unmount(disk)
    }
  },
)
