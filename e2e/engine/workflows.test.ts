import { existsSync } from 'node:fs'
import { connect } from 'node:net'
import { DatabaseSync } from 'node:sqlite'
import { expect } from 'vitest'
import { clientOverLines } from '../../src/main/api/rpc/line-client'
import { installClaude, installStub } from '../support/agents'
import { GATE, allExist } from '../support/command-lines'
import { killAtEveryStep } from '../support/crashes'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { projectIn } from '../support/projects'
import { until } from '../support/until'
import { startChat, taskReaches, timelineOf } from '../support/work'

const workflowsOf = async (engine: TestEngine) => (await engine.call('workflows.list', {})).workflows
const atRest = (engine: TestEngine) => until(async () => (await workflowsOf(engine)).length === 0)

test(
  'a kill at any step of a start leaves no task, or one whose agent gets its prompt once',
  { tags: ['slow', 'linux'], timeout: 400_000 },
  async ({ world }) => {
    const first = await TestEngine.start(world)
    const { projectId } = await projectIn(first, world)
    await first.stop()
    const command = ['bash', '-c', 'cat a > /dev/null && echo >> ran']
    let made = 0
    await killAtEveryStep(
      world,
      async (engine) => (await engine.call('tasks.start', { projectId, command }), atRest(engine)),
      async (engine) => {
        await atRest(engine)
        for (const { id, path } of (await engine.call('tasks.list', {})).tasks) {
          made++
          const own = (await engine.call('sessions.list', {})).sessions.filter(({ taskId }) => taskId === id)
          expect([
            own.length,
            world.git(path, 'diff', 'HEAD'),
            world.read(`${path}/ran`).length <= 1,
          ]).toEqual([1, '', true])
          await engine.call('tasks.delete', { id, force: true })
        }
      },
      process.env.MUSTER_TEST_FULL ? 1 : 3,
    )
    expect(made).toBeGreaterThan(1)
  },
)

test(
  'queued landings outlast a kill, and each lands once and in order',
  { tags: ['slow', 'posix'] },
  async ({ world }) => {
    const first = await TestEngine.start(world)
    const { task, git } = await projectIn(first, world, { 'muster.json': JSON.stringify({ check: GATE }) })
    const tasks = [await task({ a: '' }, { title: 'A' }), await task({ b: '' }, { title: 'B' })]
    for (const one of tasks) void one.land().catch(() => undefined)
    await until(() => world.pidOf('sleep 0.05'))
    await first.kill()
    const engine = await TestEngine.start(world)
    expect(await workflowsOf(engine)).toMatchObject(
      tasks.map(({ id }) => ({ kind: 'land', taskId: id, isPaused: false })),
    )
    world.write('home/go', '')
    for (const { id } of tasks) await taskReaches(engine, id, { stage: 'landed' })
    expect(git('log', '--format=%s')).toBe('B\nA\nChange')
    await engine.stop()
  },
)

test(
  'a fix round that a quit cuts off goes on to its landing after Continue',
  { tags: ['slow'] },
  async ({ world, model }) => {
    installStub(world, model)
    model.scripts.set('could not land', () => ({ text: 'Looking.', holds: true }))
    model.scripts.set('You were cut off', (dialect, body) => ({
      text: 'Fixing.',
      call: dialect.shell('touch fixed', body),
    }))
    const first = await TestEngine.start(world)
    const { projectId, onMain } = await projectIn(first, world, {
      'muster.json': JSON.stringify({ check: allExist('fixed') }),
    })
    const { id } = await startChat(first, projectId, '[[shell touch work]]')
    await taskReaches(first, id, { stage: 'review' })
    void first.call('tasks.land', { id, fixRounds: 1 }).catch(() => undefined)
    await expect.poll(() => model.holding).toBe(1)
    await first.stop()
    const engine = await TestEngine.start(world)
    await taskReaches(engine, id, { need: 'cut-off' })
    await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { stage: 'landed' })
    expect(onMain()).toEqual(['fixed', 'muster.json', 'work'])
    await engine.stop()
  },
)

