import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude, installStub } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { lines, projectIn } from '../support/projects'
import { CORE_AGENTS } from '../support/real-agents'
import { until } from '../support/until'
import { stagesOf, startChat, taskReaches, timelineOf } from '../support/work'

test(
  'a task goes from its start to Landed, stays so through a stop and a restart, and is to review once edited',
  { tags: ['posix'] },
  async ({ world, model }) => {
    installStub(world, model)
    const first = await TestEngine.start(world)
    const { projectId } = await projectIn(first, world, {
      'muster.json': '{"setup": "true", "run": "read -rn1; exit 1"}',
    })
    const { id, path, stage, lifecycle } = await startChat(first, projectId, '[[shell echo made > file]]', {
      title: 'Work',
    })
    expect([stage, lifecycle]).toEqual(['working', { state: 'creating' }])
    const { sessionId = '', lastReply, unread } = await taskReaches(first, id, { stage: 'review' })
    expect([
      lastReply,
      unread,
      (await first.call('sessions.get', { id: sessionId })).session.provider,
    ]).toEqual(['Tool finished.', true, 'stub'])

    const stopped = (await first.call('tasks.run', { id })).session.id
    expect((await first.call('sessions.stop', { id: stopped })).session.detail).toBe('Stopped')
    await first.type((await first.call('tasks.run', { id })).session.id, 'x')
    await taskReaches(first, id, { runProblem: 'Run failed: Exited with code 1.', sessionId })
    await first.call('sessions.markRead', { id: sessionId })
    await first.call('tasks.land', { id })
    expect(first.latest({ id })).toMatchObject({ stage: 'landed', action: 'archive', unread: false })
    await first.call('sessions.stop', { id: sessionId })
    await first.stop()
    expect(stagesOf(first, id)).toEqual(['working', 'review', 'working', 'landed'])

    const engine = await TestEngine.start(world)
    await taskReaches(engine, id, { stage: 'landed' })
    world.write(`${path}/file`, 'edited')
    await taskReaches(engine, id, { stage: 'review' })
    expect(await timelineOf(engine, id)).toEqual([
      'Created on muster/work, from main.',
      ...Array(2).fill(expect.stringMatching(/^(The set-up finished|Stub was started)\.$/)),
      'Stub finished a turn.',
      'Queued to land on main, by squash.',
      expect.stringMatching(/^Landed on main as \w{7}\.$/),
    ])
    await engine.stop()
  },
)

test(
  'work that reached the base in another way is landed, and a failed landing lasts as long as its cause',
  { tags: ['slow'] },
  async ({ engine, world }) => {
    const { task, git, repository } = await projectIn(engine, world)
    const [merged, squashed, stuck] = [await task(), await task({ s: 's' }), await task()]
    git('merge', world.commit(merged.path, { m: 'm' }))
    world.commit(stuck.path, { a: lines(40, { 1: 'own' }) })
    world.commit(repository, { s: 's', a: lines(40, { 1: 'main' }) })
    for (const { id } of [merged, squashed]) await taskReaches(engine, id, { stage: 'landed' })
    await stuck.land()
    await engine.stop()

    const next = await TestEngine.start(world)
    stuck.write({ more: 'm' })
    await until(() => next.latest(stuck)?.changes?.files === 2)
    expect(next.latest(stuck)).toMatchObject({
      need: 'failed-landing',
      reason: 'It did not land. There is a conflict with main in a.',
    })
    stuck.git('rebase', '-Xtheirs', 'main')
    await taskReaches(next, stuck.id, { stage: 'review', landing: undefined })
    await next.stop()
  },
)

test.for(CORE_AGENTS)(
  'a failed turn of $label pauses its queue, and Retry sends that prompt first',
  async (agent, { world, model }) => {
    const repository = world.repository()
    agent.install(world, model, [repository])
    let isDown = false
    model.scripts.set('First', () => (isDown ? { text: '', status: 400 } : { text: 'Begun.' }))
    const engine = await TestEngine.start(world)
    const projectId = (await engine.call('projects.add', { path: repository, trust: true })).project.id
    const { id } = await startChat(engine, projectId, '[[hold]]', { provider: agent.provider })
    const { sessionId = '' } = await taskReaches(engine, id, { sessionId: /./ })
    await expect.poll(() => model.holding, { timeout: 60_000 }).toBe(1)
    for (const text of ['First', '[[say Second]]', '[[say Third]]'])
      await engine.call('sessions.prompt', { id: sessionId, text })
    isDown = true
    model.release()
    await taskReaches(engine, id, { need: 'failed-turn', action: 'retry' })
    expect(engine.history(sessionId).at(-1)?.queue).toMatchObject([
      { status: 'paused' },
      { status: 'paused' },
    ])
    expect(JSON.stringify(model.turns)).not.toContain('[[say')

    isDown = false
    await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { stage: 'idle', lastReply: 'Third' })
    const replies = (await engine.items(sessionId))
      .filter(({ kind }) => kind === 'assistant')
      .map(({ text }) => text)
    expect([replies.slice(-3), stagesOf(engine, id)]).toEqual([
      ['Begun.', 'Second', 'Third'],
      ['working', 'needs-you', 'working', 'idle'],
    ])
    await engine.stop()
  },
)

