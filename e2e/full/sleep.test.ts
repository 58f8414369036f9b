// Real agents that give their memory back, and what keeps them from it.
import { rmSync } from 'node:fs'
import { expect } from 'vitest'
import type { Session } from '@shared/model'
import { installClaude, installCodex } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import type { ModelServer } from '../support/model-server'
import { projectIn } from '../support/projects'
import { AGENTS } from '../support/sandbox'
import { until } from '../support/until'
import { stagesOf, taskReaches, timelineOf } from '../support/work'
import { isAlive } from '../support/world'
import type { World } from '../support/world'

const SLOW = { tags: ['slow'], timeout: 120_000 }
const TERMINALS = AGENTS.filter(({ mode }) => mode === 'terminal')
const SOON = 0.01

async function restingIn(world: World, model: ModelServer) {
  installClaude(world, model, [world.path('home/api')])
  installCodex(world, model, [world.path('home/api')])
  world.settings({
    delegation: true,
    providers: { claude: { args: ['--permission-mode', 'manual', '--allowedTools=Bash,CronCreate'] } },
  })
  const engine = await TestEngine.start(world)
  const { projectId } = await projectIn(engine, world)
  async function start(agent: { provider: string; mode?: Session['mode'] }, prompt = '[[say Remember me]]') {
    const permissions = agent.provider === 'codex' ? 'bypass' : undefined
    const { task } = await engine.call('tasks.start', { projectId, prompt, permissions, ...agent })
    const { sessionId = '' } = await taskReaches(engine, task.id, { stage: /idle|review/, lastReply: /./ })
    return engine.reaches(sessionId, { state: 'idle', outcome: 'done' })
  }
  const sleepAfter = (sleepAfterMinutes: number) =>
    engine.call('settings.update', { values: { sleepAfterMinutes } })
  /** Another agent falls asleep twice, so the others have had their chance. */
  async function passTime() {
    await sleepAfter(SOON)
    const { id } = await start({ provider: 'claude', mode: 'chat' })
    await engine.reaches(id, { asleep: true })
    await engine.turn(id, '[[say Again]]')
    await engine.reaches(id, { asleep: true })
  }
  return { engine, start, sleepAfter, passTime }
}

const lastTurn = (model: ModelServer) => JSON.stringify(model.turns.at(-1)?.body)
const asked = (model: ModelServer, text: string) =>
  until(() => model.turns.some(({ prompt }) => prompt?.includes(text)), undefined, 40_000)

test.for(AGENTS)(
  '$provider as a $mode sleeps, wakes for a prompt, and comes back asleep after a kill',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, sleepAfter } = await restingIn(world, model)
    await sleepAfter(0)
    const { id, pid = 0, conversationId, taskId = '' } = await start(agent)
    const before = {
      stages: stagesOf(engine, taskId),
      timeline: await timelineOf(engine, taskId),
      states: engine.states(id),
    }
    await sleepAfter(SOON)
    const asleep = await engine.reaches(id, { asleep: true })
    expect(asleep).toMatchObject({ state: 'idle', outcome: 'done', unread: true, conversationId })
    expect([isAlive(pid), asleep.pid, (await engine.call('processes.list', { taskId })).processes]).toEqual([
      false,
      undefined,
      [],
    ])
    expect(await engine.screen(id, 100)).toContain('Remember me')
    expect({
      stages: stagesOf(engine, taskId),
      timeline: await timelineOf(engine, taskId),
      states: engine.states(id),
    }).toEqual(before)

    await engine.call('sessions.prompt', { id, text: '[[say Second]]' })
    await asked(model, 'Second')
    expect(lastTurn(model)).toContain('Remember me')
    await engine.reaches(id, { asleep: true, conversationId })

    await engine.kill()
    const next = await TestEngine.start(world)
    expect((await next.call('sessions.restore', {})).sessions).toMatchObject([
      { id, state: 'idle', asleep: true },
    ])
    expect(await next.screen(id, 100)).toContain('Second')
    await next.call(agent.mode === 'chat' ? 'chat.open' : 'terminal.open', { id })
    await next.reaches(id, { state: 'idle', asleep: undefined, conversationId })
    await next.turn(id, '[[say Third]]')
    expect(lastTurn(model)).toContain('Remember me')
    await next.stop()
  },
)

