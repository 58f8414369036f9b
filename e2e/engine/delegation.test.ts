import { connect } from 'node:net'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect, onTestFinished } from 'vitest'
import { clientOverLines } from '../../src/main/api/rpc/line-client'
import { installStub } from '../support/agents'
import { MUSTER } from '../support/cli'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS } from '../support/real-agents'
import { until } from '../support/until'
import type { World } from '../support/world'

async function toolsOf(world: World, sessionId: string) {
  const client = new Client({ name: 'test', version: '1' })
  await client.connect(
    new StdioClientTransport({
      command: MUSTER[0],
      args: [MUSTER[1], 'mcp'],
      env: { ...world.env, MUSTER_SESSION_ID: sessionId },
    }),
  )
  onTestFinished(() => client.close())
  return async (name: string, input = {}): Promise<any> => {
    const { content, isError }: any = await client.callTool({ name, arguments: input })
    if (isError) throw new Error(content[0].text)
    return name === 'read_task' ? content[0].text : JSON.parse(content[0].text)
  }
}

test.for(CORE_AGENTS)(
  'real $label delegates a task, waits for it and reads its result',
  async (agent, { world, model }) => {
    const repository = world.repository()
    for (const { install } of CORE_AGENTS) install(world, model, [repository])
    world.settings({ delegation: true })
    const other = agent.provider === 'claude' ? 'codex' : 'claude'
    const tool = (name: string) =>
      agent.provider === 'claude' ? `mcp__muster__${name}` : `mcp__muster.${name}`
    const engine = await TestEngine.start(world)
    const childOf = async () =>
      (await engine.call('sessions.list', {})).sessions.find(({ parentId }) => parentId)
    const input = { provider: other, title: 'Count otters', prompt: '[[say Seven otters]]' }
    model.scripts.set('Hand it on', () => ({
      text: 'Delegating.',
      call: { name: tool('create_task'), input },
    }))

    const task = await engine.task(repository)
    const id = await engine.session({
      provider: agent.provider,
      taskId: task.id,
      mode: 'chat',
      prompt: 'Hand it on',
    })
    expect((await engine.decide(id, 'allow')).input).toContain('Count otters')
    const child = await until(childOf, () => engine.screen(id))
    expect(child).toMatchObject({ provider: other, parentId: id, depth: 1, permissions: 'ask' })
    expect((await engine.call('tasks.list', {})).tasks[1]).toMatchObject({
      title: 'Count otters',
      parentId: task.id,
      base: task.branch,
    })
    await engine.reaches(id, { state: 'idle' })

    model.scripts.set('Wait for it', () => ({
      text: 'Waiting.',
      call: { name: tool('wait_for_task'), input: { id: child.id } },
    }))
    await engine.call('sessions.prompt', { id, text: 'Wait for it' })
    if (agent.provider === 'claude') await engine.decide(id, 'allow')
    await engine.reaches(id, { state: 'idle' })
    expect(JSON.stringify(model.turns.at(-1)?.body)).toMatch(/reply\\+":\\+"Seven otters/)
    await engine.stop()
    expect(world.processes()).toEqual([])
  },
)

