import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { installStub } from '../support/agents'
import { backlogIn, mostAtWork } from '../support/backlog'
import { killAtEveryStep } from '../support/crashes'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { projectIn } from '../support/projects'
import { until } from '../support/until'
import { stagesOf, startChat, taskReaches, timelineOf } from '../support/work'

const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }
const tasksOf = async (engine: TestEngine) => (await engine.call('tasks.list', {})).tasks

test(
  'queued tasks start in order, each on what it waited for, and the report says what landed',
  { tags: ['posix'] },
  async ({ world, model }) => {
    const { engine, projectId, git } = await backlogIn(world, model)
    const { tasks } = await engine.call('backlog.add', {
      projectId,
      provider: 'stub',
      mode: 'chat',
      finish: 'land',
      tasks: [
        { title: 'Second', prompt: '[[shell cp first second]]', afterItems: [1] },
        { title: 'First', prompt: '[[shell echo 1 > first]]' },
      ],
    })
    const [second, first] = tasks as [any, any]
    expect(second).toMatchObject({
      stage: 'backlog',
      path: '',
      branch: null,
      reason: 'It waits for "First" to land.',
    })
    await taskReaches(engine, second.id, { stage: 'landed', isFinished: true })
    expect([git('log', '--format=%s', '-2'), git('show', 'main:second'), mostAtWork(engine)]).toEqual([
      'Second\nFirst',
      '1',
      1,
    ])
    expect(stagesOf(engine, second.id)).toEqual(['backlog', 'working', 'landed'])
    await engine.reaches(engine.latest(first)?.sessionId ?? '', { state: 'exited' })
    // Each event is one write, and a kill after the first must not find an agent without its prompt.
    expect(engine.events.find(({ type }) => type.startsWith('session.'))).toMatchObject({
      session: { queue: [{ preview: '[[shell echo 1 > first]]' }] },
    })

    const { lines, until: end } = await engine.call('report.get', {})
    const receipt = {
      commits: 1,
      size: { files: 1, added: 1, removed: 0 },
      check: { output: expect.stringMatching(/checked$/) },
    }
    expect(lines).toMatchObject([
      { title: 'First', outcome: 'landed', canRevert: true, receipt, tokens: expect.any(Number) },
      { title: 'Second', outcome: 'landed', receipt: { ...receipt, commit: git('rev-parse', 'main') } },
    ])
    const landing = { taskId: first.id, commit: git('rev-parse', 'main~') }
    expect(await engine.call('landings.changes', landing)).toMatchObject({
      commits: [{ subject: 'First' }],
      files: [{ path: 'first' }],
    })
    expect((await engine.call('landings.diff', { ...landing, path: 'first' })).patch).toContain('+1')
    expect((await engine.call('backlog.status', {})).newsAt).toBeDefined()
    await engine.call('report.markRead', { until: end })
    expect([(await engine.call('report.get', {})).lines, await engine.call('backlog.status', {})]).toEqual([
      [],
      {},
    ])
    await engine.stop()
  },
)

