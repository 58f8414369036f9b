import { spawn } from 'node-pty'
import { expect } from 'vitest'
import { installClaude } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS } from '../support/real-agents'
import { testTranscripts } from '../support/real-transcripts'
import { until } from '../support/until'

testTranscripts(CORE_AGENTS)

test('a Claude Code that was started outside Muster shows idle, busy, idle, and persisted after SIGKILL', async ({
  world,
  model,
}) => {
  const cwd = world.repository()
  installClaude(world, model, [cwd])
  const outside = spawn('claude', ['Hello'], { cwd, env: world.env, cols: 100, rows: 30 })
  outside.onData(() => undefined)
  const engine = await TestEngine.start(world)
  const { locator } = await until(async () => (await engine.call('transcripts.discover', {})).transcripts[0])
  await until(
    async () =>
      model.turns.length > 0 && (await engine.call('transcripts.get', { locator })).state === 'idle',
  )

  const { states, events } = await engine.follow(locator)
  await expect.poll(states).toEqual(['idle'])
  outside.write('\x1b[200~Think [[hold]]\x1b[201~\r')
  await expect.poll(states).toEqual(['idle', 'busy'])
  await until(() => model.holding)
  model.release()
  await expect.poll(states).toEqual(['idle', 'busy', 'idle'])
  process.kill(outside.pid, 'SIGKILL')
  await expect.poll(states).toEqual(['idle', 'busy', 'idle', 'persisted'])
  expect(world.read(`home/.claude/sessions/${outside.pid}.json`)).toContain(locator.id)
  expect(events().filter(({ state, sequence }) => state && sequence)).toEqual([])

  const { session, forked } = await engine.call('transcripts.resume', { locator, mode: 'chat' })
  await engine.reaches(session.id, { state: 'idle' })
  expect([forked, (await engine.items(session.id))[0]?.text]).toEqual([false, 'Hello'])
  expect((await engine.call('transcripts.resume', { locator })).session.id).toBe(session.id)
  await engine.stop()
})

test.for(CORE_AGENTS)(
  '$label’s subagents are counted once and not listed, and it forks in chat mode into another task',
  async (agent, { world, model }) => {
    const cwd = world.repository()
    agent.install(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const task = await engine.task(cwd)
    const id = await engine.session({
      provider: agent.provider,
      taskId: task.id,
      mode: 'chat',
      prompt: 'Delegate [[agent say]]',
    })
    await engine.reaches(id, { state: 'idle' })
    await until(() => model.turns.length >= 3)
    await engine.reaches(id, { state: 'idle' })
    const usage = () => engine.call('usage.summary', {})
    await expect.poll(async () => (await usage()).total.inputTokens === model.sent.inputTokens).toBe(true)
    const { transcripts } = await engine.call('transcripts.discover', {})
    expect(transcripts).toMatchObject([{ tokens: model.sent.inputTokens + model.sent.outputTokens }])
    expect((await usage()).byTask).toMatchObject([{ key: task.id, label: task.title, ...model.sent }])

    const other = await engine.task(cwd, { title: 'Another way' })
    const { session } = await engine.call('transcripts.resume', {
      locator: transcripts[0]?.locator as any,
      taskId: other.id,
      mode: 'chat',
    })
    expect(await engine.turn(session.id, 'Go on')).toMatchObject({ cwd: other.path, outcome: 'done' })
    expect((await engine.items(session.id))[0]?.text).toBe('Delegate [[agent say]]')
    await expect.poll(async () => (await usage()).total).toMatchObject(model.sent)
    await engine.stop()
  },
)

test.for(CORE_AGENTS.flatMap((agent) => (['terminal', 'chat'] as const).map((mode) => ({ ...agent, mode }))))(
  '$label in $mode mode shows when its usage limit resets',
  async ({ provider, install, mode }, { world, model }) => {
    const cwd = world.repository()
    install(world, model, [cwd])
    // Only a subscription has usage limits.
    delete world.env.ANTHROPIC_AUTH_TOKEN
    world.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy'
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, cwd, mode, prompt: 'Work [[limit 7200]]' })
    const { resetsAt } = await until(
      () => engine.history(id).at(-1)?.limit,
      async () => `${JSON.stringify(engine.history(id).at(-1))}\n${await engine.screen(id)}`,
    )
    expect(Math.abs(resetsAt - Date.now() - 7200_000)).toBeLessThan(120_000)
    await engine.stop()
  },
)

test(
  'a session continues when its limit resets, even after a restart',
  { tags: ['slow'] },
  async ({ world, model }) => {
    const cwd = world.repository()
    CORE_AGENTS[1]?.install(world, model, [cwd])
    const first = await TestEngine.start(world)
    const id = await first.session({ provider: 'codex', cwd, mode: 'chat', prompt: 'Work [[limit 6]]' })
    const { resetsAt } = await until(() => first.history(id).at(-1)?.limit)
    await first.call('usage.continueAtReset', { id, continues: true })
    await first.kill()
    const engine = await TestEngine.start(world)
    const { since } = await engine.reaches(id, { state: 'idle', outcome: 'done', limit: undefined })
    expect([model.turns.at(-1)?.prompt, since >= resetsAt]).toEqual([
      'The usage limit has reset. Please continue.',
      true,
    ])
    await engine.stop()
  },
)
