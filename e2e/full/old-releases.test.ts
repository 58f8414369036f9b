import { expect } from 'vitest'
import { installClaude, installCodex, more } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'

test.for([
  {
    provider: 'claude',
    install: installClaude,
    executable: more('claude-old/bin/claude.exe'),
    question: 'Do you want to proceed?',
  },
  {
    provider: 'codex',
    install: installCodex,
    executable: more('codex-old/bin/codex.js'),
    question: 'Would you like to run',
  },
])(
  'a $provider release from before OSC 7501 shows the right state',
  async ({ provider, install, executable, question }, { world, model }) => {
    const cwd = world.repository()
    install(world, model, [cwd], executable)
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, cwd, prompt: '[[hold]]' })
    await until(() => model.holding)
    await engine.reaches(id, { state: 'busy' })
    model.release()
    await engine.reaches(id, { state: 'idle', outcome: 'done' })

    for (const [key, outcome] of [
      ['\x1b', 'interrupted'],
      ['\r', 'done'],
    ] as const) {
      await engine.call('sessions.prompt', { id, text: `Try [[shell touch ${outcome}]]` })
      await engine.reaches(id, { state: 'waiting', detail: `Approve Bash: touch ${outcome}` })
      await engine.answer(id, question, key)
      await engine.reaches(id, { state: 'idle', outcome })
    }

    await engine.call('sessions.prompt', { id, text: 'Delegate [[agent hold]]' })
    await until(
      () => model.holding,
      () => engine.screen(id),
    )
    await engine.sees(id, /Delegate[^]*Tool finished/)
    expect((await engine.call('sessions.get', { id })).session.state).toBe('busy')
    model.release()
    await engine.reaches(id, { state: 'idle', outcome: 'done' })

    await engine.call('sessions.prompt', { id, text: 'Ponder [[hold]]' })
    await engine.sees(id, /Ponder[^]*Thinking it over/)
    // That Codex ignores Esc once text is streaming.
    await engine.type(id, provider === 'codex' ? '\x03' : '\x1b')
    await engine.reaches(id, { state: 'idle', outcome: 'interrupted' })
    await engine.submit(id, '/exit')
    await engine.reaches(id, { state: 'exited', stop: 'clean' })
    expect(engine.history(id).map(({ evidence }) => evidence)).not.toContain('osc7501')
  },
)
