// Usage limits and budgets with the real agents.
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { backlogIn } from '../support/backlog'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { AFTER_RESET, inSeconds, limitNotes, promptsTo } from '../support/limits'
import type { ModelServer } from '../support/model-server'
import { OLD_AGENTS } from '../support/real-agents'
import { until } from '../support/until'
import { stagesOf, taskReaches } from '../support/work'
import type { World } from '../support/world'

const SLOW = { tags: ['slow', 'posix'], timeout: 240_000 }
const ROUTES = { claude: '/messages', codex: '/responses' }
const CASES = (['claude', 'codex'] as const).flatMap((provider) =>
  (['terminal', 'chat'] as const).map(
    (mode) => ({ provider, mode, other: provider === 'claude' ? 'codex' : 'claude' }) as const,
  ),
)
/** Commands run without a question. */
const FREELY = { permissions: 'bypass' }

async function withAgents(world: World, model: ModelServer, config: object = {}) {
  const repository = `${world.home}/api`
  installClaude(world, model, [repository])
  installCodex(world, model, [repository])
  world.settings({ providers: {} })
  world.write('home/.claude/settings.json', JSON.stringify({ skipDangerousModePermissionPrompt: true }))
  // Only a subscription has usage limits. As root, Claude Code bypasses nothing unless it is told of a sandbox.
  delete world.env.ANTHROPIC_AUTH_TOKEN
  Object.assign(world.env, { CLAUDE_CODE_OAUTH_TOKEN: 'first-account', IS_SANDBOX: '1' })
  return backlogIn(world, model, 1, config)
}

const runs = (model: ModelServer, key: string, command: string) =>
  model.scripts.set(key, (dialect, body) => ({
    text: 'Running it.',
    call: dialect.sandboxed?.(command) ?? dialect.shell(command, body),
  }))

test.for(CASES)(
  '$provider in $mode mode waits for its reset, and then lands',
  SLOW,
  async ({ provider, mode }, { world, model }) => {
    const { engine, queue, onMain } = await withAgents(world, model)
    runs(model, AFTER_RESET, 'touch one')
    runs(model, 'Make two', 'touch two')
    model.limited.set(ROUTES[provider], inSeconds(7200))
    const agent = { provider, mode, ...FREELY }
    const [one, two] = [await queue('One', 'Make one', agent), await queue('Two', 'Make two', agent)]
    await taskReaches(engine, one.id, { isParked: true, reason: /is at its usage limit until/ })
    await taskReaches(engine, two.id, { stage: 'backlog', reason: /is at its usage limit until/ })
    const { limits: [limit] = [] } = await engine.call('backlog.status', {})
    expect(Math.abs(limit.until - Date.now() - 7200_000)).toBeLessThan(120_000)

    model.limited.clear()
    await engine.call('backlog.retryLimits', {})
    for (const { id } of [one, two]) await taskReaches(engine, id, { stage: 'landed' })
    expect([onMain(), stagesOf(engine, one.id)]).toEqual([
      ['a', 'muster.json', 'one', 'two'],
      ['backlog', 'working', 'landed'],
    ])
    await engine.stop()
  },
)