test.for(TERMINALS)(
  'what is typed at a sleeping $provider reaches it, once',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, sleepAfter } = await restingIn(world, model)
    const { id } = await start(agent)
    await sleepAfter(SOON)
    await engine.reaches(id, { asleep: true })
    for (const key of '[[say Typed early]]\r') await engine.type(id, key)
    await asked(model, 'Typed early')
    await engine.reaches(id, { asleep: true })
    expect(model.turns.map(({ prompt }) => /\[\[.*\]\]/.exec(prompt ?? '')?.[0])).toEqual([
      '[[say Remember me]]',
      '[[say Typed early]]',
    ])

    rmSync(world.path('bin', agent.provider))
    await engine.type(id, 'Not to be lost')
    const ended = await engine.reaches(id, { state: 'exited' })
    expect(ended).toMatchObject({
      detail: expect.stringContaining('Could not be woken'),
      queue: [{ preview: 'Not to be lost', status: 'paused' }],
    })
    await engine.stop()
  },
)

test.for(TERMINALS)(
  '$provider stays awake with a draft, a viewer, a changed mode or a background job',
  SLOW,
  async (agent, { world, model }) => {
    const { engine, start, passTime } = await restingIn(world, model)
    const gate = world.write('gate', '')
    const job = world.write('job.sh', `while test -e ${gate}; do sleep 0.2; done`)
    const [drafting, viewed, cycled] = [await start(agent), await start(agent), await start(agent)]
    const working = await start(
      agent,
      `[[${agent.provider === 'codex' ? 'sandboxed' : 'shell'} setsid bash ${job} >/dev/null 2>&1 & sleep 0.2]]`,
    )
    await engine.type(drafting.id, 'Half a thought')
    await engine.type(cycled.id, '\x1b[Z')
    await engine.call('terminal.open', { id: viewed.id })
    await passTime()
    for (const { id } of [drafting, viewed, cycled, working])
      expect(
        engine.history(id).some(({ asleep }) => asleep),
        id,
      ).toBe(false)

    rmSync(gate)
    await engine.type(drafting.id, '\x15')
    await engine.call('terminal.close', { id: viewed.id })
    for (const { id } of [drafting, viewed, working]) await engine.reaches(id, { asleep: true })
    await engine.stop()
  },
)

test.for(['chat', 'terminal'] as const)(
  'Claude Code as a %s stays awake with a timer of its own',
  SLOW,
  async (mode, { world, model }) => {
    const { engine, start, passTime } = await restingIn(world, model)
    const call = { name: 'CronCreate', input: { cron: '0 0 1 6 *', prompt: 'Look again' } }
    model.scripts.set('Set a timer', () => ({ text: 'Setting it.', call }))
    const { id } = await start({ provider: 'claude', mode }, 'Set a timer')
    await passTime()
    expect(engine.history(id).some(({ asleep }) => asleep)).toBe(false)
    await engine.stop()
  },
)

test('a sleeping chat can be changed, rewound, stopped and archived', SLOW, async ({ world, model }) => {
  const { engine, start, sleepAfter } = await restingIn(world, model)
  const { id, taskId = '' } = await start({ provider: 'claude', mode: 'chat' })
  await engine.turn(id, '[[say Forget this]]')
  await sleepAfter(SOON)
  const sleeps = () => engine.reaches(id, { asleep: true })
  await sleeps()
  expect((await engine.call('sessions.setModel', { id, model: 'sonnet' })).session.model).toBe('sonnet')
  await sleeps()
  const itemId = (await engine.items(id)).findLast(({ kind }) => kind === 'user').id
  await engine.call('chat.rewind', { id, itemId })
  await sleeps()
  await engine.turn(id, '[[say After]]')
  expect([lastTurn(model).includes('Remember me'), lastTurn(model).includes('Forget this')]).toEqual([
    true,
    false,
  ])
  await sleeps()

  await engine.call('engine.stopEverything', {})
  await engine.call('chat.open', { id })
  expect((await engine.call('sessions.get', { id })).session).toMatchObject({
    state: 'exited',
    wish: 'stopped',
  })
  await engine.call('chat.close', { id })
  await engine.call('sessions.resume', { id })
  await sleeps()
  expect((await engine.call('tasks.archive', { id: taskId })).task.archived).toBe(true)
  await engine.stop()
})
