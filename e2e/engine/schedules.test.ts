import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import which from 'which'
import type { ScheduledTask } from '@shared/schedule-contract'
import { installClaude, installStub } from '../support/agents'
import { backlogIn } from '../support/backlog'
import { muster, serveSocket, startMuster } from '../support/cli'
import { IDLER } from '../support/command-lines'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import {
  EACH_SECOND,
  farOff,
  historyHas,
  rewriteSchedule,
  runIsOver,
  runsOf,
  scheduleChat,
  scheduleNow,
  soon,
} from '../support/schedules'
import { until } from '../support/until'
import { taskReaches, timelineOf } from '../support/work'

const SLOW = { tags: ['slow', 'posix'], timeout: 120_000 }
const runNow = async (engine: TestEngine, { id }: { id: string }) =>
  (await engine.call('schedules.run', { id })).task

test('a run waits for a slot, is skipped while unfinished, and archives itself with its reply', async ({
  world,
  model,
}) => {
  const { engine, projectId, queue } = await backlogIn(world, model)
  const budget = { tokens: 50_000 }
  await queue('Busy', '[[hold]]', { finish: 'review' })
  const schedule = await scheduleChat(engine, EACH_SECOND, {
    projectId,
    prompt: '[[say All is well]]',
    budget,
  })
  await historyHas(engine, schedule, 'skipped', 2)
  const runs = await runsOf(engine, schedule)
  expect(runs).toMatchObject([{ stage: 'backlog', reason: 'It waits for a free slot.', budget }])
  await expect(runNow(engine, schedule)).rejects.toThrow('is unfinished. It waits for a free slot.')

  await engine.call('schedules.remove', { id: schedule.id })
  await until(() => model.holding === 1)
  model.release()
  const { id, archived, path } = await runIsOver(engine, { id: runs[0]?.id ?? '' })
  expect(archived).toBe(true)
  expect(existsSync(path)).toBe(false)
  const { lines } = await engine.call('report.get', {})
  expect(lines.find(({ taskId }) => taskId === id)).toMatchObject({
    outcome: 'unchanged',
    text: 'It changed nothing, and has archived itself.',
    reply: 'All is well',
    notes: [/^Queued by its schedule/, /was skipped/].map((text) => ({
      text: expect.stringMatching(text),
    })),
  })
  expect([await runsOf(engine, schedule), (await engine.call('schedules.list', {})).schedules]).toMatchObject(
    [[{ id }], []],
  )
  await engine.stop()
})

test('what could never run is refused by name, and nothing is stored', async ({ world, model }) => {
  const { engine, projectId } = await backlogIn(world, model, 1, { check: undefined })
  const refusals: [string, Partial<ScheduledTask>, string][] = [
    ['daily', {}, 'needs five fields'],
    ['0 0 31 2 *', {}, 'names no day that ever comes'],
    [EACH_SECOND, { projectId: 'gone' }, 'no project'],
    [EACH_SECOND, { prompt: ' ' }, 'needs a prompt'],
    [EACH_SECOND, { provider: undefined, profile: 'Gone' }, 'Gone'],
    [EACH_SECOND, { base: 'gone' }, 'no branch, tag or commit'],
    [EACH_SECOND, { branch: 'main' }, 'cannot have "branch"'],
    [EACH_SECOND, { finish: 'land' }, 'only past a check'],
    [EACH_SECOND, { args: ['x'.repeat(100_000), 'y'.repeat(100_000)] }, '128 KB at most'],
  ]
  for (const [cron, task, why] of refusals)
    await expect(scheduleChat(engine, cron, { projectId, prompt: 'Look', ...task })).rejects.toThrow(why)
  const task = { projectId, prompt: 'Look' }
  await expect(scheduleChat(engine, EACH_SECOND, task, { timeZone: 'Moon' })).rejects.toThrow(
    'not a time zone',
  )
  await expect(engine.call('schedules.remove', { id: 'gone' })).rejects.toMatchObject({ kind: 'not_found' })
  expect(await engine.call('schedules.list', {})).toEqual({ schedules: [] })

  const { id, ...made } = await scheduleChat(engine, '0 9 * * *', task, { timeZone: 'Asia/Tokyo' })
  const hoursOf = (nextRuns: number[]) => nextRuns.map((at) => new Date(at).getUTCHours())
  expect([made.words, hoursOf(made.nextRuns)]).toEqual(['Every day at 09:00', [0, 0, 0, 0, 0]])
  await expect(engine.call('schedules.update', { id, cron: '0 25 * * *' })).rejects.toThrow('cannot be read')
  const { schedule } = await engine.call('schedules.update', { id, timeZone: 'UTC' })
  expect(hoursOf(schedule.nextRuns)).toEqual([9, 9, 9, 9, 9])

  const sessionId = await engine.session({ provider: 'custom', command: IDLER.command })
  await engine.call('initialize', { role: 'agent', sessionId })
  await expect(scheduleChat(engine, EACH_SECOND, task)).rejects.toThrow('may not call schedules.create')
  await engine.stop()
})