test.for(CASES)(
  '$provider in $mode mode hands its work to $other',
  SLOW,
  async ({ provider, mode, other }, { world, model }) => {
    const { engine, queue, onMain } = await withAgents(world, model, { fallback: other })
    runs(model, 'You are taking over', 'mv half whole')
    model.scripts.set('Make it whole', (dialect, body) => {
      model.limited.set(ROUTES[provider], inSeconds(7200))
      return {
        text: 'Half first.',
        call: dialect.sandboxed?.('touch half') ?? dialect.shell('touch half', body),
      }
    })
    const task = await queue('Whole', 'Make it whole', { provider, mode, ...FREELY })
    await until(
      () => promptsTo(model, ROUTES[other]).length > 0,
      () => JSON.stringify(engine.latest(task)),
      60_000,
    )
    await taskReaches(engine, task.id, { stage: 'landed' })
    const { sessions } = await engine.call('sessions.list', {})
    expect(sessions).toMatchObject([
      { provider, state: 'exited' },
      { provider: other, mode, ...FREELY },
    ])
    expect([onMain(), stagesOf(engine, task.id), promptsTo(model, ROUTES[other])]).toEqual([
      ['a', 'muster.json', 'whole'],
      ['backlog', 'working', 'landed'],
      [expect.stringMatching(/> Make it whole[^]*> Half first\.[^]*## Changed files\n\n- half/)],
    ])
    await engine.stop()
  },
)

test(
  'a profile with another key is another account, and gets a prompt that was never begun as it was',
  SLOW,
  async ({ world, model }) => {
    const { engine, queue } = await withAgents(world, model, { fallback: 'Second' })
    const profiles = [
      { name: 'Second', provider: 'claude', env: { CLAUDE_CODE_OAUTH_TOKEN: 'second-account' } },
    ]
    await engine.call('settings.update', { values: { profiles } })
    runs(model, 'Make one', 'touch one')
    model.limited.set('first-account', inSeconds(7200))
    const task = await queue('One', 'Make one', {
      provider: 'claude',
      mode: 'terminal',
      model: 'second',
      ...FREELY,
    })
    await until(
      () => engine.latest(task)?.stage === 'landed',
      () => JSON.stringify(engine.latest(task)),
      60_000,
    )
    expect([
      await limitNotes(engine, task),
      model.turns.at(-1)?.body.model,
      promptsTo(model, '/').join(),
    ]).toEqual([
      ['Claude Code is at its usage limit until T, so the work was handed to Second.'],
      'second',
      expect.not.stringContaining('taking over'),
    ])
    await engine.stop()
    for (const file of ['muster.db', 'muster.db-wal'])
      expect(world.read(`data/${file}`)).not.toMatch(/(first|second)-account/)
  },
)

test('work is not handed to an agent that lacks its permission mode', SLOW, async ({ world, model }) => {
  const { engine, queue } = await withAgents(world, model, { fallback: 'stub' })
  const task = await queue('One', '[[limit 7200]]', { provider: 'codex', permissions: 'edit' })
  await taskReaches(engine, task.id, {
    isParked: true,
    reason: /Stub cannot take over\. Stub has no "edit" permission mode\.$/,
  })
  expect((await engine.call('sessions.list', {})).sessions).toHaveLength(1)
  await engine.stop()
})

test.for(['running', 'killed'])(
  'in a terminal, Claude Code goes on once at the reset, by itself or prompted: %s',
  SLOW,
  async (fate, { world, model }) => {
    const { engine: first, queue, onMain } = await withAgents(world, model)
    model.scripts.set('Make one', (dialect, body) => {
      model.limited.set(ROUTES.claude, inSeconds(5))
      return { text: 'Running it.', call: dialect.shell('touch one', body) }
    })
    const task = await queue('One', 'Make one', { provider: 'claude', mode: 'terminal', ...FREELY })
    await taskReaches(first, task.id, { isParked: true })
    if (fate === 'killed') await first.kill()
    model.limited.clear()
    model.scripts.clear()
    const engine = fate === 'killed' ? await TestEngine.start(world) : first
    // It gives its time to the minute.
    await until(
      () => engine.latest(task)?.stage === 'landed',
      () => JSON.stringify(engine.latest(task)),
      150_000,
    )
    expect([onMain(), promptsTo(model, '/').length]).toEqual([['a', 'muster.json', 'one'], 2])
    await engine.stop()
  },
)

test.for(CASES)(
  '$provider in $mode mode is stopped in mid-turn at its tokens',
  SLOW,
  async ({ provider, mode }, { world, model }) => {
    const { engine, queue, onMain } = await withAgents(world, model)
    await engine.call('settings.update', { values: { indexing: false } })
    runs(model, 'You were cut off', 'mv half whole')
    runs(model, 'Make it whole', 'touch half')
    model.afterTools = { text: 'And now the rest.\n', holds: true }
    const task = await queue('Whole', 'Make it whole', { provider, mode, ...FREELY, budget: { tokens: 100 } })
    const { sessionId = '' } = await taskReaches(engine, task.id, {
      need: 'over-budget',
      reason: /120 of 100 tokens/,
    })
    await engine.reaches(sessionId, { state: 'exited' })
    expect([onMain(), model.holding]).toEqual([['a', 'muster.json'], 0])

    model.afterTools = { text: 'Done.' }
    world.write(`${engine.latest(task)?.path}/half`, '')
    await engine.call('tasks.update', { id: task.id, budget: { tokens: 10_000 } })
    const { spent } = await taskReaches(engine, task.id, { stage: 'landed' })
    expect(onMain()).toEqual(['a', 'muster.json', 'whole'])
    // Three whole replies. The one that was cut off may have told of its input.
    expect([360, 461]).toContain(spent?.tokens)
    await engine.stop()
  },
)

test.for(OLD_AGENTS)(
  '$label, which opens a dialog at its limit, waits and goes on',
  SLOW,
  async ({ provider, install }, { world, model }) => {
    install(world, model, [`${world.home}/api`])
    delete world.env.ANTHROPIC_AUTH_TOKEN
    world.env.CLAUDE_CODE_OAUTH_TOKEN = 'dummy'
    const { engine, queue } = await backlogIn(world, model)
    const task = await queue('One', 'Work [[limit 7200]]', { provider, mode: 'terminal' })
    await taskReaches(engine, task.id, { isParked: true, reason: /is at its usage limit until/ })
    world.write(`${engine.latest(task)?.path}/one`, '')
    await engine.call('backlog.retryLimits', {})
    await taskReaches(engine, task.id, { stage: 'landed' })
    expect(promptsTo(model, '/').at(-1)).toContain(AFTER_RESET)
    await engine.stop()
  },
)

test.for([
  ['codex', /^landed/],
  ['stub', /^working .* Stub cannot take over/],
] as const)(
  'sandboxed work is handed to %s only in a sandbox',
  { ...SLOW, tags: ['slow', 'linux'] },
  async ([fallback, wanted], { world, model }) => {
    const { engine, queue } = await withAgents(world, model, { fallback })
    runs(model, 'Make one', 'touch one')
    model.limited.set(ROUTES.claude, inSeconds(7200))
    const task = await queue('One', 'Make one', {
      provider: 'claude',
      mode: 'chat',
      permissions: 'sandboxed',
      budget: { tokens: 9000 },
    })
    const standing = () => `${engine.latest(task)?.stage} ${engine.latest(task)?.reason}`
    await until(() => wanted.test(standing()), standing, 90_000)
    const { sessions } = await engine.call('sessions.list', {})
    expect([sessions.map(({ permissions }) => permissions), engine.latest(task)?.spent?.tokens]).toEqual(
      fallback === 'codex' ? [['sandboxed', 'sandboxed'], 240] : [['sandboxed'], 0],
    )
    await engine.stop()
  },
)