test(
  'a backlog is edited and reordered, and what cannot work is refused by name',
  { tags: ['posix'] },
  async ({ world, model }) => {
    const { engine, queue, projectId, git } = await backlogIn(world, model)
    const held = (title: string, more = {}) => queue(title, title, { when: 'held', ...more })
    const a = await held('A')
    const b = await held('B', { after: [a.id] })
    const c = await held('C', { after: [b.id] })
    const update = (id: string, more: object) => engine.call('tasks.update', { id, ...more })
    await expect(update(a.id, { after: [c.id] })).rejects.toThrow(
      'circle: "A" after "C" after "B" after "A".',
    )
    await expect(held('D', { after: ['nope'] })).rejects.toThrow('no task with the id "nope"')
    await expect(held('D', { base: 'nope' })).rejects.toThrow('no branch, tag or commit named "nope"')
    await expect(held('D', { inPlace: true })).rejects.toThrow('has no branch')
    await expect(held('D', { finish: 'pull-request' })).rejects.toThrow('not on GitHub')
    await expect(update(b.id, { when: 'now' })).rejects.toThrow('"B" waits for "A"')
    const circle = [
      { prompt: 'X', afterItems: [1] },
      { prompt: 'Y', afterItems: [0] },
    ]
    await expect(
      engine.call('backlog.add', { projectId, provider: 'stub', mode: 'chat', tasks: circle }),
    ).rejects.toThrow('"X" after "Y" after "X"')
    await expect(engine.call('sessions.create', { taskId: a.id, provider: 'shell' })).rejects.toThrow(
      'has not started yet',
    )

    await update(c.id, { before: a.id, prompt: 'See', when: 'queued' })
    expect((await tasksOf(engine)).sort((x, y) => x.rank - y.rank).map(({ title }) => title)).toEqual([
      'See',
      'A',
      'B',
    ])
    expect(await engine.call('backlog.get', { id: c.id })).toEqual({
      prompt: 'See',
      agent: { provider: 'stub', mode: 'chat' },
    })
    await taskReaches(engine, c.id, { reason: 'It waits for "B", which is held.', isStuck: true })
    await engine.call('tasks.archive', { id: b.id })
    await taskReaches(engine, c.id, { reason: 'It waits for "B", which was archived without landing.' })
    expect((await engine.call('tasks.restore', { id: b.id })).task).toMatchObject({
      stage: 'backlog',
      when: 'held',
    })
    await engine.call('tasks.delete', { id: b.id })
    await taskReaches(engine, c.id, { stage: 'backlog', reason: 'It waits for "B", which has been deleted.' })

    await engine.call('projects.configure', { id: projectId, values: { check: null } })
    await expect(held('D')).rejects.toThrow('lands by itself only past a check')
    expect([(await tasksOf(engine)).length, git('branch', '--list', 'muster/*'), model.turns]).toEqual([
      2,
      '',
      [],
    ])
    await engine.stop()
  },
)

test(
  'what fails or changes nothing never lands, gives up its slot and holds up only what waits for it',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, git } = await backlogIn(world, model, 1, { setup: 'touch made-by-setup' })
    const failing = await queue('Failing', '[[error 400]]')
    const idle = await queue('Idle', '[[say Nothing to do]]')
    const behind = await queue('Behind', '[[shell touch b]]', { after: [failing.id] })
    const further = await queue('Further', '[[shell touch c]]', { after: [behind.id, idle.id] })
    const reviewed = await queue('Reviewed', '[[shell touch r]]', { finish: undefined })
    await taskReaches(engine, reviewed.id, {
      stage: 'review',
      reason: /its check has passed/,
      isFinished: true,
    })
    expect(
      (await engine.call('report.get', {})).lines
        .map(({ title, outcome, text }) => [title, outcome, text])
        .sort(([a], [b]) => a.localeCompare(b)),
    ).toEqual([
      ['Behind', 'not-started', 'It waits for "Failing", which needs you.'],
      ['Failing', 'needs-you', expect.stringContaining('failed')],
      ['Further', 'not-started', 'It waits for "Idle", which has not been landed yet.'],
      ['Idle', 'review', '1 file has changed.'],
      ['Reviewed', 'review', '2 files have changed, and its check has passed.'],
    ])
    expect([git('rev-list', '--count', 'main'), mostAtWork(engine)]).toEqual(['1', 1])
    expect(await timelineOf(engine, idle.id)).toContain(
      'Its turn changed nothing, so nothing follows from it.',
    )

    await engine.call('tasks.prompt', { id: failing.id, text: '[[shell touch mended]]' })
    await taskReaches(engine, behind.id, { stage: 'landed' })
    await taskReaches(engine, further.id, { reason: 'It waits for "Idle", which has changed nothing.' })
    await engine.stop()
  },
)