test.for(CORE_AGENTS)(
  '$label in a terminal is cut off by a quit, carries on, and its last words are the task’s',
  { tags: ['posix'] },
  async (agent, { world, model }) => {
    const repository = world.repository()
    agent.install(world, model, [repository])
    model.scripts.set('You were cut off', () => ({ text: 'Carried on.' }))
    const first = await TestEngine.start(world)
    const projectId = (await first.call('projects.add', { path: repository, trust: true })).project.id
    const { id } = (
      await first.call('tasks.start', { projectId, provider: agent.provider, prompt: '[[hold]]' })
    ).task
    await expect.poll(() => model.holding, { timeout: 60_000 }).toBe(1)
    await first.reaches(first.latest({ id })?.sessionId ?? '', { state: 'busy', conversationId: /./ })
    await first.stop()

    const engine = await TestEngine.start(world)
    await engine.call('sessions.restore', {})
    await taskReaches(engine, id, {
      need: 'cut-off',
      action: 'continue',
      reason: 'Cut off when Muster quit.',
    })
    await engine.call('tasks.continue', { id })
    await taskReaches(engine, id, { stage: 'idle', lastReply: 'Carried on.' })
    await engine.stop()
  },
)

test('a prompt behind a turn that was stopped or cut off waits, also after a resume, and a new one does not', async ({
  world,
  model,
}) => {
  installStub(world, model)
  const first = await TestEngine.start(world)
  const { id } = await startChat(first, (await projectIn(first, world)).projectId, '[[hold]]')
  const { sessionId = '' } = await taskReaches(first, id, { sessionId: /./ })
  const queueBehindHold = async (text: string) => {
    await expect.poll(() => model.holding).toBe(1)
    await first.call('sessions.prompt', { id: sessionId, text })
  }
  await queueBehindHold('[[say Behind a stop]]')
  await first.call('sessions.interrupt', { id: sessionId })
  await taskReaches(first, id, { need: 'paused-queue', reason: '1 prompt is paused.' })
  await expect.poll(() => model.holding).toBe(0)
  await first.call('sessions.prompt', { id: sessionId, text: '[[hold]] again' })
  await queueBehindHold('[[say Behind a crash]]')
  await first.kill()

  const engine = await TestEngine.start(world)
  await engine.call('sessions.resume', { id: sessionId })
  await engine.call('sessions.prompt', { id: sessionId, text: '[[say New]]' })
  await taskReaches(engine, id, { need: 'paused-queue', lastReply: 'New' })
  await engine.call('tasks.dismiss', { id })
  await taskReaches(engine, id, { stage: 'idle' })
  expect(JSON.stringify(model.turns)).not.toContain('Behind')
  await engine.stop()
})

test(
  'a start that cannot work is refused with nothing made, and one that fails later is retried where it stopped',
  { tags: ['posix'] },
  async ({ world, model }) => {
    installStub(world, model)
    const engine = await TestEngine.start(world)
    const { projectId, git } = await projectIn(engine, world, { a: 'a', '.gitattributes': 'a filter=gate\n' })
    await expect(engine.call('tasks.start', { projectId, command: ['no-such-agent'] })).rejects.toMatchObject(
      {
        kind: 'not_found',
      },
    )
    await expect(startChat(engine, projectId, '\x1b')).rejects.toThrow('The prompt is empty')
    await expect(engine.session({ provider: 'stub', mode: 'chat', prompt: '\x1b' })).rejects.toThrow(
      'The prompt is empty',
    )
    await expect(startChat(engine, projectId, 'Go', { when: 'later' as never })).rejects.toMatchObject({
      kind: 'invalid',
    })
    expect([(await engine.call('tasks.list', {})).tasks, world.pidOf(/model-acp/)]).toEqual([[], undefined])

    for (const [key, value] of Object.entries({
      smudge: 'test ! -e ~/closed && cat',
      clean: 'cat',
      required: 'true',
    }))
      git('config', `filter.gate.${key}`, value)
    world.write('home/closed', '')
    const [kept, deleted] = [
      await startChat(engine, projectId, '[[say Started]]'),
      await startChat(engine, projectId, 'Go'),
    ]
    for (const { id } of [kept, deleted])
      await taskReaches(engine, id, { need: 'failed-start', reason: /could not be checked out/ })
    await expect(engine.call('tasks.land', { id: kept.id })).rejects.toThrow('not been checked out')
    await engine.call('tasks.delete', { id: deleted.id })
    rmSync(world.path('home/closed'))
    await engine.call('tasks.continue', { id: kept.id })
    await taskReaches(engine, kept.id, { stage: 'idle', lastReply: 'Started' })
    expect([world.read(`${kept.path}/a`), await engine.call('workflows.list', {})]).toEqual([
      'a',
      { workflows: [] },
    ])
    await engine.stop()
  },
)

