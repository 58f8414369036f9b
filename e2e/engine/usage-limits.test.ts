import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import type { Session } from '@shared/model'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { AFTER_RESET, SPARE, STUB, inSeconds, limitNotes, promptsTo, twoAccounts } from '../support/limits'
import { until } from '../support/until'
import { stagesOf, taskReaches } from '../support/work'

const QUICK = { tags: ['posix'], timeout: 90_000 }
const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }
const WAITING = { stage: 'working', isParked: true, reason: /^Stub is at its usage limit/ }

test(
  'tasks of an account at its limit wait without a slot and then land, while others go on',
  QUICK,
  async ({ world, model }) => {
    const { engine, queue, onMain } = await twoAccounts(world, model)
    model.limited.set(STUB, inSeconds(3600))
    model.scripts.set(AFTER_RESET, (dialect, body) => ({ text: '', call: dialect.shell('touch one', body) }))
    await engine.call('backlog.pause', {})
    const [one, two] = [await queue('One', 'Make one'), await queue('Two', '[[shell touch two]]')]
    const other = await queue('Other', '[[shell touch other]]', { provider: 'spare' })
    await engine.call('backlog.resume', {})

    await taskReaches(engine, other.id, { stage: 'landed' })
    await taskReaches(engine, one.id, WAITING)
    await taskReaches(engine, two.id, { ...WAITING, stage: 'backlog' })
    const { limits } = await engine.call('backlog.status', {})
    expect([limits, promptsTo(model, STUB)]).toEqual([
      [{ name: 'Stub', until: (model.limited.get(STUB) ?? 0) * 1000 }],
      ['Make one'],
    ])

    model.limited.clear()
    await engine.call('backlog.retryLimits', {})
    await taskReaches(engine, two.id, { stage: 'landed' })
    expect([onMain(), stagesOf(engine, one.id), promptsTo(model, STUB)]).toEqual([
      ['a', 'muster.json', 'one', 'other', 'two'],
      ['backlog', 'working', 'landed'],
      ['Make one', AFTER_RESET, '[[shell touch two]]'],
    ])
    expect([await limitNotes(engine, one), await limitNotes(engine, two)]).toEqual([
      ['Stub is at its usage limit until T. The task waits.', 'Stub goes on after its usage limit.'],
      ['Stub is at its usage limit until T. The task waits to start.'],
    ])
    await engine.stop()
  },
)

test(
  'a fallback gets begun work with a brief, and other work as it was asked',
  QUICK,
  async ({ world, model }) => {
    const { engine, queue, onMain } = await twoAccounts(world, model, 1, { fallback: 'spare' })
    const gate = `${world.root}/gate`
    const begun = await queue('Begun', `[[shell touch half; until test -e ${gate}; do sleep 0.1; done]]`)
    const queued = await queue('Queued', '[[shell touch queued]]')
    const { sessionId: id = '' } = await taskReaches(engine, begun.id, { sessionId: /./ })
    await engine.reaches(id, { detail: /touch half/ })
    await engine.call('sessions.prompt', { id, text: '[[say And this]]' })
    // It changes nothing more, and what the first agent changed lands all the same.
    model.scripts.set('You are taking over', () => ({ text: 'It is complete.' }))
    model.limited.set(STUB, inSeconds(3600))
    world.write(gate, '')

    await taskReaches(engine, queued.id, { stage: 'landed' })
    expect([onMain(), stagesOf(engine, begun.id), engine.history(id).at(-1)?.state]).toEqual([
      ['a', 'half', 'muster.json', 'queued'],
      ['backlog', 'working', 'landed'],
      'exited',
    ])
    expect(promptsTo(model, SPARE)).toEqual([
      expect.stringMatching(
        /^You are taking over[^]*## Goal\n\n> \[\[shell touch half[^]*## Changed files\n\n- half$/,
      ),
      '[[say And this]]',
      '[[shell touch queued]]',
    ])
    expect([await limitNotes(engine, begun), await limitNotes(engine, queued)]).toEqual([
      ['Stub is at its usage limit until T, so the work was handed to Spare.'],
      expect.arrayContaining(['Stub is at its usage limit until T, so the task starts with Spare.']),
    ])
    await engine.stop()
  },
)

