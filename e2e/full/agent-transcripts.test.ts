import { spawn } from 'node:child_process'
import { expect } from 'vitest'
import { installOpenCode } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'
import { testTranscripts } from '../support/real-transcripts'
import { until } from '../support/until'

const WITHOUT_TRANSCRIPTS = ['copilot', 'qwen']

testTranscripts(
  [...OTHER_AGENTS, ...OLD_AGENTS].filter(({ provider }) => !WITHOUT_TRANSCRIPTS.includes(provider)),
)

test('a turn in OpenCode 2’s shared service shows as busy, and its password reaches no client', async ({
  world,
  model,
}) => {
  const cwd = world.repository()
  installOpenCode(world, model, 2)
  spawn('opencode', ['run', 'Think [[hold]]'], { cwd, env: world.env, stdio: 'ignore' })
  await until(() => model.holding, undefined, 60_000)
  const engine = await TestEngine.start(world)
  const { locator } = await until(async () => (await engine.call('transcripts.discover', {})).transcripts[0])
  const { states } = await engine.follow(locator)
  await expect.poll(states).toEqual(['busy'])
  model.release()
  await expect.poll(states).toEqual(['busy', 'persisted'])
  expect(JSON.stringify(engine.messages)).not.toContain(
    JSON.parse(world.read('home/.local/state/opencode/service.json')).password,
  )
  await engine.stop()
})
