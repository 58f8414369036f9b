import { join } from 'node:path'
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/portable'
import { until } from '../support/until'
import { taskReaches } from '../support/work'
import { isAlive, isWine } from '../support/world'

const INSTALLERS = { claude: installClaude, codex: installCodex }
const PROVIDERS = ['claude', 'codex'] as const
const AWKWARD = '"100% of ^ & %PATH%\nin two lines"'

const skipUnlessItRuns = (provider: string, skip) =>
  skip(
    isWine && provider === 'codex',
    'Under Wine, Codex ends at its start with a "Lock violation" on its own files.',
  )

test.for(PROVIDERS)(
  '%s does a task in a chat, which outlasts a restart and lands',
  async (provider, { world, model, skip }) => {
    skipUnlessItRuns(provider, skip)
    const project = world.repository()
    INSTALLERS[provider](world, model, [project])
    let engine = await TestEngine.start(world)
    const { id: taskId, worktree = '' } = await engine.task(project)
    model.scripts.set(AWKWARD, (dialect, body) => ({
      text: '',
      call:
        provider === 'claude'
          ? { name: 'Write', input: { file_path: join(worktree, 'a.txt'), content: 'work\n' } }
          : dialect.shell(`node -e "fs.writeFileSync('a.txt', 'work' + String.fromCharCode(10))"`, body),
    }))
    const id = await engine.session({ provider, taskId, mode: 'chat', prompt: AWKWARD })
    await engine.decide(id, 'allow')
    const { pid = 0, conversationId } = await engine.reaches(id, { state: 'idle', outcome: 'done' })
    expect(model.turns[0]?.prompt).toContain(AWKWARD)
    await taskReaches(engine, taskId, { stage: 'review' })

    await engine.kill()
    await until(() => !isAlive(pid))
    engine = await TestEngine.start(world)
    await engine.call('sessions.resume', { id })
    expect(await engine.turn(id, 'And then? [[say Nothing]]')).toMatchObject({
      conversationId,
      outcome: 'done',
    })
    expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('in two lines')
    expect((await engine.search('lines')).length).toBeGreaterThan(0)

    expect(await engine.call('tasks.land', { id: taskId })).toMatchObject({ landed: true })
    expect(world.read(join(project, 'a.txt'))).toBe('work\n')
    await engine.call('tasks.archive', { id: taskId })
    await engine.stop()
    expect(world.processes()).toEqual([])
  },
)

test.for(PROVIDERS)(
  '%s shows its state in a terminal, and stops',
  async (provider, { world, model, skip }) => {
    skipUnlessItRuns(provider, skip)
    const cwd = world.repository()
    INSTALLERS[provider](world, model, [cwd])
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, cwd, prompt: `${AWKWARD} [[hold]]` })
    await until(
      () => model.holding,
      () => engine.screen(id),
    )
    expect(model.turns[0]?.prompt).toContain(AWKWARD)
    const { pid = 0 } = await engine.reaches(id, { state: 'busy' })
    model.release()
    await engine.reaches(id, { state: 'idle', outcome: 'done' })
    expect((await engine.call('sessions.stop', { id })).stop).not.toBe('unverified')
    expect(isAlive(pid)).toBe(false)
    await engine.stop()
  },
)
