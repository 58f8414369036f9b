// What only one layout can get wrong. repositories.test.ts has what all have in common.
import { chownSync, existsSync, readdirSync, renameSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { muster, serveSocket } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'
import { FILTERED, Site } from '../support/repositories/site'
import { cloneWithGitCrypt } from '../support/repositories/tools'

const NEWEST_GIT = process.env.MUSTER_TEST_NEWEST_GIT ?? ''
const NO_NEWEST_GIT = 'micromamba could not install git.'

test('a file outside a sparse checkout is reviewed, rewound, committed and landed as any other', async ({
  world,
  engine,
}) => {
  const site = new Site(world)
  world.git(site.clone(), 'sparse-checkout', 'set', 'app')
  const { id: taskId, path } = await engine.task(site.api)
  const changed = async () =>
    (await engine.call('review.changes', { taskId })).files.map((file) => `${file.status} ${file.path}`)
  const { checkpoint } = await engine.call('checkpoints.create', { taskId })
  for (const name of ['far/away.txt', 'far/new.txt']) world.write(join(path, name), 'written\n')
  expect(await changed()).toEqual(['modified far/away.txt', 'added far/new.txt'])
  const { undo } = await engine.call('checkpoints.restore', { id: checkpoint.id })
  expect(await changed()).toEqual([])
  await engine.call('checkpoints.restore', { id: undo })
  await engine.call('review.commit', { taskId, message: 'Far' })
  expect(await engine.call('tasks.land', { id: taskId })).toMatchObject({ landed: true })
  expect(world.git(site.api, 'show', 'main:far/away.txt', 'main:far/new.txt')).toBe('written\nwritten')
  expect([existsSync(join(site.api, 'far')), world.git(site.api, 'status', '--porcelain')]).toEqual([
    false,
    '',
  ])
})

test('a sparse partial clone works without its remote, and says so when it needs a file', async ({
  world,
  engine,
}) => {
  const site = new Site(world)
  world.git(site.clone(['--filter=blob:none', '--sparse']), 'sparse-checkout', 'set', 'app')
  renameSync(site.origin, world.path('away.git'))
  const { id: taskId, path } = await engine.task(site.api)
  const { checkpoint } = await engine.call('checkpoints.create', { taskId })
  world.write(join(path, 'app/a.txt'), 'offline\n')
  const { from, to } = await engine.call('review.changes', { taskId })
  await engine.call('review.markSeen', { taskId, to })
  await engine.call('review.discard', { taskId, from, to, path: 'app/a.txt' })
  world.write(join(path, 'app/a.txt'), 'offline\n')
  await engine.call('checkpoints.restore', { id: checkpoint.id })
  world.write(join(path, 'app/a.txt'), 'offline\n')
  expect(await engine.call('tasks.land', { id: taskId })).toMatchObject({ landed: true })
  await engine.call('tasks.archive', { id: taskId })
  await engine.call('tasks.restore', { id: taskId })
  await expect(engine.task(site.api, { base: 'main~2' })).rejects.toMatchObject({
    details: { cause: 'offline' },
  })
})

test('what a filter strips is listed before a delete, and comes back from an archive', async ({
  world,
  engine,
}) => {
  const { task, git } = await projectIn(engine, world, {
    '.gitattributes': '*.nb filter=strip\n',
    'a.nb': 'code\n',
  })
  git('config', 'filter.strip.clean', 'grep -v ^output')
  const work = await task({ 'a.nb': 'code\noutput 42\n' })
  work.git('add', '--all')
  expect(work.git('status', '--porcelain')).toBe('')
  await expect(engine.call('tasks.delete', { id: work.id })).rejects.toThrow(/would lose.*a\.nb/)
  await engine.call('tasks.archive', { id: work.id })
  await engine.call('tasks.restore', { id: work.id })
  expect(work.read('a.nb')).toBe('code\noutput 42\n')
})

test('an archive holds no git-crypt key, and a locked repository’s other files can be worked on', async ({
  world,
  engine,
}) => {
  const site = new Site(world)
  const project = cloneWithGitCrypt(site)
  await engine.call('tasks.archive', { id: (await engine.task(project)).id })
  site.run(project, 'git-crypt', 'lock')
  const inGit = readdirSync(join(project, '.git'), { recursive: true, encoding: 'utf8' })
  expect(inGit.filter((path) => path.endsWith('keys/default'))).toEqual([])

  const { id, path } = await engine.task(project)
  expect(world.read(join(path, FILTERED))).toMatch(/^\0GITCRYPT/)
  world.write(join(path, 'app/a.txt'), 'open\n')
  expect(await engine.call('tasks.land', { id })).toMatchObject({ landed: true })
})

test('a repository with relative worktree paths is found again after a move', async ({ world, skip }) => {
  skip(!NEWEST_GIT, NO_NEWEST_GIT)
  symlinkSync(NEWEST_GIT, join(world.bin, 'git'))
  const engine = await TestEngine.start(world)
  const project = new Site(world).clone(['--config=worktree.useRelativePaths=true'])
  const { projectId, path } = await engine.task(project)
  const moved = world.path('moved')
  renameSync(project, moved)
  await engine.call('projects.relocate', { id: projectId, path: moved })
  expect(world.git(path, 'rev-parse', '--git-common-dir')).toBe(join(moved, '.git'))
  expect(world.read(join(path, '.git'))).toMatch(/^gitdir: \.\./)
  await engine.stop()
})

test('with reftable, a switch of branch is noticed, and a cherry-pick under way outlasts an archive', async ({
  world,
  skip,
}) => {
  skip(!NEWEST_GIT, NO_NEWEST_GIT)
  symlinkSync(NEWEST_GIT, join(world.bin, 'git'))
  const engine = await TestEngine.start(world)
  const project = new Site(world).clone(['--ref-format=reftable'])
  const task = await engine.task(project)
  const git = (...args: string[]) => world.git(task.path, ...args)
  world.commit(task.path, { 'app/a.txt': 'ours\n' })
  await expect.poll(() => engine.latest(task)?.changes?.files).toBe(1)
  git('branch', 'other')
  git('symbolic-ref', 'HEAD', 'refs/heads/other')
  await expect.poll(() => engine.latest(task)?.branch).toBe('other')

  const picked = git('commit-tree', '-m', 'Loose', '-p', 'main', 'main~^{tree}')
  expect(() => git('cherry-pick', picked)).toThrow(/could not apply/)
  await engine.call('tasks.archive', { id: task.id })
  world.git(project, 'gc', '--quiet', '--prune=now')
  await engine.call('tasks.restore', { id: task.id })
  expect(git('log', '-1', '--format=%s', 'CHERRY_PICK_HEAD')).toBe('Loose')
  await engine.stop()
})

test('git settings in the user’s environment hold beside Muster’s own', async ({ world }) => {
  Object.assign(world.env, {
    GIT_CONFIG_COUNT: '1',
    GIT_CONFIG_KEY_0: 'user.name',
    GIT_CONFIG_VALUE_0: 'From Environment',
    GIT_ICASE_PATHSPECS: '1',
  })
  const engine = await TestEngine.start(world)
  const work = await (await projectIn(engine, world)).task({ b: 'b\n', c: 'c\n' })
  await work.discard('c')
  await engine.call('review.commit', { taskId: work.id, message: 'Work' })
  expect(work.git('log', '-1', '--format=%an')).toBe('From Environment')
  await engine.stop()
})

test('a missing name and another owner each have their next step', async ({ world, engine, skip }) => {
  skip(process.getuid?.() !== 0, 'Only root can give a folder to another user.')
  const work = await (await projectIn(engine, world)).task({ b: 'b\n' })
  const foreign = world.repository('foreign')
  chownSync(foreign, 12345, 12345)
  await expect(engine.call('projects.add', { path: foreign })).rejects.toThrow(
    `If you trust its owner, run: git config --global --add safe.directory`,
  )
  world.write('home/.gitconfig', '[user]\nuseConfigOnly = true\n')
  await expect(engine.call('review.commit', { taskId: work.id, message: 'Work' })).rejects.toMatchObject({
    details: { cause: 'identity' },
  })
  expect((await work.land()).reason).toContain('git config --global user.name')
})

test('the command prints all that a filter or a hook said', async ({ world }) => {
  const repository = world.repository('api', { '.gitattributes': 'a filter=odd\n', a: 'a\n' })
  const report = `cat '${world.write('report', lines(200))}' >&2; exit 1`
  const indented = lines(200).replace(/^l/gm, '  l')
  const start = () => muster(world, ['new', '--agent=shell', '--title=Work'], { cwd: repository })
  await serveSocket(world)
  for (const hook of ['post-checkout', 'pre-commit'])
    world.write(`${repository}/.git/hooks/${hook}`, `#!/bin/sh\n${report}\n`, 0o755)
  expect(await start()).toMatchObject({ code: 0, stderr: expect.stringContaining(indented) })
  world.write('home/muster/api/work/b', 'b\n')
  expect((await muster(world, ['land', 'Work'])).stderr).toContain(`hook refused the commit.\n${indented}`)

  world.git(repository, 'config', 'filter.odd.smudge', report)
  world.git(repository, 'config', 'filter.odd.required', 'true')
  expect((await start()).stderr).toContain(`in your git configuration.\n${indented}`)
})

test('a landing’s pre-push hook has the landed files and the task’s installs, and can refuse', async ({
  world,
  engine,
}) => {
  const site = new Site(world)
  const { id, path } = await engine.task(site.clone())
  world.write(`${site.api}/.git/hooks/pre-push`, '#!/bin/sh\nexec node_modules/lint\n', 0o755)
  const lint = world.write(join(path, 'node_modules/lint'), '#!/bin/sh\n! grep -rn BAD app\n', 0o755)
  world.write(join(path, 'app/a.txt'), 'good\n')
  site.publish({ 'app/theirs.txt': 'BAD\n' })
  const land = () => engine.call('tasks.land', { id, push: true })
  expect(await land()).toMatchObject({
    landed: false,
    output: expect.stringContaining('app/theirs.txt:1:BAD'),
  })
  site.publish({ 'app/theirs.txt': 'good\n' })
  expect(await land()).toMatchObject({ landed: true })
  expect(existsSync(lint)).toBe(true)
})
