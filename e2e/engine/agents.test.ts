import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'

const INSTALLERS = { claude: installClaude, codex: installCodex }
const PROVIDERS = ['claude', 'codex'] as const

test.for(PROVIDERS)(
  '%s needs the user in a folder that it does not trust yet',
  async (provider, { world, model }) => {
    INSTALLERS[provider](world, model, [])
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, cwd: world.repository(), prompt: 'Hello' })
    await engine.reaches(id, { state: 'waiting' })
    await engine.sees(id, 'Trust this folder?')
    expect(engine.states(id)).not.toContain('idle')
  },
)

test.for(PROVIDERS)(
  '%s resumes its own conversation, and its model picker needs the user',
  async (provider, { world, model }) => {
    const cwd = world.repository()
    INSTALLERS[provider](world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, cwd, prompt: '- Remember the walrus\n[[say Noted]]' })
    const { conversationId } = await engine.reaches(id, { outcome: 'done' })
    expect(engine.states(id)).toEqual(['starting', 'busy', 'idle'])
    expect((await engine.call('sessions.stop', { id })).stop).toBe('clean')

    await engine.call('sessions.resume', { id })
    await engine.reaches(id, { state: 'idle', evidence: 'osc7501' })
    await engine.submit(id, 'And then?')
    expect(await engine.reaches(id, { outcome: 'done' })).toMatchObject({ conversationId })
    expect(model.turns).toHaveLength(2)
    expect(JSON.stringify(model.turns[1]?.body)).toContain('Remember the walrus')

    await engine.submit(id, '/model')
    await engine.reaches(id, { state: 'waiting' })
    await engine.sees(id, /esc (to cancel|back)/)
    await engine.type(id, '\x1b')
    await engine.reaches(id, { state: 'idle' })
  },
)

test.for(PROVIDERS)(
  '%s started by hand in a shell is read like any other',
  async (provider, { world, model }) => {
    const cwd = world.repository()
    INSTALLERS[provider](world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.shell({ cwd })
    await engine.type(id, `${provider} ${provider === 'codex' ? '--no-daemon' : ''} '[[hold]]'\r`)
    await until(() => model.holding)
    expect(await engine.reaches(id, { state: 'busy', evidence: 'osc7501' })).toMatchObject({
      guest: { provider, exited: false },
    })
    model.release()
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
  },
)

test(
  'Codex: a failed subagent ends the work, and a command that outlives an interrupt is shown',
  { tags: ['slow'] },
  async ({ world, model }) => {
    const cwd = world.repository()
    installCodex(world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider: 'codex', cwd, prompt: '[[agent error 400]]' })
    await until(() => model.turns.some(({ prompt }) => prompt === '[[error 400]]'))
    await engine.sees(id, 'Tool finished.')
    await engine.reaches(id, { state: 'idle', outcome: 'done' })

    await engine.submit(id, 'Wait [[sandboxed sleep 7001]]')
    const command = await until(() => world.pidOf('sleep 7001'))
    await engine.sees(id, 'Running sleep 7001')
    await engine.call('sessions.interrupt', { id })
    await engine.reaches(id, { state: 'idle', outcome: 'interrupted', detail: 'Still running: sleep 7001' })
    process.kill(command, 'SIGKILL')
    expect(await engine.reaches(id, { detail: undefined })).toMatchObject({ state: 'idle' })
  },
)