test('the wait outlasts a kill, and ends by itself at the reset', SLOW, async ({ world, model }) => {
  const { engine: first, queue, onMain } = await twoAccounts(world, model)
  model.scripts.set(AFTER_RESET, (dialect, body) => ({ text: '', call: dialect.shell('touch one', body) }))
  const [one, two] = [await queue('One', '[[limit 8]]'), await queue('Two', '[[shell touch two]]')]
  await taskReaches(first, one.id, WAITING)
  const { limits: [limit] = [] } = await first.call('backlog.status', {})
  await first.kill()

  const engine = await TestEngine.start(world)
  await taskReaches(engine, two.id, { stage: 'landed' })
  const { events } = await engine.call('tasks.timeline', { id: one.id })
  expect(events.findLast(({ kind }) => kind === 'limit')?.at).toBeGreaterThanOrEqual(limit.until)
  expect([onMain(), promptsTo(model, STUB), (await engine.call('backlog.status', {})).limits]).toEqual([
    ['a', 'muster.json', 'one', 'two'],
    ['[[limit 8]]', AFTER_RESET, '[[shell touch two]]'],
    undefined,
  ])
  await engine.stop()
})

test('a limit that is still there at its reset is left alone for a while', SLOW, async ({ world, model }) => {
  const { engine, queue } = await twoAccounts(world, model)
  model.scripts.set(AFTER_RESET, () => ({ text: 'Usage limit reached', resetsAt: inSeconds(1) }))
  const task = await queue('Again', '[[limit 3]]')
  const [limit] = await until(async () => {
    const { limits } = await engine.call('backlog.status', {})
    return model.turns.length === 2 && limits
  })
  await taskReaches(engine, task.id, WAITING)
  expect([limit.until - Date.now() > 30_000, model.turns.length, stagesOf(engine, task.id)]).toEqual([
    true,
    2,
    ['backlog', 'working'],
  ])
  await engine.stop()
})

test(
  'limits without a time are no failures, and each is tried again later',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue } = await twoAccounts(world, model, 3)
    model.limited.set(STUB, 0)
    await engine.call('backlog.pause', {})
    const tasks = [await queue('A', 'a'), await queue('B', 'b'), await queue('C', 'c')]
    const last = await queue('D', 'd')
    await engine.call('backlog.resume', {})
    for (const { id } of tasks) await taskReaches(engine, id, { ...WAITING, reason: /is tried again at/ })

    // The user takes them over.
    for (const task of tasks) {
      await engine.call('usage.continueAtReset', {
        id: engine.latest(task)?.sessionId ?? '',
        continues: false,
      })
      await taskReaches(engine, task.id, { need: 'failed-turn' })
    }
    expect(await engine.call('backlog.status', {})).toEqual({
      newsAt: expect.any(Number),
      limits: [{ name: 'Stub', isGuess: true, until: expect.closeTo(Date.now() + 300_000, -5) }],
    })
    // A turn that ends well shows that it is over.
    model.limited.clear()
    await engine.call('tasks.continue', { id: tasks[0].id })
    await taskReaches(engine, last.id, { stage: 'idle' })
    await engine.stop()
  },
)

test('Stop Everything pauses the wait, and Continue takes it up again', SLOW, async ({ world, model }) => {
  const { engine: first, queue, configure } = await twoAccounts(world, model)
  model.limited.set(STUB, inSeconds(3600))
  const task = await queue('One', '[[shell touch one]]')
  await taskReaches(first, task.id, WAITING)
  await first.call('engine.stopEverything', {})
  await configure({ fallback: 'spare' })
  await configure({ fallback: 'nobody' })
  await first.kill()

  const engine = await TestEngine.start(world)
  await taskReaches(engine, task.id, { need: 'paused', reason: 'Its wait for a usage limit is paused.' })
  await engine.call('tasks.continue', { id: task.id })
  await taskReaches(engine, task.id, WAITING)
  await engine.call('engine.stopEverything', {})
  model.limited.clear()
  await engine.call('backlog.retryLimits', {})
  await taskReaches(engine, task.id, { need: 'paused' })
  expect(model.turns).toHaveLength(1)

  model.scripts.set(AFTER_RESET, (dialect, body) => ({ text: '', call: dialect.shell('touch one', body) }))
  await engine.call('tasks.continue', { id: task.id })
  await taskReaches(engine, task.id, { stage: 'landed' })
  await engine.stop()
})

