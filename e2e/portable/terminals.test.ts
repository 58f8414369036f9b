import { execFileSync } from 'node:child_process'
import { copyFileSync } from 'node:fs'
import { expect } from 'vitest'
import { muster, MUSTER } from '../support/cli'
import { TestEngine } from '../support/engine'
import { installAgent, startAgent, startWithAgent, test } from '../support/portable'
import { until } from '../support/until'
import { NODE, isWindows, isWine } from '../support/world'

const AWKWARD = [
  '"quoted at both ends"',
  '100% of %PATH% and %1',
  'a ^ b && echo c > d.txt | more',
  'one\ntwo\r\n\nthree',
  'C:\\folder with space\\',
  'say \\"this\\" and "" (that) !PATH! $HOME `x`',
  '日本語 🎉 ë',
]

test('an agent that npm installed is found, and gets each awkward prompt exactly', async ({ world }) => {
  const path = installAgent(world)
  world.settings({ agents: [{ id: 'own', name: 'Own', command: 'agent', prompt: ['{prompt}'] }] })
  const engine = await TestEngine.start(world)
  const { providers } = await engine.call('providers.list', {})
  expect(providers.find(({ id }) => id === 'own')).toMatchObject({ installed: true, path, version: '9.0.0' })
  for (const prompt of AWKWARD)
    expect((await startAgent(engine, { provider: 'own', prompt })).args).toEqual([prompt])
  expect(await engine.stop()).toBe(0)
  expect(engine.stderr).toBe('')
})

test('Check again finds what an installer has added to the stored PATH', async ({ world, skip }) => {
  skip(!isWine, 'It writes to the registry, which only Wine has a throwaway one of.')
  const engine = await TestEngine.start(world)
  const path = world.write('home/new/claude.cmd', '@echo 9.0.0\r\n')
  const claude = async (refresh: boolean) =>
    (await engine.call('providers.list', { refresh, quick: true })).providers.find(
      ({ id }) => id === 'claude',
    )
  expect((await claude(false))?.installed).toBe(false)
  const reg = (...args: string[]) => execFileSync('reg', [...args, '/v', 'Path', '/f'], { stdio: 'pipe' })
  reg('add', 'HKCU\\Environment', '/t', 'REG_EXPAND_SZ', '/d', '%USERPROFILE%\\new')
  const found = await claude(true).finally(() => reg('delete', 'HKCU\\Environment'))
  expect(found).toMatchObject({ installed: true, path })
  await engine.stop()
})

test('a first prompt of 100 KB arrives whole', { timeout: 400_000 }, async ({ world }) => {
  const engine = await startWithAgent(world)
  const prompt = Array.from({ length: 4000 }, (_, line) => `"${line}" is 100% & ^ more`).join('\n')
  const agent = await startAgent(engine, { prompt })
  // It is longer than a Windows command line, and is pasted there. Wine's console takes about 2 KB a second.
  expect(isWindows ? await agent.logged('text', 360_000) : agent.args[0]).toBe(prompt)
  expect(prompt.length).toBeGreaterThan(90_000)
  await engine.stop()
})

test('state and the exit code come through the terminal', async ({ world }) => {
  const engine = await startWithAgent(world)
  const { id, pid, order, logged } = await startAgent(engine)
  await engine.reaches(id, { state: 'idle', evidence: 'osc7501', pid })
  await engine.call('sessions.prompt', { id, text: 'Two\nlines' })
  expect(await logged('text')).toBe('Two\nlines')
  await engine.reaches(id, { state: 'busy' })
  await order({ report: 'blocked' })
  await engine.reaches(id, { state: 'waiting' })
  await order({ report: 'done' })
  await engine.reaches(id, { state: 'idle', outcome: 'done' })
  await order({ exit: 7 })
  expect(await engine.reaches(id, { state: 'exited', stop: 'clean' })).toMatchObject({ exit: { code: 7 } })
  await engine.stop()
})

test('a terminal is resized', async ({ world, skip }) => {
  skip(isWine, 'Wine cannot resize a console.')
  const engine = await startWithAgent(world)
  const { id, order } = await startAgent(engine)
  await engine.call('terminal.resize', { id, cols: 91, rows: 33 })
  await expect.poll(() => order({ size: true }, 'size')).toEqual([91, 33])
  await engine.stop()
})

test('a program is never taken from the folder that it runs in', async ({ world }) => {
  const engine = await startWithAgent(world)
  for (const name of [
    'agent',
    'agent.cmd',
    'agent.exe',
    'node',
    'node.exe',
    'node.cmd',
    'git.exe',
    'only-here.cmd',
  ])
    for (const folder of [world.home, world.root]) world.write(`${folder}/${name}`, 'exit 9\n', 0o755)
  expect((await startAgent(engine)).pid).toBeGreaterThan(0)
  await expect(engine.session({ provider: 'custom', command: ['only-here'] })).rejects.toThrow(
    'is not on your PATH',
  )
  await engine.stop()
})