test('a set-up that a crash cut off needs the user, and its agent starts after Continue', async ({
  world,
  model,
}) => {
  installStub(world, model)
  const first = await TestEngine.start(world)
  const { projectId } = await projectIn(first, world, { 'muster.json': JSON.stringify({ setup: GATE }) })
  const { id } = await startChat(first, projectId, '[[say Started]]')
  await taskReaches(first, id, { sessionId: /./, reason: 'Running its set-up.' })
  await first.kill()
  const engine = await TestEngine.start(world)
  await taskReaches(engine, id, { need: 'failed-setup', action: 'continue' })
  world.write('home/go', '')
  await engine.call('tasks.continue', { id })
  await taskReaches(engine, id, { stage: 'idle', lastReply: 'Started' })
  expect(model.turns).toHaveLength(1)
  await engine.stop()
})

test('a landing after a failed set-up says what the agent waits for', async ({ engine, world, model }) => {
  installStub(world, model)
  const { projectId } = await projectIn(engine, world, { 'muster.json': '{"setup": "false"}' })
  const { id } = await startChat(engine, projectId, '[[say Started]]')
  await taskReaches(engine, id, { need: 'failed-setup' })
  await expect(engine.call('tasks.land', { id })).rejects.toThrow(/waits for the set-up of/)
})

test('a retry that is refused leaves the timeline as it was', async ({ engine, world }) => {
  const { repository, task } = await projectIn(engine, world, { 'muster.json': '{"check": "false"}' })
  world.git(world.root, 'clone', '--bare', repository, 'backup.git')
  world.git(repository, 'remote', 'add', 'backup', world.path('backup.git'))
  const { id, land } = await task({ work: 'work' })
  await land({ remote: 'backup', fixRounds: 0 })
  await taskReaches(engine, id, { need: 'failed-landing', action: 'retry' })
  const before = await timelineOf(engine, id)
  world.git(repository, 'remote', 'remove', 'backup')
  await expect(engine.call('tasks.continue', { id })).rejects.toThrow(/remote/)
  expect(await timelineOf(engine, id)).toEqual(before)
})

test('a set-up that is skipped while it copies runs no command', async ({ engine, world }) => {
  const { projectId, repository } = await projectIn(engine, world, {
    'muster.json': '{"copy": "data", "setup": "touch ran"}',
  })
  for (let count = 0; count < 1500; count++) world.write(`${repository}/data/${count}`, '')
  const copying = new Promise<string>((resolve) =>
    engine.client.on(
      'event',
      (event) =>
        event.type === 'task.updated' && event.task.setup?.state === 'copying' && resolve(event.taskId),
    ),
  )
  const { id, path } = (await engine.call('tasks.start', { projectId, command: ['touch', 'started'] })).task
  await engine.call('tasks.setup', { id: await copying, skip: true })
  await until(() => existsSync(`${path}/started`))
  expect([engine.latest({ id })?.setup?.state, existsSync(`${path}/ran`)]).toEqual(['skipped', false])
})

test(
  'Stop Everything pauses starts and landings, stops what is launching, and holds through a restart',
  { tags: ['posix'] },
  async ({ world, model }) => {
    installStub(world, model)
    const first = await TestEngine.start(world)
    const { task, projectId, hook, onMain } = await projectIn(first, world, {
      'muster.json': JSON.stringify({ check: GATE }),
    })
    const landing = await task({ work: '' })
    const answer = landing.land()
    await taskReaches(first, landing.id, { reason: /^Checking/ })
    hook('post-checkout', `touch ~/hooked; ${GATE}`)
    const starting = await startChat(first, projectId, '[[say Started]]')
    await until(() => existsSync(world.path('home/hooked')))
    const launched = first.run('sleep 7006')
    const unstored = startChat(first, projectId, 'Late')
    expect(await first.call('engine.stopEverything', {})).toEqual({ stop: 'clean' })
    const ids = [landing.id, starting.id, (await unstored).id]
    expect([
      world.pidOf(/^sleep/),
      (await answer).landed,
      (await first.reaches(await launched, { state: 'exited' })).wish,
    ]).toEqual([undefined, false, 'stopped'])
    await first.stop()

    world.write('home/go', '')
    const engine = await TestEngine.start(world)
    expect([
      await engine.call('sessions.restore', {}),
      (await workflowsOf(engine)).map(({ isPaused }) => isPaused),
    ]).toEqual([{ sessions: [] }, [true, true, true]])
    for (const id of ids) await taskReaches(engine, id, { need: 'paused', action: 'continue' })
    await engine.call('workflows.cancel', { id: (await workflowsOf(engine)).at(-1)?.id ?? '' })
    for (const id of ids.slice(0, 2)) await engine.call('tasks.continue', { id })
    await taskReaches(engine, starting.id, { lastReply: 'Started' })
    await taskReaches(engine, landing.id, { stage: 'landed' })
    expect([onMain(), model.turns.length]).toEqual([['muster.json', 'work'], 1])
    await engine.stop()
  },
)

