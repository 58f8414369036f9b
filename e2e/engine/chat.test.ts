import { join } from 'node:path'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { promptStub } from '../support/stubs'
import { until } from '../support/until'
import { isWindows } from '../support/world'

const faulty = (fault = '') => ({
  provider: 'custom',
  mode: 'chat' as const,
  command: ['node', join(import.meta.dirname, '../support/faulty-acp.cjs'), fault],
})

test.for([
  ['exits', /code 3: No such login: \[hidden\]/],
  ['hangs', /did not start within 3 s: A banner/],
  ['babbles', /something other than its protocol: <html>/],
] as const)(
  'an agent that %s at its start gives the reason, and keeps its prompt for a resume',
  async ([fault, detail], { world }) => {
    Object.assign(world.env, { MUSTER_CHAT_TIMEOUT_MS: '3000', SOME_API_KEY: 'dummy-secret' })
    const engine = await TestEngine.start(world)
    const id = await engine.session({ ...faulty(fault), prompt: 'Hello' })
    expect(
      await engine.reaches(id, { state: 'exited', outcome: 'failed', detail, unread: true }),
    ).toMatchObject({ queue: [{ preview: 'Hello' }] })
    expect(world.pidOf(/faulty-acp/)).toBeUndefined()
    world.write('home/mended', '')
    await engine.call('sessions.resume', { id })
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
    expect(world.read('home/prompts')).toBe('"Hello"\n')
    await engine.stop()
  },
)

test.for([
  ['crash', isWindows ? /code 1/ : /SIGKILL/],
  ['babble', /something other than its protocol: rubbish/],
  ['ignore', /did not stop within 3 s/],
] as const)(
  'an agent that is told to %s in a turn is ended, and its conversation is kept',
  async ([text, detail], { world }) => {
    world.env.MUSTER_CHAT_TIMEOUT_MS = '3000'
    const engine = await TestEngine.start(world)
    const id = await engine.session({ ...faulty(), prompt: text })
    await until(() => world.read('home/prompts'))
    if (text === 'ignore') await engine.call('sessions.interrupt', { id })
    await engine.reaches(id, { state: 'exited', outcome: 'failed', detail })
    const items = await engine.items(id)
    expect([items[0], items.at(-1)]).toMatchObject([
      { kind: 'user', text },
      { kind: 'notice', isError: true },
    ])
    await engine.call('sessions.resume', { id })
    expect(await engine.turn(id, 'fine')).toMatchObject({ outcome: 'done' })
    await engine.stop()
  },
)

test('an answer reaches its own request, once, and is logged', async ({ engine, world }) => {
  const id = await engine.session({ ...faulty(), prompt: 'ask' })
  const list = async () => (await engine.call('requests.list', {})).requests
  await expect
    .poll(list)
    .toMatchObject([{ command: 'echo first', sessionId: id }, { command: 'echo second' }])
  const [first, second] = await list()
  const answer = (request: typeof first, option: string) =>
    engine.call('requests.answer', { id: request?.id ?? '', option })
  await expect(answer(second, 'yes')).rejects.toMatchObject({
    kind: 'invalid',
    message: expect.stringContaining('allow_once'),
  })
  await answer(second, 'allow_once')
  await expect(answer(second, 'allow_once')).rejects.toMatchObject({ kind: 'not_found' })
  expect(await engine.reaches(id, { state: 'waiting' })).toMatchObject({ detail: 'Approve: echo first' })

  await engine.call('sessions.interrupt', { id })
  await engine.reaches(id, { state: 'idle', outcome: 'interrupted' })
  await engine.call('sessions.prompt', { id, text: 'ask again' })
  await engine.request(id)
  await expect(answer(first, 'allow_once')).rejects.toMatchObject({ kind: 'not_found' })
  expect(world.read('home/answers')).toBe('second allow_once\nfirst cancelled\n')
  expect((await engine.call('requests.log', {})).answers).toMatchObject([
    { command: 'echo second', effect: 'allow', client: 'test' },
  ])
  await engine.call('sessions.stop', { id })
  expect(await list()).toEqual([])
})

test(
  'a session that waits without a channel is listed, and cannot be answered from outside',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const id = await engine.session({ provider: 'custom', command: promptStub(world).command })
    await engine.reaches(id, { state: 'idle' })
    await engine.type(id, '\x02')
    const list = async () => (await engine.call('requests.list', {})).requests
    await expect.poll(list).toMatchObject([{ sessionId: id, kind: 'attention', options: [] }])
    await expect(
      engine.call('requests.answer', { id: (await list())[0]?.id ?? '', option: 'allow' }),
    ).rejects.toMatchObject({ kind: 'unsupported' })
    await expect(engine.call('sessions.setModel', { id, model: 'm' })).rejects.toMatchObject({ kind: 'busy' })
    await engine.type(id, '\x02')
    await expect.poll(list).toEqual([])
    await expect(engine.call('sessions.setModel', { id, model: 'm' })).rejects.toMatchObject({
      kind: 'unsupported',
    })
  },
)

