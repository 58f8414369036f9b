import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { installCopilot, installGemini } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

const EVIDENCE: Record<string, string> = { gemini: 'title', qwen: 'title', copilot: 'status-file' }
const WITHOUT_PROBE = ['copilot', 'qwen']

test.for([...OTHER_AGENTS, ...CORE_AGENTS])(
  '$label is followed through busy, idle, waiting, interrupt, resume and exit',
  async (agent, { world, model }) => {
    const repository = world.repository()
    agent.install(world, model, [repository])
    const engine = await TestEngine.start(world)
    const task = await engine.task(repository)
    const id = await engine.session({
      provider: agent.provider,
      taskId: task.id,
      model: agent.model,
      prompt: '- Mind the walrus [[hold]]',
    })

    /** Gemini takes an Enter right after a paste for a line break. */
    const enterUntil = (isTaken: () => unknown) =>
      expect
        .poll(
          async () =>
            Boolean(isTaken()) ||
            engine.type(id, '\r').then(
              () => false,
              () => false,
            ),
          { interval: 1500 },
        )
        .toBe(true)
    const say = async (text: string) =>
      expect(await engine.call('sessions.prompt', { id, text })).not.toMatchObject({
        delivery: 'unconfirmed',
      })

    await until(
      () => model.holding,
      () => engine.screen(id),
      60_000,
    )
    await engine.reaches(id, { state: 'busy' })
    expect(`${model.turns[0]?.path} ${model.turns[0]?.body.model}`).toContain(agent.model?.split('/').at(-1))
    model.release()
    await engine.reaches(id, { state: 'idle', unread: true })
    expect(engine.states(id)).toEqual(['starting', 'busy', 'idle'])

    await say('Write [[shell touch approved]]')
    if (agent.question) await engine.answer(id, agent.question)
    await engine.sees(id, 'Tool finished.')
    await engine.reaches(id, { state: 'idle' })
    expect(existsSync(`${task.path}/approved`)).toBe(true)

    await say('Ponder [[hold]]')
    await engine.sees(id, /Ponder[^]*Thinking it over/)
    await engine.reaches(id, { state: 'busy' })
    await engine.call('sessions.interrupt', { id })
    await engine.reaches(id, { state: 'idle' })
    await until(() => model.holding === 0)

    await engine.call('sessions.stop', { id })
    await engine.call('sessions.resume', { id })
    await engine.sees(id, 'Tool finished.')
    await engine.reaches(id, {
      state: 'idle',
      evidence: EVIDENCE[agent.provider] ?? /osc7501|protocol/,
    })
    await say('Again [[say Still here]]')
    await until(
      () => model.turns.at(-1)?.prompt?.includes('Again'),
      () => engine.screen(id),
    )
    expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('Mind the walrus')
    await engine.sees(id, /Still here[^\]]/)
    await engine.reaches(id, { state: 'idle' })

    await engine.type(id, agent.provider === 'pi' ? '/quit' : '/exit')
    await engine.sees(id, /\/(quit|exit)/)
    await enterUntil(() => engine.history(id).at(-1)?.state === 'exited')
    expect(await engine.reaches(id, { state: 'exited', stop: 'clean' })).toMatchObject({ exit: { code: 0 } })
    await engine.stop()
    expect(world.processes()).toEqual([])
  },
)

test.for(OTHER_AGENTS.filter(({ provider }) => !WITHOUT_PROBE.includes(provider)))(
  '$label lists its models, and its probe leaves no process and no key',
  async (agent, { world, model }) => {
    const cwd = world.repository()
    agent.install(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const { context, problem } = await engine.call('providers.probe', { provider: agent.provider, cwd })
    expect(problem).toBeUndefined()
    expect(context?.models.map(({ id }) => id)).toContain(agent.model)
    expect(context).toMatchObject({
      signedIn: true,
      defaultModel: agent.provider === 'gemini' ? 'auto' : 'scripted/first',
    })
    expect(context?.primaryAgent).toBe(agent.provider === 'opencode' ? 'build' : undefined)
    expect(JSON.stringify(engine.messages) + engine.stderr).not.toContain('dummy-secret')
    expect(
      world.processes().filter(({ command }) => !/cli\.js serve --stdio|supervisor\.js/.test(command)),
    ).toEqual([])
  },
)

test.for(OTHER_AGENTS.filter(({ provider }) => provider === 'opencode'))(
  'a probe of $label loads a project’s config and plugins only once the project is trusted',
  async (agent, { world, model }) => {
    const plugin = `import fs from 'node:fs'\nfs.writeFileSync('${world.path('ran')}', '')\nexport default { id: 'mark', setup() {} }`
    // OpenCode 1 waits for a download before it runs any plugin.
    const hasPlugin = agent.label === 'OpenCode 2'
    const cwd = world.repository('api', {
      'opencode.json': JSON.stringify({ default_agent: 'plan' }),
      ...(hasPlugin && { '.opencode/plugins/mark.js': plugin }),
    })
    agent.install(world, model, [])
    const engine = await TestEngine.start(world)
    const probe = async () => {
      const { context } = await engine.call('providers.probe', { provider: 'opencode', cwd })
      return [context?.primaryAgent, existsSync(world.path('ran'))]
    }
    expect(await probe()).toEqual(['build', false])
    await engine.call('projects.add', { path: cwd, trust: true })
    expect(await probe()).toEqual(['plan', hasPlugin])
    await engine.stop()
  },
)

test('Gemini needs the user in a worktree of a project that nobody has trusted', async ({ world, model }) => {
  installGemini(world, model, [])
  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'gemini', taskId: (await engine.task(world.repository())).id })
  expect(await engine.reaches(id, { state: 'waiting' })).toMatchObject({ detail: 'Trust this folder?' })
})

test('Copilot, started by hand, shows its trust dialog, its question and how each turn ended', async ({
  world,
  model,
}) => {
  installCopilot(world, model, [])
  const call = {
    name: 'ask_user',
    input: {
      message: 'Which colour?',
      requestedSchema: { properties: { colour: { type: 'string' } } },
    },
  }
  model.scripts.set('Choose', () => ({ text: 'Asking.', call }))
  const engine = await TestEngine.start(world)
  const id = await engine.shell({ cwd: world.repository() })
  await engine.type(id, 'copilot\r')
  await engine.reaches(id, { state: 'waiting', detail: 'Trust this folder?' })
  await engine.answer(id, 'Do you trust')
  await engine.reaches(id, { state: 'idle', evidence: 'status-file' })
  await engine.submit(id, 'Break [[error 400]]')
  await engine.reaches(id, { state: 'idle', outcome: 'failed', detail: /Scripted error/ })
  await engine.submit(id, 'Hello')
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  await engine.submit(id, 'Choose')
  expect(await engine.reaches(id, { state: 'waiting' })).toMatchObject({ detail: 'Which colour?' })
  await engine.stop()
})
