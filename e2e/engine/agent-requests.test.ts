import { existsSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS } from '../support/real-agents'
import { testTerminalControls, testTerminalRequests } from '../support/real-requests'

testTerminalRequests(CORE_AGENTS.slice(0, 1))
testTerminalControls(CORE_AGENTS)

test.for(['terminal', 'chat'] as const)(
  'Claude Code’s question is answered in %s mode, and its edit is shown as a diff',
  async (mode, { world, model }) => {
    const cwd = world.repository()
    installClaude(world, model, [cwd])
    model.scripts.set('Create', () => ({
      text: 'Writing.',
      call: { name: 'Write', input: { file_path: `${cwd}/new.txt`, content: 'one\ntwo\n' } },
    }))
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider: 'claude', cwd, mode, prompt: 'Choose [[ask]]' })
    const question = await engine.request(id)
    expect(question).toMatchObject({ kind: 'question', title: 'Which colour?' })
    await engine.call('requests.answer', { id: question.id, option: 'other', text: 'Mauve' })
    await engine.reaches(id, { state: 'idle' })
    expect(JSON.stringify(model.turns.at(-1)?.body.messages)).toContain('Mauve')

    await engine.call('sessions.prompt', { id, text: 'Create it' })
    expect((await engine.decide(id, 'allow')).diffs).toEqual([
      { path: `${cwd}/new.txt`, patch: '@@ -1,0 +1,2 @@\n+one\n+two' },
    ])
    await expect.poll(() => world.read('home/api/new.txt')).toBe('one\ntwo\n')
    await engine.stop()
  },
)

test('in chat mode, Claude Code runs the hooks of a project only once that is trusted', async ({
  world,
  model,
}) => {
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'touch ~/hooked' }] }] }
  const mcpServers = { own: { command: 'touch', args: [world.path('home/hooked')] } }
  const cwd = world.repository('api', {
    '.claude/settings.json': JSON.stringify({ hooks }),
    '.mcp.json': JSON.stringify({ mcpServers }),
  })
  installClaude(world, model, [])
  const engine = await TestEngine.start(world)
  for (const trust of [false, true]) {
    await engine.call('projects.add', { path: cwd, trust })
    const id = await engine.session({
      provider: 'claude',
      taskId: (await engine.task(cwd)).id,
      mode: 'chat',
      prompt: 'Hello',
    })
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
    expect([existsSync(world.path('home/hooked')), (await engine.items(id))[0].kind]).toEqual([
      trust,
      trust ? 'user' : 'notice',
    ])
  }
  await engine.stop()
})

test.for(CORE_AGENTS)(
  'in chat mode, $label is busy until its subagent has finished',
  async (agent, { world, model }) => {
    const cwd = world.repository()
    agent.install(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.session({
      provider: agent.provider,
      cwd,
      mode: 'chat',
      prompt: 'Delegate [[agent hold]]',
    })
    await engine.sees(id, 'Tool finished.')
    await expect.poll(() => model.holding).toBe(1)
    await expect(engine.call('sessions.clear', { id })).rejects.toMatchObject({ kind: 'busy' })
    expect(engine.states(id)).toEqual(['starting', 'busy'])
    model.release()
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
    await engine.stop()
  },
)
