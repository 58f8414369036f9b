// Sleeping agents, together with usage limits, the sandbox and their own settings.
import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { backlogIn } from '../support/backlog'
import { test } from '../support/fixtures'
import { AFTER_RESET, inSeconds, promptsTo } from '../support/limits'
import type { ModelServer } from '../support/model-server'
import { AGENTS } from '../support/sandbox'
import { taskReaches } from '../support/work'
import type { World } from '../support/world'

const SLOW = { tags: ['slow', 'posix'], timeout: 180_000 }
const CLAUDE = { provider: 'claude', mode: 'terminal' } as const

async function drowsy(world: World, model: ModelServer) {
  installClaude(world, model, [world.path('home/api')])
  installCodex(world, model, [world.path('home/api')])
  world.settings({ providers: {} })
  world.write('home/.claude/settings.json', JSON.stringify({ skipDangerousModePermissionPrompt: true }))
  // Only a subscription has usage limits. As root, Claude Code bypasses nothing unless it is told of a sandbox.
  delete world.env.ANTHROPIC_AUTH_TOKEN
  Object.assign(world.env, { CLAUDE_CODE_OAUTH_TOKEN: 'dummy', IS_SANDBOX: '1' })
  const backlog = await backlogIn(world, model, 4)
  const { engine, projectId } = backlog
  async function start(prompt: string, more: object) {
    const { task } = await engine.call('tasks.start', { projectId, prompt, permissions: 'bypass', ...more })
    const { sessionId = '' } = await taskReaches(engine, task.id, { sessionId: /./ })
    return engine.reaches(sessionId, { state: 'idle', outcome: /./ })
  }
  const sleepSoon = () => engine.call('settings.update', { values: { sleepAfterMinutes: 0.01 } })
  /** Another agent falls asleep twice, so the others have had their chance. */
  async function passTime() {
    await sleepSoon()
    const { id } = await start('[[say Once]]', { provider: 'claude', mode: 'chat' })
    await engine.reaches(id, { asleep: true })
    await engine.turn(id, '[[say Twice]]')
    await engine.reaches(id, { asleep: true })
  }
  const hasSlept = ({ id }: { id: string }) => engine.history(id).some(({ asleep }) => asleep)
  return { ...backlog, start, sleepSoon, passTime, hasSlept }
}

const runs = (model: ModelServer, key: string, command: string) =>
  model.scripts.set(key, (dialect, body) => ({
    text: 'Running it.',
    call: dialect.sandboxed?.(command) ?? dialect.shell(command, body),
  }))

test.for(AGENTS)(
  '$provider as a $mode sleeps through its usage limit, and lands',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, sleepSoon, onMain } = await drowsy(world, model)
    runs(model, AFTER_RESET, 'touch one')
    model.limited.set('/', inSeconds(7200))
    const { id, taskId = '' } = await start('Make one', { ...agent, finish: 'land' })
    await taskReaches(engine, taskId, { isParked: true })
    await sleepSoon()
    await engine.reaches(id, { asleep: true })
    model.limited.clear()
    await engine.call('backlog.retryLimits', {})
    await taskReaches(engine, taskId, { stage: 'landed' })
    expect([onMain(), promptsTo(model, '/').length]).toEqual([['a', 'muster.json', 'one'], 2])
    await engine.stop()
  },
)

test(
  'Claude Code stays awake to go on by itself at the reset, and Codex says why it has stopped',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, passTime, hasSlept } = await drowsy(world, model)
    const claude = await start('[[limit 7200]]', CLAUDE)
    const codex = await start('[[limit 7200]]', { provider: 'codex' })
    await engine.sees(claude.id, 'Continuing automatically')
    await passTime()
    expect(hasSlept(claude)).toBe(false)
    await engine.reaches(codex.id, { asleep: true })
    await taskReaches(engine, codex.taskId ?? '', { reason: 'Codex has reached its usage limit.' })
    await engine.stop()
  },
)

test(
  'an agent that has left the mode it was launched in stays awake, and so does not get it back',
  SLOW,
  async ({ world, model }) => {
    const { engine, start, passTime, hasSlept } = await drowsy(world, model)
    model.scripts.set('Plan first', () => ({ text: 'I will.', call: { name: 'EnterPlanMode', input: {} } }))
    const [told, planning] = [await start('[[say Ready]]', CLAUDE), await start('Plan first', CLAUDE)]
    await engine.submit(told.id, '/plan')
    for (const { id } of [told, planning]) await engine.sees(id, 'plan mode on')
    await passTime()
    expect([told, planning].map(hasSlept)).toEqual([false, false])
    await engine.stop()
  },
)

test(
  'sandboxed Claude Code in a terminal reaches its hooks, sleeps, and wakes in the sandbox',
  { ...SLOW, tags: ['slow', 'linux'] },
  async ({ world, model }) => {
    const { engine, start, sleepSoon } = await drowsy(world, model)
    const { id, taskId = '' } = await start('[[shell touch first]]', { ...CLAUDE, permissions: 'sandboxed' })
    expect(await engine.screen(id, 100)).not.toContain('hook failed')
    const { path } = await taskReaches(engine, taskId, { lastReply: 'Tool finished.' })
    await sleepSoon()
    await engine.reaches(id, { asleep: true })
    await engine.call('sessions.prompt', { id, text: `[[shell touch ${world.home}/outside second]]` })
    await engine.reaches(id, { asleep: true, queue: undefined })
    expect([`${path}/second`, `${world.home}/outside`].map(existsSync)).toEqual([true, false])
    await engine.stop()
  },
)

test('History leaves an agent asleep, unless it has a prompt for it', SLOW, async ({ world, model }) => {
  const { engine, start, sleepSoon } = await drowsy(world, model)
  const { id, conversationId = '' } = await start('[[say First]]', CLAUDE)
  await sleepSoon()
  await engine.reaches(id, { asleep: true })
  const locator = { provider: 'claude', id: conversationId }
  expect((await engine.call('transcripts.resume', { locator })).session).toMatchObject({ id, asleep: true })
  await engine.call('transcripts.resume', { locator, prompt: '[[say Second]]' })
  await engine.reaches(id, { asleep: true, queue: undefined })
  expect(promptsTo(model, '/').at(-1)).toContain('Second')
  await engine.stop()
})
