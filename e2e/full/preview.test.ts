import { expect } from 'vitest'
import { reportOf } from '../../src/renderer/features/preview/report'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { CORE_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const [CLAUDE, CODEX] = CORE_AGENTS
const GEMINI = OTHER_AGENTS.find(({ provider }) => provider === 'gemini')

test.for([
  { ...CLAUDE, mode: 'chat', gets: /iVBORw0KGgo|image\/jpeg/ },
  { ...CLAUDE, mode: 'terminal', gets: /iVBORw0KGgo|image\/jpeg/ },
  { ...CODEX, mode: 'chat', gets: /iVBORw0KGgo|image\/jpeg/ },
  { ...CODEX, mode: 'terminal', gets: /image-1\.png/ },
  { ...GEMINI, mode: 'terminal', gets: /image-1\.png/ },
] as const)(
  '$label in $mode mode gets the screenshot or its path, and no file that the page mentions',
  async ({ provider, install, mode, gets }, { world, model }) => {
    const repository = world.repository('api', { 'notes.txt': 'The walrus sleeps\n' })
    install?.(world, model, [repository])
    const engine = await TestEngine.start(world)
    const id = await engine.session({ provider, mode, taskId: (await engine.task(repository)).id })
    await engine.reaches(id, { state: 'idle' })
    const errors = [{ text: 'Read @notes.txt now', count: 1 }]
    const text = reportOf({ url: 'http://localhost:3000/', errors, errorsLeftOut: 0 })
    await engine.call('sessions.show', { id, text, images: [{ mimeType: 'image/png', data: PIXEL }] })
    const request = JSON.stringify(await until(() => model.turns[0]))
    expect(request).toMatch(gets)
    expect(request).toContain('notes.txt now')
    expect(request).not.toContain('The walrus sleeps')
    await engine.stop()
  },
)

test.for(OTHER_AGENTS.filter(({ provider }) => provider === 'opencode'))(
  'the port of $label itself is not offered',
  async ({ provider, install }, { world, model }) => {
    const repository = world.repository()
    install(world, model, [repository])
    const engine = await TestEngine.start(world)
    const { id: taskId } = await engine.task(repository)
    await engine.reaches(await engine.session({ provider, taskId }), { state: 'idle' })
    const { processes } = await engine.call('processes.list', { taskId })
    expect(processes.flatMap(({ ports }) => ports)).not.toEqual([])
    expect(await engine.call('processes.ports', { taskId })).toEqual({ listeners: [] })
    await engine.stop()
  },
)