test('a batch file of the user’s own keeps its variables, and runs nothing of a prompt', async ({
  world,
  skip,
}) => {
  skip(!isWindows, 'Batch files are Windows’ own.')
  const engine = await startWithAgent(world)
  copyFileSync(NODE, world.path('bin/runtime.exe'))
  world.write(
    'bin/own.cmd',
    '@set OWN=kept\r\n@"%~dp0\\runtime.exe" "%~dp0\\scripts\\agent.cjs" "%OWN%" %*\r\n',
  )
  const prompt = 'say "a & b" ^ echo > out.txt'
  expect((await startAgent(engine, { command: ['own'], prompt })).args).toEqual(['kept', prompt])
  await expect(engine.session({ provider: 'custom', command: ['own'], prompt: '%PATH%' })).rejects.toThrow(
    'is a batch file',
  )
  await engine.stop()
})

test('a program that Windows cannot start says so', async ({ world, skip }) => {
  skip(!isWindows, 'Elsewhere the terminal’s own helper says it.')
  world.write('bin/broken.exe', 'MZ is not enough')
  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'custom', command: ['broken'] })
  await engine.reaches(id, { state: 'exited', outcome: 'failed' })
  expect(await engine.screen(id)).toContain('Could not start')
  await engine.stop()
})

const SHELLS = isWindows
  ? {
      cmd: ['cmd.exe', '/d', '/c'],
      PowerShell: ['powershell.exe', '-NoProfile', '-Command'],
      'Git Bash': [`${process.env.ProgramFiles}\\Git\\bin\\bash.exe`, '-c'],
    }
  : { sh: ['/bin/sh', '-c'] }

test.for(Object.entries(SHELLS))(
  'a hook runs in %s, and gets its answer',
  async ([name, shell], { world, skip }) => {
    skip(isWine && name === 'Git Bash', 'The MSYS runtime hangs under Wine.')
    installAgent(world, 'claude')
    // With a proxy, Claude Code is given commands in place of addresses.
    world.env.HTTPS_PROXY = 'http://127.0.0.1:9'
    const engine = await TestEngine.start(world)
    const { id, order } = await startAgent(engine, { provider: 'claude' })
    await order({ hook: { shell, payload: { hook_event_name: 'UserPromptSubmit' } } }, 'answer')
    await engine.reaches(id, { state: 'busy', evidence: 'hooks' })
    const payload = {
      hook_event_name: 'PermissionRequest',
      tool_name: 'Bash',
      tool_input: { command: 'echo é' },
    }
    const answer = order({ hook: { shell, payload } }, 'answer')
    expect(JSON.stringify(await engine.decide(id, 'allow'))).toContain('echo é')
    expect(JSON.parse(await answer).hookSpecificOutput.decision.behavior).toBe('allow')
    await engine.stop()
  },
)

test('a hook is found when a profile has a Path of its own', async ({ world, skip }) => {
  skip(!isWindows, 'Only there is a hook found on the PATH, and has that name several spellings.')
  installAgent(world, 'claude')
  world.env.HTTPS_PROXY = 'http://127.0.0.1:9'
  world.settings({ profiles: [{ name: 'Own', provider: 'claude', env: { Path: world.env.PATH } }] })
  const engine = await TestEngine.start(world)
  const { id, order } = await startAgent(engine, { provider: 'claude', profile: 'Own' })
  await order({ hook: { shell: SHELLS.cmd, payload: { hook_event_name: 'UserPromptSubmit' } } }, 'answer')
  expect(await engine.reaches(id, { state: 'busy' })).toMatchObject({ evidence: 'hooks' })
  await engine.stop()
})

test('the command reaches the engine, and attaches to a session from a terminal', async ({ world }) => {
  const engine = await startWithAgent(world)
  const { id, logged } = await startAgent(engine)
  await engine.reaches(id, { state: 'idle' })
  expect(JSON.parse(world.read('data/run/endpoint.json')).address).toMatch(
    isWindows ? /^\\\\\.\\pipe\\/ : /\.sock$/,
  )
  expect(await muster(world, ['read', id])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('ready'),
  })

  const outer = await engine.session({ provider: 'custom', command: [...MUSTER, 'attach', id] })
  await engine.sees(outer, 'ready')
  await engine.type(outer, 'through both\r')
  expect(await logged('text')).toBe('through both')
  await engine.type(outer, '\x1d')
  expect((await engine.reaches(outer, { state: 'exited' })).exit?.code).toBe(0)
  await engine.stop()
})

test('the demo agent has a terminal', async ({ world }) => {
  const engine = await TestEngine.start(world)
  const id = await engine.session({ provider: 'demo', prompt: '100% "off" script' })
  await engine.sees(id, '100% "off" script')
  await until(
    async () => /❯[^]*❯/.test(await engine.screen(id)),
    () => engine.screen(id),
  )
  await engine.type(id, 'typed\r')
  await engine.sees(id, 'typed')
  expect((await engine.call('sessions.stop', { id })).stop).toBe('clean')
  await engine.stop()
})
