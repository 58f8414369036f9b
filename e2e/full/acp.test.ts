import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { qwen } from '../../src/main/providers/qwen'
import { more } from '../support/agents'
import { startChat } from '../support/conformance'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

const agents = (...labels: string[]) => OTHER_AGENTS.filter(({ label }) => labels.includes(label))
const [COPILOT, QWEN] = agents('Copilot CLI', 'Qwen Code')
const [OPENCODE] = agents('OpenCode 2')
const STORES: Record<string, string> = {
  copilot: 'home/.copilot/session-state',
  qwen: 'home/.qwen/projects',
  opencode: 'home/.local/share/opencode',
}

const lists = (engine: TestEngine, id: string, command: string) =>
  until(async () =>
    (await engine.call('chat.commands', { id })).commands.find(({ name }) => name === command),
  )

test.for(agents('Copilot CLI', 'Qwen Code', 'OpenCode 1', 'OpenCode 2'))(
  '$label counts each token once, through a resume, and starts anew when its conversation is lost',
  async (agent, { world, model }) => {
    const { engine, id, lastRequest } = await startChat(agent, world, model)
    const restart = async (meanwhile?: () => void) => {
      await engine.call('sessions.stop', { id })
      meanwhile?.()
      await engine.call('sessions.resume', { id })
      await engine.reaches(id, { state: 'idle' })
    }
    await engine.turn(id, 'Mind the walrus')
    await engine.turn(id, 'Again')
    await restart()
    const { usage, conversationId } = await engine.turn(id, 'Once more')
    expect(usage).toMatchObject({ inputTokens: 300, outputTokens: 60 })

    await restart(() => rmSync(world.path(STORES[agent.provider] ?? 'none'), { recursive: true }))
    expect((await engine.items(id)).at(-1)).toMatchObject({
      text: expect.stringContaining('no longer has'),
      isError: true,
    })
    const anew = await engine.turn(id, 'Anew')
    expect([anew.outcome, anew.conversationId === conversationId]).toEqual(['done', false])
    expect(lastRequest()).not.toContain('walrus')
    await engine.stop()
  },
)

test('Copilot’s API error fails the turn, and a reply that reads like one does not', async ({
  world,
  model,
}) => {
  const { engine, id } = await startChat(COPILOT, world, model)
  expect(await engine.turn(id, '[[error 400]]')).toMatchObject({
    outcome: 'failed',
    detail: '400 Scripted error 400',
  })
  expect(await engine.turn(id, '[[say Error: a typo]]')).toMatchObject({ outcome: 'done' })
  expect(
    (await engine.items(id)).flatMap(({ kind, text }) => (kind === 'user' ? [] : `${kind} ${text}`)),
  ).toEqual(['notice 400 Scripted error 400', 'assistant Error: a typo'])
  await engine.stop()
})

test('Copilot’s commands get no added context, and its lasting approval lasts', async ({ world, model }) => {
  const files = { 'muster.json': JSON.stringify({ beforeTurn: 'echo fresh' }) }
  const { engine, id, task, send } = await startChat(COPILOT, world, model, files)
  await send('[[shell touch one]]')
  const { id: requestId, options } = await engine.request(id)
  expect(options.map(({ label }) => label)).toEqual(['Allow once', 'Always allow', 'Deny'])
  await engine.call('requests.answer', { id: requestId, option: options[1]?.id ?? '' })
  await engine.reaches(id, { state: 'idle' })
  rmSync(`${task.path}/one`)
  await engine.turn(id, '[[shell touch one]]')
  expect(existsSync(`${task.path}/one`)).toBe(true)

  expect(await lists(engine, id, 'compact')).toMatchObject({ description: expect.stringMatching(/\w/) })
  const { capabilities } = await engine.turn(id, '/compact')
  expect(capabilities).toContain('compact')
  const [command, answer] = (await engine.said(id)).slice(-2)
  expect([command.context, answer.text]).toEqual([undefined, expect.stringContaining('Compacted')])
  await engine.stop()
})

test('a compaction that OpenCode reports as failed is not shown as done', async ({ world, model }) => {
  const { engine, id } = await startChat(OPENCODE, world, model)
  await engine.turn(id, 'Mind the walrus')
  await lists(engine, id, 'compact')
  await engine.call('sessions.compact', { id })
  expect(await engine.reaches(id, { state: 'idle', outcome: 'failed' })).toMatchObject({
    detail: expect.stringContaining('did not match the required template'),
  })
  await engine.stop()
})

