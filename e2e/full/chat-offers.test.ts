import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { startChat } from '../support/conformance'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS, OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

const [CLAUDE, CODEX] = CORE_AGENTS
const PI = OTHER_AGENTS.filter(({ provider }) => provider === 'pi')
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const SKILL =
  '---\nname: groom\ndescription: Grooms a walrus\nargument-hint: "[tusk]"\n---\nPolish each tusk twice.\n'

test.for([...CORE_AGENTS, ...PI])(
  '$label lists its skills, and runs one',
  async (agent, { world, model }) => {
    const files = { '.claude/skills/groom/SKILL.md': SKILL, '.agents/skills/groom/SKILL.md': SKILL }
    const { engine, id, lastRequest } = await startChat(agent, world, model, files)
    const { commands } = await engine.call('chat.commands', { id })
    const skill = commands.find(({ name }) => name.endsWith('groom'))
    expect(skill?.description).toContain('Grooms a walrus')
    if (agent === CLAUDE) expect(skill?.argumentHint).toBe('[tusk]')
    expect(commands.map(({ name }) => name)).toContain('compact')
    await engine.turn(id, `/${skill?.name} left`)
    expect(lastRequest()).toContain('Polish each tusk twice')
    await engine.call('sessions.stop', { id })
    expect(await engine.call('chat.commands', { id })).toEqual({ commands })
    await engine.stop()
  },
)