test(
  'a failed check goes back to the agent, and the same failure twice ends that',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, onMain } = await backlogIn(world, model)
    const asked = () => model.turns.filter(({ prompt }) => prompt?.includes('could not land')).length
    model.scripts.set('could not land', () => ({ text: 'I see nothing wrong.' }))
    const stubborn = await queue('Stubborn', '[[shell touch bad]]', { fixRounds: 5 })
    await taskReaches(engine, stubborn.id, {
      need: 'failed-landing',
      reason: /made no difference/,
      fixRounds: 4,
    })
    expect(asked()).toBe(1)

    model.scripts.set('could not land', (dialect, body) => ({
      text: 'Fixing.',
      call: dialect.shell('mv bad good', body),
    }))
    const willing = await queue('Willing', '[[shell touch bad]]')
    await taskReaches(engine, willing.id, { stage: 'landed' })
    expect([onMain(), stagesOf(engine, willing.id)]).toEqual([
      ['a', 'good', 'muster.json'],
      ['backlog', 'working', 'landed'],
    ])
    await engine.stop()
  },
)

test(
  'a question after an interrupted turn lands nothing, and Continue after a cut-off one does',
  SLOW,
  async ({ world, model }) => {
    const { engine: first, queue } = await backlogIn(world, model, 2)
    const [asked, cut] = [await queue('Asked', '[[hold]]'), await queue('Cut', '[[hold]]')]
    await expect.poll(() => model.holding, { timeout: 30_000 }).toBe(2)
    for (const task of [asked, cut]) world.write(`${first.latest(task)?.path}/${task.title}`, 'half')
    await first.call('sessions.interrupt', { id: first.latest(asked)?.sessionId ?? '' })
    await taskReaches(first, asked.id, { stage: 'review' })
    await first.call('tasks.prompt', { id: asked.id, text: '[[say Because]]' })
    await until(async () => (await timelineOf(first, asked.id)).at(-1)?.includes('changed nothing'))
    await first.kill()

    const engine = await TestEngine.start(world)
    await taskReaches(engine, cut.id, { need: 'cut-off' })
    await engine.call('tasks.continue', { id: cut.id })
    await taskReaches(engine, cut.id, { stage: 'landed' })
    await taskReaches(engine, asked.id, { stage: 'review' })
    await engine.stop()
  },
)

test(
  'a command that reports nothing holds its slot until it exits, and lands only on code 0',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, onMain } = await backlogIn(world, model)
    const run = (title: string, script: string) =>
      queue(title, '', { provider: undefined, mode: undefined, command: ['bash', '-c', script] })
    const stopped = await run('Stopped', 'trap "exit 0" TERM HUP; touch stopped; sleep 600 & wait')
    const [failed, well] = [await run('Failed', 'touch failed; exit 1'), await run('Well', 'touch well')]
    await until(() => existsSync(`${engine.latest(stopped)?.path}/stopped`))
    await taskReaches(engine, stopped.id, { stage: 'working', reason: 'Waiting for its agent to end.' })
    await engine.call('sessions.stop', { id: engine.latest(stopped)?.sessionId ?? '' })
    await taskReaches(engine, well.id, { stage: 'landed' })
    expect([onMain(), engine.latest(failed)?.need, mostAtWork(engine)]).toEqual([
      ['a', 'muster.json', 'well'],
      'failed-turn',
      1,
    ])
    await engine.stop()
  },
)