test('Qwen resumes the conversation that /clear began, and says why it asks', async ({ world, model }) => {
  const { engine, id, send, lastRequest } = await startChat(QWEN, world, model)
  await engine.turn(id, 'Mind the walrus')
  await engine.turn(id, '/clear')
  expect(await engine.said(id)).toEqual([])
  await engine.turn(id, 'Mind the otter')
  await engine.call('sessions.stop', { id })
  await engine.call('sessions.resume', { id })
  await engine.turn(id, 'Again')
  expect(['walrus', 'otter'].filter((word) => lastRequest().includes(word))).toEqual(['otter'])

  const settings = world.read('home/.qwen/settings.json')
  await engine.call('sessions.setModel', { id, model: 'second' })
  await engine.call('sessions.setPermissions', { id, permissions: 'auto' })
  await send('[[shell touch one]]')
  expect((await engine.request(id)).text).toContain('classif')
  expect(world.read('home/.qwen/settings.json')).toBe(settings)
  await engine.stop()
})

test('Qwen is never taken for idle while its title tells no status', async ({ world, model }) => {
  const cwd = world.repository()
  QWEN.install(world, model, [cwd])
  const read = (env = {}) => qwen.readTitle?.('Qwen - api', { cwd, env: { ...world.env, ...env } })
  expect([read(), read({ QWEN_TUI_RENDERER: 'opentui' })]).toEqual([{ activity: 'idle' }, null])
  const settings = JSON.parse(world.read('home/.qwen/settings.json'))
  world.write('home/.qwen/settings.json', JSON.stringify({ ...settings, ui: { showStatusInTitle: false } }))
  // It writes this title once if the setting is turned off while it runs.
  expect(read()).toBeNull()

  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'qwen', cwd, prompt: '[[hold]]' })
  await until(() => model.holding)
  await engine.reaches(id, { state: 'unknown' })
  await engine.stop()
})

test.for([
  ['copilot', /not signed in\. Run `copilot login`/],
  ['qwen', /not signed in\. .*OPENAI_API_KEY.* terminal mode/],
] as const)(
  'signed out, %s says how to sign in, and keeps the prompt',
  async ([provider, detail], { world }) => {
    symlinkSync(more(`.bin/${provider}`), join(world.bin, provider))
    world.env.COPILOT_AUTO_UPDATE = 'false'
    world.write('home/.qwen/settings.json', JSON.stringify({ privacy: { usageStatisticsEnabled: false } }))
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, mode: 'chat', prompt: 'Hello' })
    expect(await engine.reaches(id, { state: 'exited', outcome: 'failed', detail })).toMatchObject({
      queue: [{ preview: 'Hello' }],
    })
    await engine.stop()
  },
)

test.for([COPILOT, QWEN])(
  '$label resumes its folder’s own conversation for a session that was stored without an id',
  async (agent, { world, model }) => {
    const repository = world.repository()
    agent.install(world, model, [repository])
    const engine = await TestEngine.start(world)
    const [own, sibling] = [await engine.task(repository), await engine.task(repository, { title: 'Other' })]

    // As its preset once did, this entry leaves the conversation unnamed.
    const entry = { id: agent.provider, command: 'sleep', start: ['600'], resume: ['600'] }
    await engine.call('settings.update', { values: { agents: [entry] } })
    const id = await engine.session({ provider: agent.provider, taskId: own.id })
    await engine.reaches(id, { state: 'unknown', conversationId: 'latest' })
    await engine.call('sessions.stop', { id })
    await engine.call('settings.update', { values: { agents: [] } })

    for (const [{ id: taskId }, prompt] of [
      [own, 'walrus'],
      [sibling, 'otter'],
    ] as const) {
      const earlier = await engine.session({ provider: agent.provider, taskId, mode: 'chat', prompt })
      await engine.reaches(earlier, { state: 'idle', outcome: 'done' })
      await engine.call('sessions.stop', { id: earlier })
    }
    await engine.call('sessions.resume', { id })
    await engine.turn(id, 'Again')
    const sent = JSON.stringify(model.turns.at(-1)?.body)
    expect(['walrus', 'otter', 'Again'].filter((word) => sent.includes(word))).toEqual(['walrus', 'Again'])
    await engine.stop()
  },
)