test('runs missed while no engine ran are told, and made up once', async ({ world, model }) => {
  const { engine: first, projectId } = await backlogIn(world, model)
  const schedule = await scheduleChat(first, farOff(), { projectId, prompt: 'Look', when: 'held' })
  await first.kill()
  const nextAt = new Date(schedule.nextRuns[0] ?? 0)
  rewriteSchedule(world, schedule, { nextAt: nextAt.setFullYear(nextAt.getFullYear() - 3) })

  for (const _ of ['makes it up', 'does not again']) {
    const engine = await TestEngine.start(world)
    await historyHas(engine, schedule, 'queued')
    const runs = await runsOf(engine, schedule)
    expect(runs).toHaveLength(1)
    expect((await timelineOf(engine, runs[0]?.id ?? '')).at(-1)).toMatch(
      /3 runs from .* were missed: Muster was not running\. This run makes up for that, once\.$/,
    )
    expect((await engine.call('report.get', {})).schedules).toMatchObject([
      { events: [{ kind: 'missed', count: 3 }] },
    ])
    expect((await engine.call('backlog.status', {})).newsAt).toBeDefined()
    await engine.kill()
  }
})

test('a kill on either side of making the task leaves one task for the run', async ({ world, model }) => {
  const { engine: first, projectId } = await backlogIn(world, model)
  const schedule = await scheduleChat(first, farOff(), { projectId, prompt: 'Look', when: 'held' })
  await first.kill()
  for (const _ of ['before the task was made', 'after it']) {
    rewriteSchedule(world, schedule, {
      runCount: 1,
      pending: { dueAt: 1, text: 'Due.' },
      history: [],
      lastTaskId: null,
    })
    const engine = await TestEngine.start(world)
    const { taskId = '' } = await historyHas(engine, schedule, 'queued')
    expect(await runsOf(engine, schedule)).toMatchObject([{ id: taskId }])
    expect((await timelineOf(engine, taskId)).filter((text) => text.endsWith('Due.'))).toHaveLength(1)
    await engine.kill()
  }
})

test(
  'an engine that was frozen says that the run was missed, and makes it up',
  SLOW,
  async ({ world, model }) => {
    const { engine, projectId } = await backlogIn(world, model)
    const schedule = await scheduleChat(engine, soon(), { projectId, prompt: '[[say Awake]]' })
    process.kill(engine.pid, 'SIGSTOP')
    await until(() => Date.now() > (schedule.nextRuns[0] ?? 0) + 10_500, undefined, 90_000)
    process.kill(engine.pid, 'SIGCONT')
    const { taskId = '' } = await historyHas(engine, schedule, 'queued')
    expect((await scheduleNow(engine, schedule))?.history).toMatchObject([
      { kind: 'missed', text: expect.stringContaining('the machine was asleep') },
      { kind: 'queued', dueAt: schedule.nextRuns[0] },
    ])
    await taskReaches(engine, taskId, { archived: true })
    await engine.stop()
  },
)