test(
  'three failures alike pause the backlog, as does Stop Everything, and a pause outlasts a restart',
  SLOW,
  async ({ world, model }) => {
    const { engine: first, queue } = await backlogIn(world, model)
    await first.call('backlog.pause', {})
    for (const title of ['A', 'B', 'C']) await queue(title, '[[error 400]]')
    const [holding, last] = [await queue('Holding', '[[hold]]'), await queue('Last', '[[shell touch last]]')]
    expect(last.reason).toBe('The backlog is paused.')
    await first.call('backlog.resume', {})
    const pause = await until(async () => (await first.call('backlog.status', {})).pause)
    expect(pause).toMatchObject({ by: 'failures', reason: expect.stringContaining('The last was "C"') })
    await first.kill()

    const engine = await TestEngine.start(world)
    await engine.call('tasks.check', {})
    await taskReaches(engine, holding.id, { stage: 'backlog', reason: 'The backlog is paused.' })
    await engine.call('backlog.resume', {})
    await expect.poll(() => model.holding, { timeout: 30_000 }).toBe(1)
    await engine.call('engine.stopEverything', {})
    await taskReaches(engine, holding.id, { need: 'cut-off' })
    expect([(await engine.call('backlog.status', {})).pause?.by, engine.latest(last)?.stage]).toEqual([
      'stop',
      'backlog',
    ])
    await engine.call('tasks.update', { id: last.id, when: 'now' })
    await taskReaches(engine, last.id, { stage: 'landed' })
    await engine.stop()
  },
)

test(
  'a landing is reverted past the check, which unmeets what waits for it, and can be put back',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, git, onMain } = await backlogIn(world, model)
    const [one, two] = [
      await queue('One', '[[shell echo 1 > one]]'),
      await queue('Two', '[[shell echo 2 > two]]'),
    ]
    const later = await queue('Later', '[[shell cp one later]]', { after: [one.id], when: 'held' })
    await taskReaches(engine, two.id, { stage: 'landed' })
    const landed = git('rev-parse', 'main~')
    const [{ task: revert }] = await Promise.all([
      engine.call('tasks.revert', { id: one.id }),
      expect(engine.call('tasks.revert', { id: one.id })).rejects.toThrow('already there to revert it'),
    ])
    await taskReaches(engine, one.id, { stage: 'idle', reason: 'Its landing has been reverted.' })
    expect([onMain(), git('log', '-1', '--format=%B'), stagesOf(engine, revert.id)]).toEqual([
      ['a', 'muster.json', 'two'],
      `Revert "One"\n\nThis reverts commit ${landed}.`,
      ['working', 'landed'],
    ])
    await engine.call('tasks.update', { id: later.id, when: 'queued' })
    await taskReaches(engine, later.id, { reason: 'It waits for "One", which has been reverted.' })
    expect((await engine.call('report.get', {})).lines.find(({ title }) => title === 'One')?.outcome).toBe(
      'reverted',
    )

    expect((await engine.call('tasks.revert', { id: revert.id })).task.title).toBe('Reapply "One"')
    await taskReaches(engine, later.id, { stage: 'landed' })
    expect([git('show', 'main:later'), engine.latest(one)?.stage]).toEqual(['1', 'landed'])
    await engine.stop()
  },
)

test('a task does not start from a base that has lost what it waited for', SLOW, async ({ world, model }) => {
  const { engine, queue, git } = await backlogIn(world, model)
  const one = await queue('One', '[[shell echo 1 > one]]')
  const two = await queue('Two', '[[shell touch two]]', { after: [one.id], when: 'held' })
  await taskReaches(engine, one.id, { stage: 'landed' })
  await until(() => engine.latest(two)?.dependencies?.[0]?.commit)
  git('reset', '--hard', 'main~')
  await engine.call('tasks.update', { id: two.id, when: 'queued' })
  await taskReaches(engine, two.id, {
    need: 'failed-start',
    reason: /main does not hold the work of "One"/,
    path: '',
  })
  expect(git('branch', '--list', 'muster/two')).toBe('')
  await engine.call('tasks.update', { id: two.id, after: [] })
  await taskReaches(engine, two.id, { stage: 'landed' })
  await engine.stop()
})

