import { mkdirSync } from 'node:fs'
import { expect } from 'vitest'
import { MUSTER, muster, startMuster } from '../support/cli'
import { test } from '../support/fixtures'
import { promptStub, status } from '../support/stubs'
import { until } from '../support/until'

test(
  'a task is started, listed, prompted, awaited, read and stopped',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const { command, submitted } = promptStub(world)
    world.settings({ agents: [{ id: 'stub', command: command[0], start: command.slice(1) }] })
    const cwd = `${world.repository()}/src`
    mkdirSync(cwd)
    const run = (...args: string[]) => muster(world, args, { cwd })

    const { task, session } = JSON.parse(
      (await run('new', '--agent', 'stub', '--title', 'Fix \x1b[2Jlogin', '--json')).stdout,
    )
    expect(task.path).toBe(world.path('home/muster/api/fix-2jlogin'))
    expect(await run('wait', task.branch)).toMatchObject({ code: 0, stdout: 'idle\n' })
    expect((await run('ls')).stdout).toMatch(
      new RegExp(
        `^ID .*\\n${session.id.slice(0, 8)} +idle +\\d+s +stub +idle +api +Fix \\[2Jlogin +\\w.*\\n$`,
      ),
    )

    const input = Buffer.from('\ufeffone\r\ntwo', 'utf16le')
    expect(await muster(world, ['send', session.id.slice(0, 8), '-'], { input })).toMatchObject({
      code: 0,
      stdout: 'confirmed\n',
    })
    expect(await run('wait', session.id, '--timeout', '0.2')).toMatchObject({ code: 124, stdout: 'busy\n' })

    const queued = startMuster(world, ['send', task.id, 'then', 'this', '--wait'])
    await until(() => engine.history(session.id).at(-1)?.queue)
    await engine.type(session.id, '\x06')
    await expect.poll(() => submitted().map(({ text }) => text)).toEqual(['one\ntwo', 'then this'])
    await engine.reaches(session.id, { state: 'busy' })
    expect(queued.output.stdout).toBe('')
    await engine.type(session.id, '\x06')
    expect(await queued.done).toMatchObject({ code: 0, stdout: 'idle (done)\n' })

    expect((await run('read', session.id)).stdout).toBe('ready\n')
    const inside = await muster(world, ['new', '-a', 'shell', '--json'], { cwd: task.path })
    expect(JSON.parse(inside.stdout).task.projectId).toBe(task.projectId)
    expect(await run('stop', task.title)).toMatchObject({ code: 0, stdout: 'clean\n' })
    expect(await run('wait', session.id)).toMatchObject({ code: 5 })
    expect(await run('wait', session.id, '--state', 'Exited')).toMatchObject({ code: 0 })
  },
)

test('mistakes get a reason and an exit code, and leave nothing behind', async ({ engine, world }) => {
  const cwd = world.repository()
  for (const [args, code, reason] of [
    [['lss'], 2, /unknown command.*\n.*ls/],
    [['send', 'abc'], 2, /missing required argument/],
    [['wait', 'abcd', '--state', 'asleep'], 2, /Choose from starting, idle/],
    [['wait', 'abcd', '--timeout', 'soon'], 2, /number of seconds/],
    [['read', 'abcd'], 3, /no session or task "abcd"/],
    [['rm', 'abcd'], 3, /no session or task "abcd"/],
    [['resume'], 2, /Name a session, or give --all/],
    [['answer', 'abcd', 'allow'], 3, /no open request "abcd"/],
    [['new', '-a', 'nobody', 'x'], 3, /no agent "nobody"/],
    [['new', '-a', 'codex', 'x'], 3, /npm install -g @openai\/codex/],
    [['new', '-a', 'shell', '-p', 'nowhere'], 3, /no project or folder "nowhere"/],
  ] as const)
    expect(await muster(world, [...args], { cwd })).toMatchObject({
      code,
      stderr: expect.stringMatching(reason),
    })
  expect(JSON.parse((await muster(world, ['read', 'abcd', '--json'])).stdout).error.exitCode).toBe(3)
  expect(await muster(world, ['--help'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Exit codes'),
  })
  expect((await engine.call('projects.list', {})).projects).toEqual([])
})

test('a waiter is released when an agent dies in a shell', { tags: ['posix'] }, async ({ engine, world }) => {
  world.script('stub', `${status('state=working')} read -r`)
  const id = await engine.shell()
  await engine.type(id, 'stub\r')
  await engine.reaches(id, { state: 'busy', evidence: 'osc7501' })
  const waiter = muster(world, ['wait', id])
  process.kill(await until(() => world.pidOf(/bin\/stub$/)), 'SIGKILL')
  expect(await waiter).toMatchObject({
    code: 6,
    stderr: expect.stringContaining('exited in the middle of a turn'),
  })
})

test(
  'attach shows the screen, passes keys and size, answers no query twice, and detaches',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const inner = await engine.shell()
    await engine.type(inner, 'echo before$((1+1))\r')
    const outer = await engine.shell({ cols: 91, rows: 27 })
    await engine.type(outer, `${MUSTER.join(' ')} attach ${inner}; echo status $?\r`)
    await engine.sees(outer, 'before2')
    await engine.type(
      outer,
      `stty -echo; stty size; printf '\\033[c'; read -rsdc; echo asked$((1+1)); read -r rest; echo "rest=(\${#rest})"\r`,
    )
    await engine.sees(outer, /27 91\nasked2/)
    await engine.type(outer, '\r')
    await engine.sees(inner, 'rest=(0)')
    await engine.type(outer, '\x1d')
    await engine.sees(outer, /Detached.*\nstatus 0/)
    expect((await engine.call('sessions.get', { id: inner })).session.state).toBe('idle')
    expect(await muster(world, ['attach', inner])).toMatchObject({ code: 2 })
  },
)

test('a call straight after an edit of the settings sees the edit', async ({ engine, world }) => {
  for (const id of ['one', 'two', 'six']) {
    world.settings({ agents: [{ id, command: 'true' }] })
    const { providers } = await engine.call('providers.list', { quick: true })
    expect(providers.map((provider) => provider.id)).toContain(id)
  }
})