test(
  'Stop Everything pauses schedules through a restart, and what fell due is not made up',
  SLOW,
  async ({ world, model }) => {
    const { engine: first, projectId } = await backlogIn(world, model)
    const task = { projectId, prompt: '[[hold]]' }
    const [running, own] = [
      await scheduleChat(first, EACH_SECOND, task),
      await scheduleChat(first, farOff(), task),
    ]
    await first.call('schedules.pause', { id: own.id })
    await until(() => model.holding === 1)
    await first.call('engine.stopEverything', {})
    const stopped = await scheduleNow(first, running)
    expect(stopped).toMatchObject({ pause: { by: 'stop' }, nextRuns: [] })
    await first.stop()
    await until(() => Date.now() > (stopped?.pause?.at ?? 0) + 2000)

    const engine = await TestEngine.start(world)
    expect(await scheduleNow(engine, running)).toEqual(stopped)
    expect((await engine.call('report.get', {})).schedules).toMatchObject([{ pause: { by: 'stop' } }])
    expect((await engine.call('schedules.resume', {})).schedules).toMatchObject([{ id: running.id }])
    // The run that was cut off needs the user, and so is unfinished.
    const before = stopped?.history.find(({ kind }) => kind === 'skipped')?.count ?? 0
    await historyHas(engine, running, 'skipped', before + 1)
    expect((await scheduleNow(engine, running))?.history.map(({ kind }) => kind)).not.toContain('missed')
    expect(await runsOf(engine, running)).toMatchObject([{ need: 'cut-off', archived: false }])
    expect((await scheduleNow(engine, own))?.pause?.by).toBe('user')
    await engine.stop()
  },
)

test(
  'a removed profile fails each run by name, and a removed project takes its schedules along',
  SLOW,
  async ({ world, model }) => {
    const { engine, projectId, repository } = await backlogIn(world, model)
    const setProfiles = (profiles: object[]) => engine.call('settings.update', { values: { profiles } })
    await setProfiles([{ name: 'Night', provider: 'stub' }])
    const task = { projectId, prompt: 'Look', provider: undefined, profile: 'Night', when: 'held' as const }
    const schedule = await scheduleChat(engine, farOff(), task)
    await setProfiles([])
    await engine.call('schedules.update', { id: schedule.id, cron: EACH_SECOND })
    expect((await historyHas(engine, schedule, 'failed', 2)).text).toMatch(/were not queued\. .*Night/)
    await setProfiles([{ name: 'Night', provider: 'stub' }])
    await historyHas(engine, schedule, 'queued')

    await engine.call('projects.remove', { id: projectId })
    expect(await engine.call('schedules.list', {})).toEqual({ schedules: [] })
    await engine.call('projects.add', { path: repository })
    expect(await scheduleNow(engine, schedule)).toMatchObject({ pause: { by: 'project' }, nextRuns: [] })
    await engine.stop()
  },
)

test(
  'only a run that ended well and changed nothing archives itself, and it drops no file',
  SLOW,
  async ({ world, model }) => {
    const { engine, projectId, git, repository } = await backlogIn(world, model, 8)
    world.write(`${repository}/.git/info/exclude`, 'cache\n')
    await engine.call('settings.update', { values: { archiveIgnoredMb: 0 } })
    const run = async (task: Partial<ScheduledTask>) =>
      runNow(engine, await scheduleChat(engine, farOff(), { projectId, ...task }))
    const custom = (script: string) =>
      run({ provider: 'custom', mode: 'terminal', command: ['sh', '-c', script] })
    const tasks = {
      ignored: await run({ prompt: '[[shell echo kept > cache]]' }),
      command: await custom('echo Nothing to do'),
      changed: await run({ prompt: '[[shell touch new]]' }),
      landed: await run({ prompt: '[[shell touch landed]]', finish: 'land' }),
    }
    const failed = [await run({ prompt: '[[error 400]]' }), await custom('exit 3')]
    const [interrupted, pinned] = [await run({ prompt: '[[hold]]' }), await run({ prompt: '[[hold]]' })]
    await until(() => model.holding === 2)
    await engine.call('tasks.update', { id: pinned.id, pinned: true })
    await engine.call('sessions.interrupt', { id: engine.latest(interrupted)?.sessionId ?? '' })
    await runIsOver(engine, interrupted)
    model.release()
    for (const { id } of failed) {
      await taskReaches(engine, id, { stage: 'needs-you' })
      await engine.call('tasks.dismiss', { id })
    }

    const over = await Promise.all(
      [...Object.values(tasks), ...failed, interrupted, pinned].map((one) => runIsOver(engine, one)),
    )
    expect(over.map(({ archived }) => archived)).toEqual([
      true,
      true,
      false,
      false,
      false,
      false,
      false,
      false,
    ])
    expect([over[0]?.dropped, over[1]?.scheduled?.reply, git('ls-files', 'landed')]).toEqual([
      [],
      'Nothing to do',
      'landed',
    ])
    const { path } = (await engine.call('tasks.restore', { id: tasks.ignored.id })).task
    expect(world.read(`${path}/cache`)).toBe('kept\n')
    await engine.stop()

    const again = await TestEngine.start(world)
    await again.call('tasks.prompt', { id: tasks.ignored.id, text: '[[say Still here]]' })
    const restored = await taskReaches(again, tasks.ignored.id, { lastReply: 'Still here', stage: 'idle' })
    expect([restored.archived, restored.scheduled?.hasArchivedItself]).toEqual([false, undefined])
    await again.stop()
  },
)