test(
  'an agent that was started by hand carries on after a quit or Stop Everything, and its queue follows it',
  { tags: ['slow', 'posix'] },
  async ({ world, model }) => {
    const repository = world.repository()
    installClaude(world, model, [repository])
    model.scripts.set('You were cut off', () => ({ text: 'Carried on.' }))
    const startByHand = async (engine: TestEngine) => {
      const { id } = await engine.task(repository)
      const shell = await engine.shell({ taskId: id })
      await engine.type(shell, 'claude "[[hold]]"\r')
      await expect.poll(() => model.holding, { timeout: 60_000 }).toBe(1)
      await engine.reaches(shell, { state: 'busy', conversationId: /./ })
      return { id, shell }
    }
    const first = await TestEngine.start(world)
    const quit = await startByHand(first)
    await first.call('sessions.prompt', { id: quit.shell, text: '[[say Queued]]' })
    await first.stop()

    const engine = await TestEngine.start(world)
    await engine.call('sessions.restore', {})
    await engine.call('tasks.continue', { id: quit.id })
    await taskReaches(engine, quit.id, { stage: 'idle', lastReply: 'Queued' })

    const stopped = await startByHand(engine)
    await engine.call('engine.stopEverything', {})
    await taskReaches(engine, stopped.id, { need: 'cut-off' })
    await engine.call('tasks.continue', { id: stopped.id })
    await taskReaches(engine, stopped.id, { stage: 'idle', lastReply: 'Carried on.' })
    await engine.stop()
  },
)

test(
  'a custom command is retried with its prompt, and its failure is over once its work is merged',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const { projectId, git } = await projectIn(engine, world)
    const command = ['bash', '-c', 'echo "$1" >> ~/ran; read -rn1; exit 1', 'agent']
    const { id, path } = (await engine.call('tasks.start', { projectId, prompt: 'Do it', command })).task
    const fail = async () => {
      const { sessionId = '' } = await taskReaches(engine, id, { reason: /reports nothing/ })
      await engine.type(sessionId, 'x')
      await taskReaches(engine, id, { need: 'failed-turn' })
    }
    await fail()
    await engine.call('tasks.continue', { id })
    await fail()
    expect(world.read('home/ran')).toBe('Do it\nDo it\n')
    git('merge', world.commit(path, { m: 'm' }))
    await taskReaches(engine, id, { stage: 'landed' })
    expect((await timelineOf(engine, id)).at(-1)).toBe('Its changes have reached main.')
  },
)

test(
  'a prompt behind half-typed text needs the user, and a silent agent that a quit ends may have been at work',
  { tags: ['posix'] },
  async ({ world }) => {
    const first = await TestEngine.start(world)
    const { projectId } = await projectIn(first, world)
    const { id } = (await first.call('tasks.start', { projectId, command: ['cat'] })).task
    const { sessionId = '' } = await taskReaches(first, id, { reason: /reports nothing/ })
    await first.type(sessionId, 'half')
    await first.call('sessions.prompt', { id: sessionId, text: 'Next' })
    expect(await taskReaches(first, id, { stage: 'needs-you' })).toMatchObject({
      action: 'answer',
      reason: 'A prompt waits until you send or clear what you have typed.',
    })
    await first.type(sessionId, '\r')
    await taskReaches(first, id, { stage: 'idle' })
    await first.stop()
    const engine = await TestEngine.start(world)
    await taskReaches(engine, id, { stage: 'idle', reason: /may have been at work when Muster ended/ })
    await engine.stop()
  },
)
