import { expect } from 'vitest'
import { installClaude } from '../support/agents'
import { startChat } from '../support/conformance'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

const [CLAUDE, CODEX] = CORE_AGENTS
const outline = (items: any[]) =>
  items.flatMap(({ kind, text, status, isError }) =>
    kind === 'notice' && !isError ? [] : `${kind} ${status ?? text.trim()}`,
  )

test.for(CORE_AGENTS)('$label runs /compact and /clear as commands', async (agent, { world, model }) => {
  const files = { 'muster.json': JSON.stringify({ beforeTurn: 'echo fresh' }) }
  const { engine, id, lastRequest } = await startChat(agent, world, model, files)
  await engine.turn(id, 'Mind the walrus')
  await engine.turn(id, '/compact')
  expect(await engine.items(id)).toContainEqual(
    expect.objectContaining({ kind: 'notice', text: 'The conversation was compacted.' }),
  )
  expect((await engine.said(id)).map(({ context }) => context?.includes('fresh'))).toEqual([
    true,
    undefined,
    undefined,
  ])

  await engine.turn(id, '/clear')
  expect(await engine.said(id)).toEqual([])
  await engine.call('sessions.stop', { id })
  await engine.call('sessions.resume', { id })
  await engine.turn(id, 'Anew')
  expect(lastRequest()).not.toContain('walrus')
  expect(model.turns.map(({ prompt }) => prompt).join()).not.toMatch(/\/(clear|compact)/)
  await engine.stop()
})

test('Codex runs /review, which can be stopped, and each of its warnings is shown once', async ({
  world,
  model,
}) => {
  const { engine, id, send } = await startChat(CODEX, world, model)
  await engine.turn(id, '/review')
  expect(model.turns.at(-1)?.prompt).toContain('Review the current code changes')
  await send('/review Look closely [[hold]]')
  await until(() => model.holding)
  await engine.call('sessions.interrupt', { id })
  await engine.reaches(id, { state: 'idle', outcome: 'interrupted' })
  expect((await engine.items(id)).filter(({ text }) => text?.includes('Model metadata'))).toHaveLength(1)
  await engine.stop()
})

test.for(CORE_AGENTS)('$label’s replay reads as the live chat did', async (agent, { world, model }) => {
  const { engine, task, id, send } = await startChat(agent, world, model)
  await engine.turn(id, '<div>Walrus</div>')
  await send('Write [[shell touch denied]]')
  await engine.decide(id, 'deny')
  await engine.reaches(id, { state: 'idle' })
  await send('Wait [[shell touch started; until [ -e ~/go ]; do sleep 0.05; done; echo]]')
  await engine.decide(id, 'allow')
  await engine.reaches(id, { state: 'busy' })
  await send('Mind the otter', { steer: true })
  world.write('home/go', '')
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  if (agent === CODEX) await engine.turn(id, 'Break [[error 400]]')
  const live = outline(await engine.items(id))
  expect(live).toEqual(expect.arrayContaining(['tool denied', 'user Mind the otter']))
  for (const word of ['walrus', 'otter']) expect(await engine.search(word)).toMatchObject([{ role: 'user' }])

  // A new session has only what the agent has stored.
  const { conversationId = '' } = (await engine.call('sessions.get', { id })).session
  await engine.call('sessions.remove', { id })
  const locator = { provider: agent.provider, id: conversationId }
  const { session } = await engine.call('transcripts.resume', { locator, taskId: task.id, mode: 'chat' })
  await engine.reaches(session.id, { state: 'idle' })
  expect(outline(await engine.items(session.id))).toEqual(live)
  await engine.stop()
})

test('Claude Code’s approvals show what a write removes, and why they are asked', async ({
  world,
  model,
}) => {
  const { engine, task, id, send } = await startChat(CLAUDE, world, model, { 'notes.txt': 'one\ntwo\n' })
  const path = `${task.path}/notes.txt`
  const calling = (name: string, input: object) => () => ({ text: 'Calling a tool.', call: { name, input } })
  model.scripts.set('Look', calling('Read', { file_path: path }))
  model.scripts.set('Replace', calling('Write', { file_path: path, content: 'three\n' }))
  await engine.turn(id, 'Look')
  await send('Replace')
  const diffs = [{ path, patch: '@@ -1,2 +1,1 @@\n-one\n-two\n+three' }]
  expect(await engine.decide(id, 'allow')).toMatchObject({ title: `Overwrite ${path}`, diffs })
  await engine.reaches(id, { state: 'idle' })
  expect((await engine.items(id)).findLast(({ kind }) => kind === 'tool')).toMatchObject({ diffs })

  await send(`Stray [[shell touch ${world.path('outside')}]]`)
  expect((await engine.decide(id, 'deny')).text).toContain(world.path('outside'))
  await engine.stop()
})

test('a prompt that a hook of Claude Code refuses fails, with the reason', async ({ world, model }) => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'echo Nope >&2; exit 2' }] }] }
  const files = { '.claude/settings.json': JSON.stringify({ hooks }) }
  const { engine, id } = await startChat(CLAUDE, world, model, files)
  expect(await engine.turn(id, 'Hello')).toMatchObject({
    outcome: 'failed',
    detail: expect.stringContaining('Nope'),
  })
  await engine.stop()
})

test('Claude Code in a pane takes a subcommand’s name as a prompt, and both its user’s settings and Muster’s', async ({
  world,
  model,
}) => {
  const repository = world.repository('api', {
    'muster.json': JSON.stringify({ beforeTurn: 'echo fresh-1' }),
  })
  installClaude(world, model, [repository])
  const engine = await TestEngine.start(world)
  await engine.call('projects.add', { path: repository, trust: true })
  const task = await engine.task(repository)
  const args = ['--settings', JSON.stringify({ model: 'the-users-own' })]
  const id = await engine.session({ provider: 'claude', taskId: task.id, prompt: 'mcp', args })
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  expect(model.turns).toMatchObject([
    { prompt: expect.stringMatching(/^mcp/), body: { model: 'the-users-own' } },
  ])
  expect(JSON.stringify(model.turns)).toContain('fresh-1')

  await engine.call('sessions.prompt', { id, text: 'Write [[shell touch allowed]]' })
  expect(await engine.decide(id, 'allow')).toMatchObject({ command: 'touch allowed' })
  await engine.stop()
})

test.for(['terminal', 'chat'] as const)(
  'a fork of Claude Code in %s mode keeps its history through a restart before its first prompt',
  async (mode, { world, model }) => {
    const { engine, id, lastRequest } = await startChat(CLAUDE, world, model)
    await engine.turn(id, 'Mind the walrus')
    const [{ locator }] = await engine.search('walrus')
    const { session } = await engine.call('transcripts.resume', { locator, fork: true, mode })
    await engine.reaches(session.id, { state: 'idle', ...(mode === 'terminal' && { conversationId: /./ }) })
    await engine.stop()

    const next = await TestEngine.start(world)
    await next.call('sessions.resume', { id: session.id })
    await next.turn(session.id, 'Only in the fork')
    expect(lastRequest()).toContain('Mind the walrus')
    expect(next.history(session.id).at(-1)?.conversationId).not.toBe(locator.id)
    await next.stop()
  },
)