test(
  'a kill at any step from the queue to the base starts, prompts and lands nothing twice',
  { tags: ['slow', 'linux'], timeout: 1_500_000 },
  async ({ world, model }) => {
    const { engine: first, projectId, git } = await backlogIn(world, model)
    await first.stop()
    let [round, landed] = [0, 0]
    const atRest = (engine: TestEngine) =>
      until(
        async () => (await tasksOf(engine)).every(({ stage }) => stage !== 'working' && stage !== 'backlog'),
        () => engine.stderr,
        60_000,
      )
    await killAtEveryStep(
      world,
      async (engine) => {
        const prompt = `[[shell echo >> file${++round}]]`
        await engine.call('tasks.start', {
          projectId,
          title: `T${round}`,
          prompt,
          provider: 'stub',
          mode: 'chat',
          when: 'queued',
          finish: 'land',
        })
        await atRest(engine)
      },
      async (engine) => {
        // As the app does. An agent that had yet to take its prompt gets it now.
        await engine.call('sessions.restore', {})
        await atRest(engine)
        for (const { id, stage, need, reason } of await tasksOf(engine)) {
          const sessions = (await engine.call('sessions.list', {})).sessions
          const receipts = (await engine.call('tasks.timeline', { id })).events.filter(
            ({ receipt }) => receipt,
          )
          const commits = git('log', '--format=%s', 'main')
            .split('\n')
            .filter((subject) => subject === `T${round}`)
          const times = Number(stage === 'landed')
          expect([need ?? stage, sessions.length, receipts.length, commits.length], reason).toEqual([
            times ? 'landed' : 'cut-off',
            1,
            times,
            times,
          ])
          if (times) expect(git('cat-file', '-s', `main:file${round}`)).toBe('1')
          landed += times
          await engine.call('tasks.delete', { id, force: true, deleteBranch: true })
        }
        expect([git('branch', '--list', 'muster/*'), git('worktree', 'list').split('\n').length]).toEqual([
          '',
          1,
        ])
      },
      process.env.MUSTER_TEST_FULL ? 5 : 13,
    )
    expect(landed).toBeGreaterThan(5)
  },
)

test(
  'the demo’s backlog lands in order on a machine with no git identity',
  { tags: ['slow'], timeout: 180_000 },
  async ({ world, engine }) => {
    world.write('home/.gitconfig', '[commit]\ngpgSign = true\n')
    await engine.call('demo.start', {})
    await engine.call('demo.start', {})
    const tasks = await tasksOf(engine)
    const idOf = (title: string) => tasks.find((task) => task.title === title)?.id ?? ''
    await taskReaches(engine, idOf('Format prices as money'), { stage: 'landed' })
    await taskReaches(engine, idOf('Print a price list'), { stage: 'landed' })
    expect([tasks.length, engine.latest({ id: idOf('Print a receipt') })?.reason]).toEqual([
      6,
      'It waits for "Fix the cart total", which needs you.',
    ])
  },
)

test(
  'a pull request is opened, tried again if GitHub refuses, and its merge starts what waits',
  SLOW,
  async ({ world, model, github }) => {
    installStub(world, model)
    const engine = await TestEngine.start(world)
    const { projectId, repository, git } = await projectIn(engine, world)
    const origin = github.publish(repository)
    world.commit(repository, { unpushed: '' })
    const options = { when: 'queued', finish: 'pull-request' } as const
    const first = await startChat(engine, projectId, '[[shell echo 1 > first]]', {
      ...options,
      title: 'First',
    })
    const second = await startChat(engine, projectId, '[[shell cp first second]]', {
      ...options,
      after: [first.id],
    })
    await taskReaches(engine, first.id, {
      need: 'failed-pull',
      action: 'retry',
      reason: /would also carry 1 commit/,
    })
    git('push', '--quiet', 'origin', 'main')
    await engine.call('tasks.continue', { id: first.id })
    await taskReaches(engine, second.id, { reason: /has a pull request that is not merged yet/ })
    await engine.call('github.merge', { taskId: first.id, strategy: 'squash' })
    const { branch, pull } = await taskReaches(engine, second.id, { stage: 'review', isFinished: true })
    expect([
      pull?.state,
      origin.git('show', `${branch}:second`),
      origin.git('log', '-1', '--format=%s', 'main'),
    ]).toEqual(['open', '1', 'First (#1)'])
    await engine.stop()
  },
)
