import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { MUSTER, muster, startMuster } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'
import { ROOT } from '../support/world'
import type { World } from '../support/world'

const runnerIn =
  (world: World, cwd = world.root) =>
  (...args: string[]) =>
    muster(world, args, { cwd })
const saying = (text: string | RegExp) => expect.stringMatching(text)

test('a wait on a failed or cut-off turn exits 6, and resume carries on', async ({ world, model }) => {
  installStub(world, model)
  const run = runnerIn(world, world.repository())
  const engine = await TestEngine.start(world)
  const failed = await run('new', '-a', 'stub', '--chat', '-t', 'Otter', '--wait', '[[error 401]]')
  expect(failed).toMatchObject({ code: 6, stderr: saying(/The turn failed\. \w/) })
  const id = failed.stdout.trim()
  expect((await run('ls')).stdout).toMatch(new RegExp(`\\n${id.slice(0, 8)} +needs-you .* Otter +\\w`))

  // The failure before it is not this prompt's, and a stopped turn leaves the next prompt unsent.
  await run('send', 'Otter', '[[hold]]')
  const queued = startMuster(world, ['send', 'Otter', '--wait', 'Later [[hold]]'])
  await until(() => model.holding === 1 && engine.history(id).at(-1)?.queue)
  await engine.call('sessions.interrupt', { id })
  expect(await queued.done).toMatchObject({ code: 5, stderr: saying('queue is paused') })
  expect((await run('resume', 'Otter')).stdout).toBe('continued\n')
  await expect.poll(() => model.turns.at(-1)?.prompt).toContain('Later')

  await engine.kill()
  const next = await TestEngine.start(world)
  const cutOff = await run('wait', 'Otter', '--json')
  expect([cutOff.code, JSON.parse(cutOff.stdout).result]).toEqual([6, 'cut-off'])
  const turns = model.turns.length
  expect((await run('resume', '--all')).stdout).toMatch(/^continued .* Otter\n$/)
  expect(await run('wait', 'Otter')).toMatchObject({ code: 0, stdout: 'idle (done)\n' })
  expect(model.turns).toHaveLength(turns + 1)

  await next.call('sessions.stop', { id })
  expect((await run('resume', id)).stdout).toBe('resumed\n')
  await next.reaches(id, { state: 'idle' })
  expect(model.turns).toHaveLength(turns + 1)
  await next.stop()
})

test(
  'a task’s name never means its set-up, which is listed only while it matters',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    world.settings({ agents: [{ id: 'stub', command: 'cat' }] })
    const setup = 'echo Installing; test -e ~/online'
    const run = runnerIn(world, world.repository('api', { 'muster.json': JSON.stringify({ setup }) }))
    const held = await run('new', '-a', 'stub', '-t', 'Otter', '--trust', '--wait')
    expect(held).toMatchObject({ code: 0, stderr: saying('It needs you. The set-up failed') })
    expect((await run('ls')).stdout).toMatch(/needs-you .*\n.* Set-up /)
    expect((await run('requests')).stdout).toBe('No request is open.\n')

    world.write('home/online', '')
    expect((await run('resume', held.stdout.trim())).stdout).toBe('continued\n')
    const { session } = JSON.parse((await run('wait', 'Otter', '--state', 'unknown', '--json')).stdout)
    expect(session.provider).toBe('stub')
    expect(JSON.parse((await run('ls', '--json')).stdout)).toMatchObject({
      projects: [{ name: 'api' }],
      tasks: [{ title: 'Otter', sessionId: session.id }],
      sessions: [{ id: session.id }],
    })
    expect((await run('ls', '--all')).stdout).toContain('Set-up')
    await engine.call('sessions.stop', { id: session.id })
  },
)

test('new says why a task did not start, and keeps it', { tags: ['no-wine'] }, async ({ engine, world }) => {
  const repository = world.repository('api', { '.gitattributes': '*.txt filter=broken\n', 'a.txt': 'a' })
  world.git(repository, 'config', 'filter.broken.smudge', 'false')
  world.git(repository, 'config', 'filter.broken.required', 'true')
  const { code, stdout, stderr } = await runnerIn(world, repository)('new', '-a', 'shell', '--json')
  expect([code, stderr]).toEqual([1, saying('did not start. Its files could not be checked out')])
  expect(engine.latest(JSON.parse(stdout).task)).toMatchObject({ need: 'failed-start' })
})