test(
  'a task says why its fallback cannot take over, and is handed over once it can',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, configure, repository, projectId } = await twoAccounts(world, model)
    const profiles = [
      { name: 'Verbose', provider: 'stub', env: { DEBUG: '1' } },
      { name: 'Wild', provider: 'spare', args: ['--yolo'] },
    ]
    await engine.call('settings.update', { values: { profiles } })
    model.limited.set(STUB, inSeconds(3600))
    const task = await queue('One', '[[shell touch one]]', { finish: 'review' })
    await taskReaches(engine, task.id, WAITING)
    for (const [fallback, reason] of [
      ['nobody', /nobody cannot take over\. No agent, and no launch profile of one, has that name\.$/],
      ['codex', /Codex cannot take over\. Codex was not found/],
      ['verbose', /Verbose has the same account\.$/],
      ['wild', /Wild cannot take over\. With --yolo, it might do more than the task may\.$/],
    ] as const) {
      await configure({ fallback })
      await taskReaches(engine, task.id, { ...WAITING, reason })
    }
    world.write(`${repository}/muster.json`, JSON.stringify({ fallback: 'spare' }))
    await engine.call('settings.update', { values: { profiles: [] } })
    await taskReaches(engine, task.id, { ...WAITING, reason: /muster\.json is not trusted/ })

    const { digest } = await engine.call('projects.config', { id: projectId })
    await engine.call('projects.trust', { id: projectId, digest })
    await taskReaches(engine, task.id, { stage: 'review' })
    expect(promptsTo(model, SPARE)).toEqual(['[[shell touch one]]'])
    await engine.stop()
  },
)

test(
  'with its fallback at a limit too, a task goes on with whichever resets first',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue, onMain } = await twoAccounts(world, model, 1, { fallback: 'spare' })
    model.limited.set(STUB, inSeconds(10)).set(SPARE, inSeconds(3600))
    const task = await queue('One', '[[shell touch one]]')
    await taskReaches(engine, task.id, {
      isParked: true,
      reason: /^Spare is at its .* Stub is at its usage limit/,
    })
    model.limited.delete(STUB)
    await taskReaches(engine, task.id, { stage: 'landed' })
    expect([onMain(), promptsTo(model, SPARE).length, stagesOf(engine, task.id)]).toEqual([
      ['a', 'muster.json', 'one'],
      1,
      ['backlog', 'working', 'landed'],
    ])
    await engine.stop()
  },
)

test('a limit in a fix round delays the landing', SLOW, async ({ world, model }) => {
  const { engine, queue, onMain } = await twoAccounts(world, model)
  model.scripts.set('could not land', () => ({ text: 'Usage limit reached', resetsAt: inSeconds(3600) }))
  model.scripts.set(AFTER_RESET, (dialect, body) => ({ text: '', call: dialect.shell('mv bad good', body) }))
  const task = await queue('Fixed', '[[shell touch bad]]')
  await taskReaches(engine, task.id, WAITING)
  await engine.call('backlog.retryLimits', {})
  await taskReaches(engine, task.id, { stage: 'landed' })
  expect([onMain(), stagesOf(engine, task.id)]).toEqual([
    ['a', 'good', 'muster.json'],
    ['backlog', 'working', 'landed'],
  ])
  await engine.stop()
})

