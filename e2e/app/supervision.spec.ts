import { spawn } from 'node:child_process'
import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { test } from '../support/app'
import { CORE_AGENTS, LONG_COMMAND, OLD_AGENTS, OTHER_AGENTS } from '../support/real-agents'

test('the Providers page says what is wrong, and the new-task dialog offers probed models and one’s own agent', async ({
  world,
  model,
  launch,
}) => {
  const repository = world.repository()
  installClaude(world, model, [repository])
  world.script('codex', 'echo "missing library" >&2; exit 1')
  world.script('qwen', 'echo 0.9.0')
  world.script('mine', '[ "$1" = --version ] || { echo "mine got $*"; sleep 600; }')
  const app = await launch()
  const { page } = app
  const provider = (name: string) => page.getByRole('dialog').getByRole('listitem', { name })
  await app.addProject(repository)
  await app.shortcut('Comma')
  await page.getByRole('tab', { name: 'Providers' }).click()
  await expect(provider('Claude Code')).toContainText(/Signed in · \d+ models · reasoning low/)
  await expect(provider('Codex')).toContainText('missing library')
  await expect(provider('Aider')).toContainText('UntestedNot installed')
  await expect(provider('Qwen Code')).toContainText(/Older than 0\.24\.4.*qwen-code@latest/)
  await provider('Qwen Code').scrollIntoViewIfNeeded()
  await app.review('providers')
  await app.button('Add your own').click()
  await page.getByLabel('Name', { exact: true }).fill('My agent')
  await page.getByLabel('Executable').fill('mine')
  await page.getByLabel('with a prompt').fill('--say {prompt}')
  await app.button('Add agent').click()
  await expect(provider('My agent')).toBeVisible()
  await app.press('Escape')
  await app.newTask('My agent', 'Hello')
  await expect(app.screen()).toContainText('mine got --say Hello')

  await app.shortcut('N')
  await app.choose('Agent', 'Claude Code')
  await app.button(/^Model:/).click()
  await expect(page.getByRole('option', { name: 'Haiku' })).toBeVisible()
  await app.review('models')
  await page.getByRole('option', { name: 'Haiku' }).click()
  await page.getByLabel('Prompt').fill('Quickly')
  await app.press('Enter')
  await app.expectSession('Done')
  expect(model.turns[0]?.body.model).toContain('haiku')
})

test('Run starts the project’s command, and the panel shows its port, its memory and what a shell left', async ({
  world,
  launch,
}) => {
  world.nodeScript(
    'dev-server',
    `require('http').createServer().listen(+process.env.MUSTER_PORT, '127.0.0.1'); globalThis.held = Buffer.alloc(1e8, 1); console.log('Serving')`,
  )
  world.settings({ memoryLimitMb: 80 })
  world.env.MUSTER_MEMORY_CHECK_MS = '300'
  const app = await launch()
  const panel = app.page.getByRole('complementary', { name: 'Processes' })
  await app.addProject(world.repository('api', { 'muster.json': '{"run": "dev-server"}' }))
  await app.shortcut('N')
  await expect(app.button('Agent: Shell')).toBeVisible()
  await app.press('Enter')
  await app.button('Start without set-up').click()
  await expect(app.screen()).toContainText('$')
  await app.run('setsid sleep 7001 &')
  await expect.poll(() => world.pidOf('sleep 7001')).toBeDefined()
  await app.run('exit')

  await app.button('Run').click()
  await app.button('Trust and run').click()
  await expect(app.screen()).toContainText('Serving')
  await app.button('Show processes').click()
  await expect(panel.getByRole('region', { name: 'Run', exact: true })).toContainText(
    /node dev-server\d+%1\d\d MB/,
  )
  await expect(panel.getByRole('region', { name: 'Left running' })).toContainText('sleep 7001')
  await app.review('processes')

  await app.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => {
      Object.assign(globalThis, { opened: url })
    }
  })
  await panel.getByRole('button', { name: /localhost:\d+/ }).click()
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.opened))
    .toMatch(/^http:\/\/localhost:1\d{4}$/)
  await app.button('Stop sleep').click()
  await app.button('Stop').click()
  await expect(panel).toContainText('Nothing is running.')
  expect(world.pidOf(/sleep 7001|dev-server/)).toBeUndefined()
})

for (const agent of [
  ...CORE_AGENTS,
  ...(process.env.MUSTER_TEST_FULL ? [...OTHER_AGENTS, ...OLD_AGENTS] : []),
]) {
  test(`quitting while ${agent.label} runs a long command leaves only the stranger`, async ({
    world,
    model,
    launch,
  }) => {
    const repository = world.repository()
    agent.install(world, model, [repository])
    const stranger = spawn('sleep', ['600'], { env: world.env })
    const app = await launch()
    await app.addProject(repository)
    await app.shortcut('N')
    await expect(app.button(`Agent: ${agent.name}`)).toBeVisible()
    await app.run(LONG_COMMAND)
    if (agent.question) {
      await expect(app.state('touch started')).toHaveText('Needs you', { timeout: 60_000 })
      await app.answer('touch started', agent.question, 'Enter')
    }
    await expect.poll(() => world.pidOf('sleep 7001')).toBeDefined()
    await expect(app.state('touch started')).toHaveText('Working')
    await app.quit()
    await expect.poll(() => world.processes()).toEqual([{ pid: stranger.pid, command: 'sleep 600' }])
  })
}