test('delegation stops at its limits, and an agent reaches only its own tasks', async ({ world, model }) => {
  installStub(world, model)
  world.settings({ delegationDepth: 2, delegationChildren: 2 })
  const engine = await TestEngine.start(world)
  const id = await engine.session({
    provider: 'stub',
    mode: 'chat',
    taskId: (await engine.task(world.repository())).id,
  })
  const call = await toolsOf(world, id)

  const made = await Promise.allSettled(
    [1, 2, 3].map((number) => call('create_task', { prompt: `[[say Part ${number}]]` })),
  )
  const [first, second] = made.flatMap((result) => (result.status === 'fulfilled' ? result.value : []))
  expect(made.flatMap((result) => (result.status === 'rejected' ? result.reason.message : []))).toEqual([
    expect.stringContaining('2 tasks running at most'),
  ])
  expect(await call('wait_for_task', { id: first.id })).toMatchObject({
    state: 'idle',
    reply: expect.stringMatching(/^Part \d$/),
  })
  await call('send_prompt', { id: first.id, text: '[[error 401]]' })
  expect(await call('wait_for_task', { id: first.id })).toMatchObject({
    trouble: 'failed',
    problem: expect.stringContaining('The turn failed.'),
  })
  expect(await call('send_prompt', { id: first.id, text: '/clear [[hold]]' })).toEqual({
    delivery: 'confirmed',
  })
  expect(await call('wait_for_task', { id: first.id, timeoutSeconds: 0 })).toMatchObject({
    state: 'busy',
    timedOut: true,
  })
  expect(await call('read_task', { id: first.id })).toContain('> \\/clear')
  expect(await call('stop_task', { id: first.id })).toMatchObject({ state: 'exited' })

  const asChild = await toolsOf(world, second.id)
  const grandchild = await asChild('create_task', { prompt: 'Deeper' })
  await expect(
    (await toolsOf(world, grandchild.id))('create_task', { prompt: 'Deeper still' }),
  ).rejects.toThrow('2 deep at most')
  for (const stranger of [id, first.id])
    await expect(asChild('send_prompt', { id: stranger, text: 'Hi' })).rejects.toThrow(
      'only reach the sessions that it started',
    )
  expect(await call('list_tasks')).toHaveLength(3)
  await engine.stop()
})

test('the agent role cannot answer, type, run or widen anything, nor be left', async ({ engine, world }) => {
  const id = await engine.shell()
  const socket = connect(world.path('data/run/engine.sock'))
  const agent = clientOverLines(socket, socket)
  await agent.call('initialize', { role: 'agent', sessionId: id })
  await agent.call('initialize', { role: 'owner' })
  for (const [method, params] of [
    ['requests.answer', { id: 'any', option: 'allow' }],
    ['terminal.write', { id, data: 'eAo=' }],
    ['sessions.setPermissions', { id, permissions: 'bypass' }],
    ['sessions.create', { provider: 'shell', cwd: world.home }],
    ['settings.update', { values: {} }],
    ['command.exec', { command: ['true'], cwd: '/' }],
    ['projects.add', { path: world.home, trust: true }],
  ] as any)
    await expect(agent.call(method, params)).rejects.toMatchObject({ kind: 'untrusted' })
  await expect(agent.call('agents.delegate', { prompt: 'x', provider: 'pi' })).rejects.toThrow(
    'could do more than you may',
  )
})

test(
  'a plan that an agent proposes arrives held, with its order',
  { tags: ['slow'] },
  async ({ world, model }) => {
    installStub(world, model)
    const engine = await TestEngine.start(world)
    const parent = await engine.task(world.repository())
    const call = await toolsOf(
      world,
      await engine.session({ provider: 'stub', mode: 'chat', taskId: parent.id }),
    )
    const propose = (...tasks: object[]) =>
      call('propose_plan', { tasks: tasks.map((task) => ({ prompt: 'Do it', ...task })) })
    await expect(propose({ title: 'A', after: [2] }, { title: 'B', after: [1] })).rejects.toThrow(
      '"A" after "B" after "A"',
    )
    const answer = await propose(
      { title: 'Schema', key: 'db' },
      { title: 'API', after: ['db'] },
      { title: 'Page', after: [2] },
    )
    expect(answer).toMatchObject({
      note: expect.stringContaining('held for the user'),
      held: [{ after: [] }, { after: ['Schema'] }, { after: ['API'] }],
    })
    const held = { when: 'held', isProposed: true, parentId: parent.id, finish: 'review' }
    expect((await engine.call('tasks.list', {})).tasks.slice(1)).toMatchObject([held, held, held])
    await engine.stop()
  },
)