test(
  'what a set-up made is no change, and an agent in a terminal leaves its reply too',
  SLOW,
  async ({ world, model }) => {
    installClaude(world, model, [world.path('home/api')])
    const { engine, projectId } = await backlogIn(world, model, 2, { setup: 'touch lockfile' })
    const reply = 'Nothing is out of date. '.repeat(20).trim()
    const agents = [{}, { provider: 'claude', mode: 'terminal' as const }]
    for (const agent of agents) {
      const schedule = await scheduleChat(engine, farOff(), {
        projectId,
        prompt: `[[say ${reply}]]`,
        ...agent,
      })
      await runIsOver(engine, await runNow(engine, schedule))
    }
    expect((await engine.call('report.get', {})).lines).toMatchObject(
      agents.map(() => ({ outcome: 'unchanged', reply })),
    )
    await engine.stop()
  },
)

test(
  'an engine that was started on demand stays for a schedule, and ends once that is paused',
  SLOW,
  async ({ world }) => {
    world.env.MUSTER_UNUSED_MS = '1500'
    const first = await TestEngine.start(world)
    const { project } = await first.call('projects.add', { path: world.repository() })
    const task = { projectId: project.id, command: ['touch', world.path('ran')] }
    const { schedule } = await first.call('schedules.create', { cron: farOff(), task })
    await first.stop()
    const nextAt = Math.ceil(Date.now() / 1000) * 1000 + 6000
    rewriteSchedule(world, schedule, { nextAt, cron: `${new Date(nextAt).getSeconds()} * * * * *` })

    const engine = startMuster(world, ['serve', '--background', 'on-demand'])
    await until(() => existsSync(world.path('ran')))
    await muster(world, ['schedules', 'pause', schedule.id])
    expect((await engine.done).code).toBe(0)
  },
)

test(
  'the command says that a sandboxed schedule could install nothing, and may wait in a terminal',
  { ...SLOW, tags: ['slow', 'linux'] },
  async ({ world, model }) => {
    const cwd = world.repository('api', { 'package.json': '{}', 'package-lock.json': '{}' })
    installClaude(world, model, [cwd])
    await serveSocket(world)
    const args = [
      'schedule',
      farOff(),
      '-a',
      'claude',
      '--permissions',
      'sandboxed',
      'Update the dependencies',
    ]
    const { stderr } = await muster(world, args, { cwd })
    expect(stderr).toContain('The sandbox reaches no host')
    expect(stderr).toContain('the agent may first wait for you to trust the repository')
    expect((await muster(world, [...args, '--chat'], { cwd })).stderr).not.toContain('trust the repository')
  },
)

test('the command makes, shows, changes, runs and removes a schedule', SLOW, async ({ world, model }) => {
  installStub(world, model)
  world.env.TZ = 'America/New_York'
  const cwd = world.repository('api')
  await serveSocket(world)
  const run = (...args: string[]) => muster(world, args, { cwd })
  const stored = async () => JSON.parse((await run('schedules', '--json')).stdout).schedules
  expect(await run('schedule', 'every 45 minutes', 'Look')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('uneven'),
  })

  const made = await run(
    'schedule',
    'monthly at 6pm',
    '[[say All is well]]',
    '-t',
    'Audit',
    '-a',
    'stub',
    '--chat',
  )
  expect(made.stderr).toMatch(
    /^Every month on the 1st at 18:00 {2}\[0 18 1 \* \*\]\nNext runs:\n( {2}\w+ 1 \w+ 18:00\n){5}/,
  )
  expect(await stored()).toMatchObject([
    { id: made.stdout.trim(), timeZone: 'America/New_York', makesUp: true },
  ])
  const edited = await run('schedules', 'edit', 'audit', '--time-zone', 'Asia/Tokyo', '--no-make-up')
  expect(edited.stdout).toMatch(/\(Asia\/Tokyo\).*\nNext runs, in your time:\n {2}\w+ 1 \w+ 0[45]:00/)
  expect(await stored()).toMatchObject([{ cron: '0 18 1 * *', makesUp: false, task: { mode: 'chat' } }])

  await run('schedules', 'run', 'Audit')
  await until(async () => /Audit +api .* changed nothing/.test((await run('schedules')).stdout))
  expect((await run('schedules', 'show', 'Audit')).stdout).toMatch(/History:\n.* changed nothing\n$/)
  await run('schedules', 'pause', 'Audit')
  expect((await run('schedules')).stdout).toMatch(/Audit +api +paused/)
  expect((await run('schedules', 'resume', 'Audit')).stdout).toBe('resumed 1 schedule\n')
  expect((await run('report')).stdout).toMatch(/Changed nothing \(1\)\n {2}Audit[^]*\n {4}> All is well\n/)
  expect((await run('schedules', 'rm', 'Audit', '--when', 'daily')).code).toBe(2)
  await run('schedules', 'rm', 'Audit')
  expect([await stored(), (await run('schedules', 'rm', 'Audit')).stderr]).toEqual([
    [],
    expect.stringContaining('no schedule'),
  ])
})