test(
  'queued prompts follow each other without a moment of idleness',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const id = await engine.session({ ...faulty(), prompt: 'hold' })
    for (const text of ['one', 'two'])
      expect(await engine.call('sessions.prompt', { id, text })).toMatchObject({ delivery: 'queued' })
    await until(() => world.read('home/prompts'))
    process.kill(await until(() => world.pidOf(/^\S*node .*faulty-acp/)), 'SIGUSR2')
    await engine.reaches(id, { state: 'idle' })
    expect([world.read('home/prompts'), engine.states(id)]).toEqual([
      '"hold"\n"one"\n"two"\n',
      ['starting', 'busy', 'idle'],
    ])
  },
)

test('a long conversation is paged, and a viewer that it outruns starts afresh', async ({ engine }) => {
  const id = await engine.session(faulty())
  await engine.call('chat.open', { id })
  await engine.turn(id, 'flood')
  const positions: number[] = []
  for (let hasEarlier = true; hasEarlier;) {
    const page = await engine.call('chat.history', { id, before: positions[0] })
    positions.unshift(...page.items.map(({ position }) => position))
    hasEarlier = page.hasEarlier
  }
  expect(positions).toEqual(Array.from({ length: 3002 }, (_, index) => index))
  await expect
    .poll(
      () =>
        engine.messages.findLast(({ method }) => /^chat\.(items|reset)/.test(method))?.params.items.at(-1)
          .title,
    )
    .toBe('Tool 2999')
})

test.for([
  [
    'fails',
    true,
    `${isWindows ? "[Console]::Error.Write('broken')" : 'echo broken >&2'}; exit 4`,
    /failed with code 4: broken/,
    '',
  ],
  ['is not trusted', false, 'touch ran', /has not been trusted/, '"Hello"\n'],
] as const)(
  'a beforeTurn command that %s is explained',
  async ([, trust, beforeTurn, notice, prompts], { engine, world }) => {
    const cwd = world.repository('api', { 'muster.json': JSON.stringify({ beforeTurn }) })
    await engine.call('projects.add', { path: cwd, trust })
    const id = await engine.session({ ...faulty(), cwd, prompt: 'Hello' })
    await engine.reaches(id, { state: 'idle' })
    expect((await engine.items(id)).slice(0, 2)).toMatchObject([
      { text: 'Hello' },
      { kind: 'notice', text: expect.stringMatching(notice) },
    ])
    expect([world.read('home/api/prompts'), world.git(cwd, 'status', '--porcelain', 'ran')]).toEqual([
      prompts,
      '',
    ])
  },
)

test(
  'a message that was being prepared when the engine was killed is marked as not sent',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const cwd = world.repository('api', { 'muster.json': '{"beforeTurn": "sleep 7001"}' })
    await engine.call('projects.add', { path: cwd, trust: true })
    const id = await engine.session({ ...faulty(), cwd, prompt: 'Hello' })
    await until(() => world.pidOf('sleep 7001'))
    await engine.kill()
    await expect.poll(() => world.processes()).toEqual([])
    const next = await TestEngine.start(world)
    expect(await next.items(id)).toMatchObject([{ text: 'Hello', status: 'not-sent' }])
    expect((await next.call('sessions.get', { id })).session.queue).toBeUndefined()
    await next.stop()
  },
)

test(
  'in a terminal, a prompt is prepared before it is pasted, and stays when that is interrupted',
  { tags: ['posix'] },
  async ({ engine, world }) => {
    const cwd = world.repository('api', {
      'muster.json': '{"beforeTurn": "touch ~/began; until [ -e ~/go ]; do sleep 0.05; done; echo fresh"}',
    })
    await engine.call('projects.add', { path: cwd, trust: true })
    const { command, submitted } = promptStub(world)
    const id = await engine.session({ provider: 'custom', command, cwd })
    await engine.reaches(id, { state: 'idle' })
    const { promptId } = await engine.call('sessions.prompt', { id, text: 'Hello' })
    await expect(engine.call('sessions.clear', { id })).rejects.toMatchObject({ kind: 'busy' })
    await engine.call('sessions.interrupt', { id })
    await expect
      .poll(() => engine.history(id).at(-1)?.queue)
      .toMatchObject([{ status: 'paused', waits: 'Not sent. It was interrupted.' }])
    world.write('home/go', '')
    await engine.call('prompts.update', { sessionId: id, id: promptId })
    await expect.poll(submitted).toMatchObject([{ text: expect.stringMatching(/^Hello\n\n.*\nfresh$/) }])
  },
)