test('a request is read in full and answered by its id', async ({ engine, world }) => {
  const id = await engine.session({
    provider: 'custom',
    mode: 'chat',
    command: ['node', join(ROOT, 'e2e/support/scripted-acp.cjs')],
    prompt: 'run make clean',
  })
  const run = runnerIn(world)
  const request = (await engine.request(id)).id.slice(0, 8)
  expect((await run('requests')).stdout).toMatch(
    new RegExp(
      `^${request}  approval .*\\| \\$ make clean\\n  Options:\\n +yes +Allow\\n +no +Deny\\n$`,
      's',
    ),
  )
  expect(await run('answer', request, 'maybe')).toMatchObject({ code: 2, stderr: saying('yes .Allow., no') })
  expect(await run('answer', request, 'deny')).toMatchObject({ code: 0, stdout: 'Deny\n' })
  await engine.sees(id, 'I was told no.')
  expect((await engine.call('requests.log', {})).answers).toMatchObject([{ client: 'Command line' }])
})

test(
  'changes are shown, landed through the check, archived and restored',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const config = JSON.stringify({ check: '! grep -r Broken --include=*.txt .' })
    const repository = world.repository('api', { 'muster.json': config, 'old.txt': 'one\n' })
    await engine.call('projects.add', { path: repository, trust: true })
    const task = await engine.task(repository)
    const run = runnerIn(world)
    world.write(join(task.path, 'old.txt'), 'two\n')
    world.write(join(task.path, 'new.txt'), 'Broken\x1b[2J\n')
    expect((await run('diff', task.title)).stdout).toBe(
      '--- /dev/null\n+++ b/new.txt\n@@ -0,0 +1 @@\n+Broken\x1b[2J\n--- a/old.txt\n+++ b/old.txt\n@@ -1 +1 @@\n-one\n+two\n',
    )
    const terminal = await engine.run(`${MUSTER.join(' ')} diff ${task.id}; read -r`)
    expect(await engine.sees(terminal, '+two')).toContain('+Broken\\u001b[2J')

    expect(await run('land', task.title)).toMatchObject({ code: 7, stderr: saying(/did not land.*Broken/s) })
    world.write(join(task.path, 'new.txt'), 'Mended\n')
    expect((await run('diff', task.title, '--stat')).stdout).toMatch(
      /^added +\+1 -0 +new.txt\n.*\n2 files, \+2 -1\n$/,
    )
    expect(await run('land', task.title, '-m', 'Mend it')).toMatchObject({
      code: 0,
      stdout: saying('^landed on main as '),
    })
    expect(world.git(repository, 'log', '-1', '--format=%s')).toBe('Mend it')

    expect((await run('archive', task.title)).stdout).toBe('archived\n')
    expect(existsSync(task.path)).toBe(false)
    expect((await run('restore', task.title)).stdout).toBe(`${task.path}\n`)
  },
)

test('archive and rm lose only a list that was confirmed', { tags: ['posix'] }, async ({ engine, world }) => {
  world.settings({ archiveIgnoredMb: 0 })
  const task = await engine.task(world.repository('api', { '.gitignore': '*.bin\n' }))
  const { id } = task
  const run = runnerIn(world)
  const data = world.write(join(task.path, 'data.bin'), 'x'.repeat(5000))
  await run('archive', id)
  await engine.call('tasks.restore', { id })
  expect(existsSync(data)).toBe(true)

  const { losses, confirmation } = JSON.parse((await run('archive', id, '--dry-run', '--json')).stdout)
  expect(losses).toEqual([saying('^data.bin')])
  expect((await run('archive', id, '--confirm', confirmation)).code).toBe(0)
  await engine.call('tasks.restore', { id })
  expect(existsSync(data)).toBe(false)

  world.write(join(task.path, 'first.txt'), 'work')
  const refused = await run('rm', id)
  expect(refused).toMatchObject({ code: 8, stderr: saying('first.txt') })
  world.write(join(task.path, 'second.txt'), 'work')
  const [, stale = ''] = /--confirm (\S+)/.exec(refused.stderr) ?? []
  expect(await run('rm', id, '--confirm', stale)).toMatchObject({ code: 8, stderr: saying('second.txt') })

  const rm = `${MUSTER.join(' ')} rm ${id}; echo status $?;`
  const terminal = await engine.run(`${rm} ${rm} read -r`, { cols: 200 })
  await engine.sees(terminal, '[y/N]')
  await engine.type(terminal, '\r')
  await engine.sees(terminal, /status 8.*\[y\/N\]/s)
  world.write(join(task.path, 'third.txt'), 'work')
  await engine.type(terminal, 'y\r')
  await engine.sees(terminal, /has changed.*third.txt.*\[y\/N\]/s)
  await engine.type(terminal, 'y\r')
  await engine.sees(terminal, 'deleted\nstatus 0')
  expect(existsSync(task.path)).toBe(false)
})
