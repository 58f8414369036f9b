import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import which from 'which'
import { installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/portable'
import { until } from '../support/until'
import { startChat, taskReaches } from '../support/work'
import { NODE, isWindows, isWine } from '../support/world'
import type { World } from '../support/world'
import { shellScript } from '../../src/main/tasks/setup/shell-script'

const NO_POWERSHELL = isWindows && !which.sync('powershell', { nothrow: true })?.match(isWine ? /conda/ : /./)

test('a task is reviewed, rewound, landed, archived, restored and deleted', async ({ world }) => {
  const project = world.repository('api', { 'a.txt': 'one\n', 'gone.txt': 'gone\n', '.gitignore': '.env\n' })
  let engine = await TestEngine.start(world)
  const { id, worktree = '' } = await engine.task(project)
  const read = (folder: string) =>
    ['a.txt', 'gone.txt', 'src/é new.txt', '.env'].map((path) => world.read(join(folder, path)))
  world.write(join(worktree, 'a.txt'), 'two\n')
  world.write(join(worktree, 'src/é new.txt'), 'new\n')
  world.write(join(worktree, '.env'), 'SECRET=1\n')
  rmSync(join(worktree, 'gone.txt'))
  await expect.poll(() => engine.latest({ id })).toMatchObject({ stage: 'review', changes: { files: 3 } })
  const { files } = await engine.call('review.changes', { taskId: id })
  expect(files.map(({ path }) => path)).toEqual(['a.txt', 'gone.txt', 'src/é new.txt'])

  const wanted = read(worktree)
  const { checkpoint } = await engine.call('checkpoints.create', { taskId: id })
  for (const path of ['a.txt', 'gone.txt']) world.write(join(worktree, path), 'wrong\n')
  await engine.call('checkpoints.restore', { id: checkpoint.id })
  expect(read(worktree)).toEqual(wanted)

  await engine.kill()
  engine = await TestEngine.start(world)
  world.commit(project, { 'theirs.txt': 'theirs\n' })
  expect(await engine.call('tasks.land', { id })).toMatchObject({ landed: true })
  expect([read(project), world.git(project, 'status', '--porcelain')]).toEqual([
    ['two\n', '', 'new\n', ''],
    '',
  ])
  await taskReaches(engine, id, { stage: 'landed' })

  await engine.call('tasks.archive', { id })
  expect(existsSync(worktree)).toBe(false)
  expect((await engine.call('tasks.restore', { id })).task).toMatchObject({ worktree, warnings: [] })
  expect(read(worktree)).toEqual(wanted)
  await engine.call('tasks.delete', { id, force: true, deleteBranch: true })
  expect([
    existsSync(worktree),
    world.git(project, 'for-each-ref', 'refs/muster', 'refs/heads/muster'),
  ]).toEqual([false, ''])
  await engine.stop()
  expect(engine.stderr).toBe('')
})

// In a plain folder, since npm's own batch files fail in one with an `&`.
test('the documented muster.json works as it is written', async ({ another: world, model, skip }) => {
  skip(NO_POWERSHELL, 'PowerShell is installed with micromamba, which is missing.')
  installStub(world, model)
  world.env.CALLS = world.path('calls')
  // What matters of npm here is the three shims that it is started by.
  world.nodeScript(
    'npm',
    `const args = process.argv.slice(2)
    if (args[0] !== 'config') require('fs').appendFileSync(process.env.CALLS, [...args, process.env.PORT ?? []].flat().join(' ') + '\\n')
    if (args[0] === 'note') console.log('é 日本')
    process.exitCode = args[0] === 'fail' ? 4 : 0`,
  )
  const project = world.repository('api', { '.gitignore': '.env*\nmuster.json\n' })
  world.write(join(project, 'web/.env.local'), 'SECRET=1\n')
  const config = {
    copy: ['**/.env*', 'certs'],
    setup: ['npm ci', 'npm run db:migrate', 'PORT=$MUSTER_PORT npm start && npm "a b"'],
    run: 'npm run dev -- --port $MUSTER_PORT',
    check: 'npm test && npm fail && npm never',
    beforeTurn: 'npm note',
  }
  world.write(join(project, 'muster.json'), JSON.stringify(config))
  const engine = await TestEngine.start(world)
  const { project: added } = await engine.call('projects.add', { path: project, trust: true })
  const { id } = await startChat(engine, added.id, 'Hello')
  await until(
    () => model.turns.length > 0,
    () => JSON.stringify(engine.latest({ id })),
  )
  expect(model.turns[0]?.prompt).toContain('é 日本')
  const { worktree = '', ports } = await taskReaches(engine, id, { stage: 'idle' })
  expect(world.read(join(worktree, 'web/.env.local'))).toBe('SECRET=1\n')

  await engine.call('tasks.run', { id })
  await until(() => world.read('calls').includes('dev'))
  world.write(join(worktree, 'a.txt'), 'work\n')
  expect(JSON.stringify(await engine.call('tasks.land', { id }))).toMatch(/"landed":false/)
  const port = ports?.first
  const calls = world.read('calls').split('\n')
  expect(calls.slice(0, 6)).toEqual([
    'ci',
    'run db:migrate',
    `start ${port}`,
    'a b',
    'note',
    `run dev -- --port ${port}`,
  ])
  expect(calls.slice(-3)).toEqual(['test', 'fail', ''])
  await engine.stop()
})

function runCommands(world: World, commands: string[]) {
  const [file = '', ...args] = shellScript(commands, process.platform, { isQuiet: true })
  const env = { ...world.env, MUSTER_PORT: '4100' }
  return spawnSync(file, args, { cwd: world.root, env, encoding: 'utf8', windowsHide: true })
}

test('a MUSTER_ variable in muster.json may have a colon after it', ({ another: world, skip }) => {
  skip(NO_POWERSHELL, 'PowerShell is installed with micromamba, which is missing.')
  world.write('show.cjs', `console.log(process.argv.slice(2).join(' '), process.env.MAP)`)
  const { stdout, stderr } = runCommands(world, [
    `MAP=$MUSTER_PORT:1 node show.cjs -p $MUSTER_PORT:80 "it's $MUSTER_PORT:81" '$MUSTER_PORT:82' 127.0.0.1:$MUSTER_PORT:83`,
  ])
  expect(stdout.trim(), stderr).toBe(`-p 4100:80 it's 4100:81 $MUSTER_PORT:82 127.0.0.1:4100:83 4100:1`)
})

test('a command has not failed for writing to a redirected standard error', ({ another: world, skip }) => {
  skip(!isWindows || NO_POWERSHELL, 'It takes PowerShell.')
  // What Windows PowerShell makes of such output. PowerShell 7, which stands in for it under Wine, does not.
  const warns = 'Write-Error warning -ErrorId NativeCommandError'
  const statuses = [
    ['node -e "console.error(1)" 2>&1', warns],
    [warns, 'node -e "process.exit(4)" 2>&1'],
    [warns, 'no-such-program'],
  ].map((commands) => runCommands(world, commands).status)
  expect(statuses).toEqual([0, 4, 1])
})

test('a folder that another program has open holds up nothing, and goes once it is free', async ({
  world,
  skip,
}) => {
  skip(!isWindows, 'Only Windows keeps what is open from being deleted.')
  const engine = await TestEngine.start(world)
  const { id, worktree = '' } = await engine.task(world.repository('api', { 'a/b/c/d/e.txt': 'deep\n' }))
  world.write(join(worktree, 'work.txt'), 'work\n')
  const holder = spawn(NODE, ['-e', 'console.log(); process.stdin.resume()', world.root], {
    cwd: join(worktree, 'a/b/c/d'),
  })
  await once(holder.stdout, 'data')

  await engine.call('tasks.archive', { id })
  expect((await engine.call('notices.list', {})).notices[0]?.text).toContain(
    'Another program has a file open',
  )
  const { task } = await engine.call('tasks.restore', { id })
  expect([existsSync(worktree), task.branch, world.read(join(task.worktree ?? '', 'work.txt'))]).toEqual([
    true,
    'muster/fix-login',
    'work\n',
  ])
  holder.stdin.end()
  await until(() => !existsSync(worktree), undefined, 90_000)
  expect(world.git(task.worktree ?? '', 'status', '--porcelain')).toBe('?? work.txt')
  await engine.stop()
})

test('on Windows, every git of a task is allowed long paths', async ({ world, skip }) => {
  skip(!isWindows, 'Other systems have no such limit.')
  const engine = await TestEngine.start(world)
  const { id: taskId } = await engine.task(world.repository())
  const script = `fs.writeFileSync(process.argv[1], child_process.execSync('git config core.longpaths'))`
  await engine.session({ provider: 'custom', taskId, command: ['node', '-e', script, world.path('answer')] })
  expect(await until(() => world.read('answer'))).toBe('true\n')
  await engine.stop()
})

test('a task holds a file whose path is over 260 characters', async ({ world, skip }) => {
  skip(isWine, 'Long paths are an addition of Git for Windows, and this git is built from git’s own source.')
  const path = `${'long-folder-name/'.repeat(20)}a.txt`
  const project = world.repository()
  const engine = await TestEngine.start(world)
  const { id, worktree = '' } = await engine.task(project)
  world.write(join(worktree, path), 'deep\n')
  expect(await engine.call('tasks.land', { id })).toMatchObject({ landed: true })
  expect(world.read(join(project, path))).toBe('deep\n')
  await engine.stop()
})