test('a prompt, an archiving or a deletion ends the wait', SLOW, async ({ world, model }) => {
  const { engine, queue } = await twoAccounts(world, model, 3)
  model.limited.set(STUB, inSeconds(3600))
  const start = (title: string) => queue(title, title, { when: 'now' })
  const [prompted, archived, deleted] = [await start('A'), await start('B'), await start('C')]
  for (const { id } of [prompted, archived, deleted]) await taskReaches(engine, id, WAITING)
  await engine.call('tasks.archive', { id: archived.id })
  await engine.call('tasks.delete', { id: deleted.id })
  model.limited.clear()
  await engine.call('tasks.prompt', { id: prompted.id, text: '[[shell touch new]]' })
  await taskReaches(engine, prompted.id, { stage: 'landed' })
  expect([
    (await engine.call('workflows.list', {})).workflows,
    promptsTo(model, STUB).slice(3),
    engine.stderr,
  ]).toEqual([[], ['[[shell touch new]]'], ''])
  await engine.stop()
})

test(
  'a task that began with its fallback goes back to its own agent if that resets first',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue } = await twoAccounts(world, model, 1, { fallback: 'spare' })
    model.limited.set(SPARE, inSeconds(3600))
    const id = await engine.session({ provider: 'stub', mode: 'chat', prompt: '[[limit 3600]]' })
    await until(() => engine.history(id).at(-1)?.limit)
    const task = await queue('One', '[[shell touch one]]')
    await taskReaches(engine, task.id, {
      isParked: true,
      reason: /^Spare is at its .* Stub is at its usage limit/,
    })
    const late = await queue('Late', '[[shell touch late]]')
    await engine.turn(id, '[[say It works again]]')
    for (const one of [task, late]) await taskReaches(engine, one.id, { stage: 'landed' })
    expect([promptsTo(model, SPARE), await limitNotes(engine, late)]).toEqual([
      ['[[shell touch one]]'],
      ['Stub is at its usage limit until T. Spare is at its usage limit until T. The task waits to start.'],
    ])
    await engine.stop()
  },
)

test('tasks that go on at a reset take their slots in turn', SLOW, async ({ world, model }) => {
  const { engine, queue } = await twoAccounts(world, model)
  model.limited.set(STUB, inSeconds(3600))
  const [waiting, next] = [await queue('Waiting', 'Wait'), await queue('Next', '[[shell touch next]]')]
  await queue('Other', '[[hold]]', { provider: 'spare' })
  await until(() => model.holding === 1)
  model.limited.clear()
  await engine.call('backlog.retryLimits', {})
  await taskReaches(engine, waiting.id, { isParked: true, reason: /once a slot is free/ })
  model.release()
  await taskReaches(engine, next.id, { stage: 'landed' })
  expect(promptsTo(model, STUB)).toEqual(['Wait', AFTER_RESET, '[[shell touch next]]'])
  await engine.stop()
})

test('a command that exits at its limit is run again with its prompt', SLOW, async ({ world, model }) => {
  const { engine, queue, onMain } = await twoAccounts(world, model)
  const limit = world.write('limit', '')
  const failure = Buffer.from('Usage limit reached').toString('base64')
  const report = `printf '\\033]7501;state=working\\033\\\\\\033]7501;state=error:msg=${failure}\\033\\\\'`
  const script = `if test -e ${limit}; then ${report}; read; fi; touch "$0"`
  const task = await queue('Command', 'made', {
    provider: 'custom',
    mode: 'terminal',
    command: ['bash', '-c', script],
  })
  const { sessionId = '' } = await taskReaches(engine, task.id, {
    isParked: true,
    reason: /^bash is at its usage limit/,
  })
  await engine.type(sessionId, '\x03')
  await engine.reaches(sessionId, { state: 'exited' })
  rmSync(limit)
  await engine.call('backlog.retryLimits', {})
  await taskReaches(engine, task.id, { stage: 'landed' })
  expect(onMain()).toContain('made')
  await engine.stop()
})

const MOMENTS: Record<string, (session: Session) => unknown> = {
  'the failure': ({ trouble }) => trouble,
  'the first agent’s stop': ({ state }) => state === 'stopping',
  'its successor’s start': ({ provider }) => provider === 'spare',
}