test(
  'a delegation that waits for its turn does not slip past Stop Everything, and a hook that was cut off runs again',
  { tags: ['posix'] },
  async ({ world, model }) => {
    installClaude(world, model, [])
    const engine = await TestEngine.start(world)
    const { task, hook } = await projectIn(engine, world)
    const sessionId = await engine.run('sleep 600', { taskId: (await task()).id })
    hook('post-checkout', `touch ~/hooked; ${GATE}; touch prepared`)
    const socket = connect(world.path('data/run/engine.sock'))
    const agent = clientOverLines(socket, socket)
    await agent.call('initialize', { role: 'agent', sessionId })
    const delegate = () => agent.call('agents.delegate', { prompt: '[[say Done]]', provider: 'claude' })
    const answers = Promise.allSettled([delegate(), delegate()])
    await until(() => existsSync(world.path('home/hooked')))
    await engine.call('engine.stopEverything', {})
    world.write('home/go', '')
    await answers
    socket.destroy()
    const children = (await engine.call('tasks.list', {})).tasks.filter(({ parentId }) => parentId)
    expect([children.map(({ need }) => need), model.turns]).toEqual([['paused', 'paused'], []])
    const { id, path } = children[0]
    await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { lastReply: 'Done' })
    expect(existsSync(`${path}/prepared`)).toBe(true)
    await engine.stop()
  },
)

test('a delete that is refused leaves the landing going', async ({ engine, world }) => {
  const { task } = await projectIn(engine, world, { 'muster.json': JSON.stringify({ check: GATE }) })
  const { id, land } = await task({ work: 'x' })
  const answer = land()
  await taskReaches(engine, id, { reason: /^Checking/ })
  await expect(engine.call('tasks.delete', { id })).rejects.toThrow('would lose')
  world.write('home/go', '')
  expect((await answer).landed).toBe(true)
})

test.for(['engine.stopEverything', 'sessions.stop'] as const)(
  '%s calls off "Continue then"',
  { tags: ['posix'] },
  async (method, { engine, world }) => {
    const task = await engine.task(world.repository())
    const failure = `usage limit reached|${Math.round(Date.now() / 1000) + 3600}`
    const id = await engine.run(
      `printf '\\033]7501;state=working\\033\\\\\\033]7501;state=error:msg=${Buffer.from(failure).toString('base64')}\\033\\\\'; sleep 600`,
      { taskId: task.id },
    )
    await until(() => engine.history(id).at(-1)?.limit)
    await engine.call('usage.continueAtReset', { id, continues: true })
    await taskReaches(engine, task.id, { stage: 'working', reason: /is at its usage limit until/ })
    await engine.call(method, method === 'sessions.stop' ? { id } : {})
    await taskReaches(engine, task.id, { need: 'failed-turn' })
    expect([await workflowsOf(engine), engine.history(id).at(-1)?.limit?.continues]).toEqual([[], false])
  },
)

test(
  'remembered results are bounded, an ended terminal comes back from the disk, and a deleted task leaves no record',
  { tags: ['slow', 'posix'] },
  async ({ engine, world }) => {
    const task = await engine.task(world.repository())
    const ids = []
    for (let count = 0; count < 13; count++) {
      ids.push(await engine.run(`echo screen ${count}`, { taskId: task.id }))
      await until(() => engine.history(ids.at(-1) ?? '').at(-1)?.stop)
    }
    expect(await engine.screen(ids[0] ?? '')).toBe('screen 0')
    await engine.call('checkpoints.create', { taskId: task.id })
    await engine.call('tasks.delete', { id: task.id })
    for (let count = 0; count < 40; count++)
      await engine.call('command.exec', {
        command: ['seq', '200000'],
        cwd: world.home,
        requestId: `${count}`,
      })
    const database = new DatabaseSync(world.path('data/muster.db'), { readOnly: true })
    const count = (table: string) => database.prepare(`SELECT count(*) AS count FROM ${table}`).get()?.count
    expect(['checkpoints', 'timeline', 'screens', 'recipes', 'process_trees'].map(count)).toEqual([
      0, 0, 0, 0, 0,
    ])
    expect(count('request_results')).toSatisfy((kept: number) => kept > 20 && kept < 34)
  },
)