test.for([...CORE_AGENTS, ...OLD_AGENTS])(
  '$label plans until its plan is approved, and does not plan again after a restart',
  async (agent, { world, model }) => {
    const { engine, id, send, lastRequest } = await startChat(agent, world, model)
    const plan = '1. Feed the walrus'
    model.scripts.set('Think ahead', (_, body) => {
      if (agent.provider === 'codex') return { text: `<proposed_plan>\n${plan}\n</proposed_plan>` }
      // Claude Code tells the model which file to write its plan to.
      world.write(/home\/\.claude\/plans\/[\w-]+\.md/.exec(JSON.stringify(body))?.[0] ?? '', plan)
      return { text: 'Here it is.', call: { name: 'ExitPlanMode', input: {} } }
    })
    await engine.call('sessions.setPermissions', { id, permissions: 'plan' })
    await send('Think ahead')
    const first = await engine.request(id)
    expect(first).toMatchObject({ title: 'Go ahead with this plan?', text: expect.stringContaining(plan) })
    expect(lastRequest()).toMatch(/plan mode/i)
    await engine.call('requests.answer', { id: first.id, option: 'deny', text: 'Mind the otter' })
    await engine.reaches(id, { state: 'idle', permissions: 'plan' })
    expect(lastRequest()).toContain('Mind the otter')

    await send('Think ahead')
    await engine.request(id)
    await engine.call('sessions.interrupt', { id })
    await engine.reaches(id, { state: 'idle', outcome: 'interrupted', permissions: 'plan' })

    await send('Think ahead')
    await engine.call('requests.answer', {
      id: (await engine.request(id)).id,
      option: agent.provider === 'codex' ? 'allow' : 'allow-edits',
    })
    // Codex is back with its own default, which is to edit.
    await engine.reaches(id, {
      state: 'idle',
      outcome: 'done',
      permissions: agent.provider === 'codex' ? undefined : 'edit',
    })
    await engine.call('sessions.stop', { id })
    await engine.call('sessions.resume', { id })
    await engine.turn(id, 'Again')
    expect((await engine.call('chat.options', { id })).current.permissions).toBe('edit')
    if (agent.provider === 'codex')
      expect(
        lastRequest()
          .match(/# Plan Mode|Collaboration Mode: Default/g)
          ?.at(-1),
      ).toMatch(/Default/)
    await engine.stop()
  },
)

test('Codex cannot write while it plans, and refuses to plan in a terminal', async ({ world, model }) => {
  const { engine, id, task } = await startChat(CODEX, world, model)
  expect(await engine.turn(id, '/plan [[sandboxed touch early]]')).toMatchObject({ permissions: 'plan' })
  expect(existsSync(`${task.path}/early`)).toBe(false)
  await engine.call('sessions.setPermissions', { id, permissions: 'edit' })
  await engine.turn(id, '[[sandboxed touch late]]')
  expect(existsSync(`${task.path}/late`)).toBe(true)
  await expect(
    engine.call('sessions.create', { provider: 'codex', taskId: task.id, permissions: 'plan' }),
  ).rejects.toThrow(/only as a chat/)
  await engine.stop()
})

test.for(CORE_AGENTS)(
  '$label’s lasting approval names its rule, and holds in another task',
  async (agent, { world, model }) => {
    const { engine, id, task, send } = await startChat(agent, world, model)
    await send('Go [[shell git tag walrus -f]]')
    const request = await engine.request(id)
    expect(request.options.find((option) => option.id === 'allow-always')?.description).toContain('git tag')
    await engine.call('requests.answer', { id: request.id, option: 'allow-always' })
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
    expect((await engine.call('review.changes', { taskId: task.id })).files).toEqual([])

    const other = (await engine.call('tasks.create', { projectId: task.projectId, title: 'Other' })).task
    const second = await engine.session({ provider: agent.provider, taskId: other.id, mode: 'chat' })
    await engine.turn(second, 'Go [[shell git tag walrus -f]]')
    expect((await engine.items(second)).filter(({ kind }) => kind === 'tool')).toMatchObject([
      { status: 'done' },
    ])
    await engine.stop()
  },
)

test('Codex’s rate limit is on its session', async ({ world, model }) => {
  const { engine, id } = await startChat(CODEX, world, model)
  const { usage } = await engine.turn(id, '[[limit 3600]]')
  expect(usage?.rateLimits).toEqual([
    { name: '5-hour', usedPercent: 100, resetsAt: expect.closeTo(Date.now() + 3600_000, -5) },
  ])
  await engine.stop()
})

test('Claude Code’s rate limit is on its session', async ({ world, model }) => {
  const subscribed = {
    ...CLAUDE,
    install: (...given: Parameters<typeof CLAUDE.install>) => {
      CLAUDE.install(...given)
      delete world.env.ANTHROPIC_AUTH_TOKEN
      world.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy'
    },
  }
  const { engine, id } = await startChat(subscribed, world, model)
  const { usage } = await engine.turn(id, '[[limit 3600]]')
  expect(usage?.rateLimits).toEqual([
    { name: '5-hour', usedPercent: 100, resetsAt: expect.closeTo(Date.now() + 3600_000, -5) },
  ])
  await engine.stop()
})

test.for(
  [...CORE_AGENTS, ...PI, ...OTHER_AGENTS.filter(({ provider }) => /copilot|qwen/.test(provider))].flatMap(
    (agent) => (['chat', 'terminal'] as const).map((mode) => ({ ...agent, mode })),
  ),
)(
  '$label starts in $mode mode with an image, which goes with its task',
  async ({ provider, install, mode }, { world, model }) => {
    const repository = world.repository('api')
    install(world, model, [repository])
    if (provider === 'pi') {
      const models = JSON.parse(world.read('home/.pi/agent/models.json'))
      models.providers.scripted.models[0].input = ['text', 'image']
      world.write('home/.pi/agent/models.json', JSON.stringify(models))
    }
    if (provider === 'qwen') {
      const settings = JSON.parse(world.read('home/.qwen/settings.json'))
      settings.modelProviders.openai[0].generationConfig = { modalities: { image: true } }
      world.write('home/.qwen/settings.json', JSON.stringify(settings))
    }
    const engine = await TestEngine.start(world)
    const { project } = await engine.call('projects.add', { path: repository, trust: true })
    const start = {
      projectId: project.id,
      provider,
      mode,
      images: [{ mimeType: 'image/png' as const, data: PIXEL }],
    }
    await expect(engine.call('tasks.start', start)).rejects.toThrow(/what to do with the images/)
    const { task } = await engine.call('tasks.start', { ...start, prompt: '- Look at the walrus' })
    await until(() => model.turns.length)
    expect(JSON.stringify(model.turns[0])).toMatch(/iVBORw0KGgo|image\/jpeg/)
    const kept = `${world.env.MUSTER_HOME}/tasks/${task.id}/images`
    expect(existsSync(kept)).toBe(true)
    await engine.call('tasks.delete', { id: task.id })
    await until(() => !existsSync(kept))
    await engine.stop()
  },
)

test.for(['ask', 'edit', 'bypass'])(
  'Codex returns from planning to %s, whatever has restarted it',
  async (permissions, { world, model }) => {
    const { engine, id, send } = await startChat(CODEX, world, model)
    model.scripts.set('Think ahead', () => ({ text: '<proposed_plan>\nFeed it\n</proposed_plan>' }))
    await engine.call('sessions.setPermissions', { id, permissions })
    await engine.turn(id, '/plan look')
    if (permissions === 'ask') await engine.call('sessions.clear', { id })
    await engine.call('sessions.stop', { id })
    await engine.call('sessions.resume', { id })
    await send('Think ahead')
    await engine.decide(id, 'allow')
    await engine.reaches(id, { state: 'idle', outcome: 'done', permissions })
    expect((await engine.call('chat.options', { id })).current.permissions).toBe(permissions)
    await engine.stop()
  },
)

test('what a command or the model changes in Claude Code is shown, and outlasts a restart', async ({
  world,
  model,
}) => {
  const { engine, id, lastRequest, modelUsed } = await startChat(CLAUDE, world, model)
  model.scripts.set('Think ahead', () => ({ text: 'I will.', call: { name: 'EnterPlanMode', input: {} } }))
  await engine.turn(id, '/model second')
  await engine.turn(id, '/effort low')
  const wanted = { model: 'second', reasoning: 'low', permissions: 'plan' }
  expect(await engine.turn(id, 'Think ahead')).toMatchObject(wanted)
  await engine.call('sessions.stop', { id })
  await engine.call('sessions.resume', { id })
  await engine.turn(id, 'Again')
  expect((await engine.call('chat.options', { id })).current).toEqual(wanted)
  expect([modelUsed(), lastRequest()]).toMatchObject([
    expect.stringContaining('second'),
    expect.stringContaining('effort":"low"'),
  ])
  await engine.stop()
})

test('Claude Code offers no lasting approval where it would not read the rule', async ({ world, model }) => {
  const repository = world.repository('api')
  CLAUDE.install(world, model, [])
  const engine = await TestEngine.start(world)
  const task = await engine.task(repository)
  const id = await engine.session({
    provider: 'claude',
    taskId: task.id,
    mode: 'chat',
    prompt: '[[shell git tag walrus]]',
  })
  expect((await engine.request(id)).options.map((option) => option.id)).toEqual([
    'allow',
    'allow-session',
    'deny',
  ])
  await engine.stop()
})