test.for(Object.keys(MOMENTS).flatMap((moment) => ['kill', 'stop'].map((how) => [how, moment])))(
  'a %s at %s loses no hand-over, and makes no second one',
  SLOW,
  async ([how, moment], { world, model }) => {
    const { engine: first, queue, onMain } = await twoAccounts(world, model, 1, { fallback: 'spare' })
    model.limited.set(STUB, inSeconds(3600))
    const halted = new Promise((resolve) => {
      const callOff = first.client.on('event', (event) => {
        if (event.type !== 'session.updated' || !MOMENTS[moment](event.session)) return
        callOff()
        resolve(how === 'kill' ? first.kill() : first.call('engine.stopEverything', {}))
      })
    })
    const { id } = await queue('One', '[[shell touch one]]')
    await halted
    const engine = how === 'kill' ? await TestEngine.start(world) : first
    const { stage } = await taskReaches(engine, id, { stage: /landed|needs-you/ })
    if (how === 'stop') expect([stage, promptsTo(model, SPARE)]).toEqual(['needs-you', []])
    if (stage === 'needs-you') await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { stage: 'landed' })
    const { sessions } = await engine.call('sessions.list', {})
    expect([onMain(), sessions.map(({ provider }) => provider), promptsTo(model, SPARE)]).toEqual([
      ['a', 'muster.json', 'one'],
      ['stub', 'spare'],
      ['[[shell touch one]]'],
    ])
    await engine.stop()
  },
)

test(
  '"Continue then" is tried early with the rest, and waits again if the limit was not over',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue } = await twoAccounts(world, model)
    model.limited.set(STUB, inSeconds(3600))
    const task = await queue('One', 'Make one', { when: undefined, finish: undefined })
    const { sessionId: id = '' } = await taskReaches(engine, task.id, { need: 'failed-turn' })
    await until(() => engine.history(id).at(-1)?.limit)
    await engine.call('usage.continueAtReset', { id, continues: true })
    await engine.call('backlog.retryLimits', {})
    await until(async () => (await limitNotes(engine, task)).length === 3)
    await taskReaches(engine, task.id, WAITING)

    model.limited.clear()
    await engine.call('backlog.retryLimits', {})
    await taskReaches(engine, task.id, { stage: 'idle' })
    const round = [
      'Stub is at its usage limit until T. The task waits.',
      'Stub goes on after its usage limit.',
    ]
    expect([promptsTo(model, STUB), await limitNotes(engine, task)]).toEqual([
      ['Make one', AFTER_RESET, AFTER_RESET],
      [...round, ...round],
    ])
    await engine.stop()
  },
)

test.for(['a reset', 'a hand-over'])(
  'a prompt that the user has paused stays so after %s',
  SLOW,
  async (way, { world, model }) => {
    const { engine, queue, configure } = await twoAccounts(world, model)
    const task = await queue('One', '[[hold]]')
    await until(() => model.holding === 1)
    const { sessionId = '' } = await taskReaches(engine, task.id, { sessionId: /./ })
    const ids = []
    for (const text of ['Refused', 'Set aside', 'Half edited'])
      ids.push((await engine.call('sessions.prompt', { id: sessionId, text })).promptId)
    await engine.call('prompts.update', { sessionId, id: ids[2] ?? '', paused: true })
    model.limited.set(STUB, inSeconds(3600))
    model.release()
    await taskReaches(engine, task.id, WAITING)

    model.limited.clear()
    model.scripts.set('taking over', () => ({ text: 'I have.' }))
    if (way === 'a reset') await engine.call('backlog.retryLimits', {})
    else await configure({ fallback: 'spare' })
    await until(() => ['needs-you', 'idle'].includes(engine.latest(task)?.stage ?? ''))
    expect([engine.latest(task)?.need, promptsTo(model, '/').at(-1)]).toEqual(['paused-queue', 'Set aside'])
    await engine.stop()
  },
)
