import { spawn } from 'node:child_process'
import { appendFileSync, lstatSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { expect } from 'vitest'
import { installClaude, installCodex } from '../support/agents'
import { TestEngine } from '../support/engine'
import { test } from '../support/fixtures'
import { until } from '../support/until'

test('nothing of Electron, an AppImage or a parent agent reaches the rc files, a pane or an agent', async ({
  world,
}) => {
  const leaked = {
    NODE_ENV: 'production',
    CLAUDECODE: '1',
    CLAUDE_CODE_CHILD_SESSION: '1',
    CLAUDE_CODE_SESSION_ID: 'x',
    CODEX_THREAD_ID: 'x',
    APPIMAGE: '/a',
    APPDIR: '/tmp/.mount_x',
    TMUX: 'x',
  }
  Object.assign(world.env, leaked, {
    CLAUDE_CONFIG_DIR: '/chosen',
    PATH: `/tmp/.mount_x/usr/bin:${world.env.PATH}`,
  })
  world.write('home/.bash_profile', 'env > ~/rc.env')
  const engine = await TestEngine.start(world)
  await engine.run('env > agent.env')
  await engine.type(await engine.shell(), 'env > pane.env\r')

  for (const file of ['rc', 'agent', 'pane']) {
    const printed = await until(() => world.read(`home/${file}.env`))
    expect(printed).toContain('CLAUDE_CONFIG_DIR=/chosen')
    expect(printed).not.toMatch(
      new RegExp(`^(${Object.keys(leaked).join('|')}|ELECTRON_RUN_AS_NODE|NODE_CHANNEL_FD)=|mount_x`, 'm'),
    )
  }
})

test('a CLI and its interpreter are found on a PATH that only the interactive rc file sets', async ({
  world,
}) => {
  world.write('tools/claude', '#!/usr/bin/env own-shell\necho "9.8.7 (stub)"', 0o755)
  symlinkSync('/bin/sh', world.path('tools/own-shell'))
  world.write('home/.bashrc', `case $- in *i*) echo "Welcome=back"; PATH=${world.path('tools')}:$PATH;; esac`)
  const engine = await TestEngine.start(world)
  const { providers, problem } = await engine.call('providers.list', {})
  expect(problem).toBeUndefined()
  expect(providers.find(({ id }) => id === 'claude')).toMatchObject({ installed: true, version: '9.8.7' })
  await engine.sees(await engine.session({ provider: 'claude' }), '9.8.7 (stub)')
})

test('an rc file that hangs is given up on, with a message, and leaves no process', async ({ world }) => {
  world.write('home/.bashrc', 'sleep 7001')
  world.env.MUSTER_SHELL_TIMEOUT_MS = '500'
  const engine = await TestEngine.start(world)
  expect((await engine.call('providers.list', {})).problem).toMatch(
    /\/bin\/bash.*did not finish within 0.5 s/,
  )
  expect(world.pidOf('sleep 7001')).toBeUndefined()
  await engine.sees(await engine.run('echo still works'), 'still works')
})

test('the user’s Claude Code settings stay as they are, and their own hook still fires', async ({
  world,
  model,
}) => {
  installClaude(world, model, [world.repository()])
  const settings = JSON.stringify({
    hooks: { Stop: [{ hooks: [{ type: 'command', command: `echo fired > ${world.path('fired')}` }] }] },
  })
  rmSync(world.write('home/.claude/settings.json', ''))
  symlinkSync(world.write('dotfiles/settings.json', settings), world.path('home/.claude/settings.json'))

  const engine = await TestEngine.start(world)
  await engine.call('providers.list', {})
  const id = await engine.session({
    provider: 'claude',
    taskId: (await engine.task(world.path('home/api'))).id,
    prompt: 'Hello',
  })
  await engine.reaches(id, { outcome: 'done' })
  await until(() => world.read('fired'))
  await engine.stop()

  expect(world.read('dotfiles/settings.json')).toBe(settings)
  expect(lstatSync(world.path('home/.claude/settings.json')).isSymbolicLink()).toBe(true)
  expect(readdirSync(world.home).filter((name) => /codex|gemini|opencode|^\.pi/.test(name))).toEqual([])
})

test('a hook that the user has trusted in Codex stays trusted, and fires beside Muster’s', async ({
  world,
  model,
}) => {
  const cwd = world.repository()
  installCodex(world, model, [cwd])
  const config = world.path('home/.codex/config.toml')
  appendFileSync(
    config,
    `[[hooks.Stop]]\nhooks = [{ type = "command", command = "echo fired > ${world.path('fired')}" }]\n`,
  )
  const server = spawn('codex', ['app-server'], { env: world.env, cwd })
  let said = ''
  server.stdout.on('data', (chunk) => (said += chunk))
  const calls = [
    { id: 1, method: 'initialize', params: { clientInfo: { name: 'test', version: '1' } } },
    { id: 2, method: 'hooks/list', params: {} },
  ]
  server.stdin.write(calls.map((call) => `${JSON.stringify(call)}\n`).join(''))
  const [, key, hash] = await until(() => /"key":("[^"]+").*"currentHash":("[^"]+")/.exec(said))
  server.stdin.end()
  appendFileSync(config, `[hooks.state.${key}]\ntrusted_hash = ${hash}\n`)

  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'codex', cwd, prompt: 'Hello' })
  await engine.reaches(id, { outcome: 'done', conversationId: /\w/ })
  await until(() => world.read('fired'))
  expect(engine.states(id)).toEqual(['starting', 'busy', 'idle'])
})
