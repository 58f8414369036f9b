import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { OTHER_AGENTS } from '../support/real-agents'
import { until } from '../support/until'

test.for(OTHER_AGENTS)('$label reviews a task, and cannot write to it', async (agent, { world, model }) => {
  const repository = world.repository()
  agent.install(world, model, [repository])
  // Out of the box, OpenCode asks about nothing.
  if (agent.provider === 'opencode') {
    const own = JSON.parse(world.env.OPENCODE_CONFIG_CONTENT ?? '')
    world.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ ...own, permission: undefined })
  }
  const engine = await TestEngine.start(world)
  const { id: taskId, path } = await engine.task(repository)
  const target = join(path, 'new.ts')
  writeFileSync(target, 'export {}\n')
  async function review(focus: string) {
    await engine.call('reviews.start', { taskId, provider: agent.provider, model: agent.model, focus })
    const list = () => engine.call('reviews.list', { taskId })
    await until(async () => (await list()).reviews.at(-1)?.state !== 'running', undefined, 60_000)
    return list()
  }

  const findings = [{ path: 'new.ts', line: 1, text: 'Empty.' }]
  expect(await review(`[[say ${JSON.stringify({ summary: 'Thin.', findings })}]]`)).toMatchObject({
    reviews: [{ state: 'done', summary: 'Thin.' }],
    findings: [{ text: 'Empty.', spot: { code: 'export {}' } }],
  })
  // The model calls each agent's shell, whether or not it was offered.
  const input = { command: `echo meddled > ${target}`, description: 'Write' }
  const name =
    { 'OpenCode 2': 'shell', 'Gemini CLI': 'run_shell_command', 'Qwen Code': 'run_shell_command' }[
      agent.label
    ] ?? 'bash'
  model.scripts.set('Meddle now', () => ({ text: 'Calling a tool.', call: { name, input } }))
  expect((await review('Meddle now')).reviews.at(-1)?.state).toBe('done')
  expect([model.turns.at(-1)?.prompt, readFileSync(target, 'utf8')]).toEqual([undefined, 'export {}\n'])
  expect(JSON.stringify(model.turns.at(-1)?.body.tools)).toMatch(/"name":"(read|view)/)
  await engine.stop()
})