test.for(['checkout-index', 'refs/muster/archives'])(
  'a run that is killed at git’s %s while it archives itself does so after the restart',
  SLOW,
  async (step, { world, model }) => {
    const fuse = world.path('fuse')
    const blow = `[[ "$*" == *${step}* ]] && rm ${fuse} 2>/dev/null && kill -KILL $PPID`
    world.script('git', `${blow}; exec ${which.sync('git')} "$@"`)
    const { engine: first, projectId } = await backlogIn(world, model)
    const prompt = `[[shell touch ${fuse}]]`
    const run = await runNow(first, await scheduleChat(first, farOff(), { projectId, prompt }))
    await first.exited
    expect(first.latest(run)).toMatchObject({ operation: 'archiving', archived: false })

    const engine = await TestEngine.start(world)
    expect(await runIsOver(engine, run)).toMatchObject({
      archived: true,
      scheduled: { reply: expect.any(String) },
    })
    expect((await timelineOf(engine, run.id)).filter((text) => text.includes('itself'))).toHaveLength(1)
    await engine.stop()
  },
)

test(
  'old runs are counted in the report, and deleted only once that is read and nothing is lost',
  SLOW,
  async ({ world, model }) => {
    const { engine, projectId, repository, git } = await backlogIn(world, model)
    world.write(`${repository}/.git/info/exclude`, 'cache\n')
    const command = ['sh', '-c', `if mkdir ${world.path('first')}; then echo kept > cache; fi`]
    const { schedule } = await engine.call('schedules.create', {
      cron: farOff(),
      task: { projectId, command },
    })
    const runOnce = async () => runIsOver(engine, await runNow(engine, schedule))
    const numbers = async () => (await runsOf(engine, schedule)).map(({ scheduled }) => scheduled?.number)
    for (let count = 0; count < 53; count++) await runOnce()
    const report = await engine.call('report.get', {})
    expect([report.lines.length, report.schedules?.[0]?.moreRuns, (await numbers()).length]).toEqual([
      50, 3, 53,
    ])

    await engine.call('report.markRead', { until: report.until })
    await runOnce()
    await expect.poll(async () => (await numbers()).slice(0, 2)).toEqual([1, 5])
    await expect.poll(() => git('branch', '--list', 'muster/*').split('\n').length).toBe(51)
    expect((await scheduleNow(engine, schedule))?.history).toHaveLength(50)
    await engine.stop()
  },
)

test(
  'in a project’s own folder, a run archives itself only where git can tell that it changed nothing',
  SLOW,
  async ({ world, model }) => {
    const { engine, projectId, repository } = await backlogIn(world, model)
    world.write(`${repository}/a`, 'the user’s own edit\n')
    world.write('home/notes/todo', '')
    const plain = (await engine.call('projects.add', { path: world.path('home/notes') })).project.id
    const isArchived = async (task: ScheduledTask) =>
      (await runIsOver(engine, await runNow(engine, await scheduleChat(engine, farOff(), task)))).archived
    expect([
      await isArchived({ projectId, inPlace: true, prompt: '[[say Fine]]' }),
      await isArchived({ projectId, inPlace: true, prompt: '[[shell touch new]]' }),
      await isArchived({ projectId: plain, prompt: '[[shell touch new]]' }),
    ]).toEqual([true, false, false])
    expect(world.read(`${repository}/a`)).toBe('the user’s own edit\n')
    await engine.stop()
  },
)
