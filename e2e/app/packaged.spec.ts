import { execFileSync, spawn } from 'node:child_process'
import { cpSync, existsSync, mkdtempSync, readFileSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { expect } from '@playwright/test'
import { generateAppRunScript } from 'app-builder-lib/out/targets/appimage/appImageUtil.js'
import manifest from '../../package.json' with { type: 'json' }
import { installClaude, installCodex } from '../support/agents'
import { App, displayEnvironment, test } from '../support/app'
import { installedMuster } from '../support/commands'
import { socketClient } from '../support/peers'
import { hook } from '../support/stubs'
import { UpdateFeed } from '../support/update-feed'
import { NODE, ROOT } from '../support/world'

const { version } = manifest
let scratch: string
let executable: string
let feed: UpdateFeed

test.beforeAll(async () => {
  test.setTimeout(180_000)
  feed = await UpdateFeed.start()
  // Outside the checkout nothing can come from its node_modules, and the name needs quoting everywhere.
  scratch = realpathSync(mkdtempSync(join(tmpdir(), "muster's package ")))
  execFileSync(NODE, [join(ROOT, 'scripts/package.mjs'), 'dir', '--no-build', '--out', scratch], {
    env: { ...process.env, MUSTER_UPDATE_FEED: feed.url },
    stdio: 'pipe',
  })
  const unpacked = readdirSync(scratch).find((name) => name.endsWith('-unpacked')) ?? ''
  executable = join(scratch, unpacked, 'muster-app')
})

test.afterAll(() => {
  feed.close()
  rmSync(scratch, { recursive: true, force: true })
})

test('the package carries its notices, and native modules that load, without their sources', () => {
  const folder = dirname(executable)
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
  expect(files).toEqual(
    expect.arrayContaining([
      'LICENSE.electron.txt',
      'LICENSES.chromium.html',
      'resources/app/out/THIRD-PARTY-NOTICES.txt',
    ]),
  )
  expect(files.filter((name) => /\.(cc|hh?|inc|asm|S|pdb)$|koffi\/(doc|vendor)/.test(name))).toEqual([])
  const script =
    'import("koffi").then(({ default: koffi }) => console.log(koffi.load("libc.so.6").func("int abs(int)")(-7)))'
  const options = {
    cwd: join(folder, 'resources/app'),
    env: { ELECTRON_RUN_AS_NODE: '1' },
    encoding: 'utf8',
  } as const
  expect(execFileSync(executable, ['-e', script], options)).toBe('7\n')
})

test(
  'as an AppImage it stops with the remedy, where its launcher would drop the sandbox',
  { tag: '@slow' },
  async ({ world }) => {
    const mount = world.path('mount')
    cpSync(dirname(executable), mount, { recursive: true })
    const launcher = generateAppRunScript({
      DesktopFileName: 'muster.desktop',
      ExecutableName: 'muster-app',
      ProductName: 'Muster',
      ProductFilename: 'Muster',
      ResourceName: 'muster',
    })
    world.script('unshare', 'exit 1')
    // Root never has the sandbox.
    const user = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined
    const env = { ...displayEnvironment(world), APPDIR: mount, APPIMAGE: '/my apps/Muster[1].AppImage' }
    if (process.env.XAUTHORITY)
      Object.assign(env, { XAUTHORITY: world.write('authority', readFileSync(process.env.XAUTHORITY)) })
    if (user) execFileSync('chown', ['-hR', `${user.uid}`, world.root])

    const app = spawn(world.write('mount/AppRun', launcher, 0o755), { env, cwd: world.root, ...user })
    let printed = ''
    app.stderr.on('data', (chunk) => (printed += chunk))
    await expect
      .poll(() => printed)
      .toContain(String.raw`"/my apps/Muster\[1\].AppImage" flags=(unconfined) { userns, }`)
    await expect
      .poll(() => execFileSync('xwininfo', ['-root', '-tree'], { encoding: 'utf8' }))
      .toMatch(/muster/i)
    expect(world.pidOf(/--type=renderer/)).toBeUndefined()
    expect(readdirSync(world.data)).toEqual(['desktop'])
  },
)

test('the packaged app runs a task from Quick launch, and another from its own command', async ({
  world,
  model,
}) => {
  const repository = world.repository()
  installClaude(world, model, [repository])
  installCodex(world, model, [repository])
  // Only the shell knows this folder, as on a real desktop.
  world.write('home/.bashrc', 'PATH=$PATH:~/.local/bin\n')
  const app = await App.launch(world, [], executable)
  const muster = installedMuster(world, world.path('home/.local/bin/muster'))
  await app.addProject(repository)

  await test.step('Claude Code works in a terminal, and changes are noticed', async () => {
    await app.quickLaunch('Greet [[shell echo hello > greeting]]', 'Claude Code')
    await expect(app.state('Greet')).toHaveText('Needs you')
    await app.row('Greet').click()
    await app.answer('Greet', 'Do you want to proceed?', 'Enter')
    await expect(app.state('Greet')).toHaveText('To review')
    await expect(app.page.getByRole('main')).toContainText('+1 −0')
    // With no turn to end, only the native watcher can notice this one.
    const [worktree = ''] = readdirSync(world.path('home/muster/api'))
    world.write(join('home/muster/api', worktree, 'notes'), 'one\ntwo\n')
    await expect(app.page.getByRole('main')).toContainText('+3 −0')
    expect(world.pidOf(/muster-app .*resources\/app\/out\/main\/supervisor\.js/)).toBeDefined()
  })

  await test.step('the command is installed, and drives Codex', async () => {
    await app.palette('Install the muster')
    await expect(app.page.getByText(/Installed the muster command at .*bin\/muster\.$/)).toBeVisible()
    const id = await muster('new', '-p', repository, '-a', 'codex', '-t', 'Ponder', '[[hold]]')
    await expect.poll(() => model.holding).toBe(1)
    await expect(app.state('Ponder')).toHaveText('Working')
    // Only a hook tells Muster which conversation Codex is in.
    await expect
      .poll(async () => JSON.parse(await muster('ls', '--json')).sessions)
      .toContainEqual(expect.objectContaining({ id, conversationId: expect.any(String) }))
    await muster('open', id)
    await expect(app.screen()).toContainText('[[hold]]')
  })

  await test.step('a quit with an agent at work leaves nothing running', async () => {
    await app.quit()
    await expect.poll(() => world.processes()).toEqual([])
    expect(app.errors).toEqual([])
  })
})

test('the packaged app has the sandbox', { tag: '@slow' }, async ({ world, model }) => {
  const config = { setup: 'true', check: `! touch ${world.path('outside')}` }
  const path = world.repository('api', { 'muster.json': JSON.stringify(config) })
  installClaude(world, model, [path])
  await App.launch(world, [], executable)
  const client = socketClient(world)
  const { project } = await client.call('projects.add', { path, trust: true })
  await client.call('tasks.start', {
    projectId: project.id,
    provider: 'claude',
    permissions: 'sandboxed',
    finish: 'land',
    prompt: '[[shell touch made; git add .; git commit -m Add]]',
  })
  await expect
    .poll(async () => (await client.call('tasks.list', {})).tasks[0], { timeout: 60_000 })
    .toMatchObject({ stage: 'landed' })
  expect([existsSync(join(path, 'made')), existsSync(world.path('outside'))]).toEqual([true, false])
})

test(
  'its background engine goes on when the installation has gone, as an AppImage’s does',
  { tag: '@slow' },
  async ({ world }) => {
    const mount = world.path('mount')
    cpSync(dirname(executable), mount, { recursive: true })
    world.settings({ keepRunning: true })
    const app = await App.launch(world, [], join(mount, 'muster-app'))
    await app.addProject(world.repository())
    await app.newShellTask('Explore')
    await app.quit()
    rmSync(mount, { recursive: true })

    // A hook runs on the engine's own executable, and a search in a worker that is loaded only now.
    const client = socketClient(world)
    const command = ['bash', '-c', `${hook('UserPromptSubmit')} read -r`]
    const { id } = (await client.call('sessions.create', { provider: 'custom', cwd: world.home, command }))
      .session
    await expect.poll(async () => (await client.call('sessions.get', { id })).session.state).toBe('busy')
    expect((await client.call('transcripts.search', { query: 'anything' })).hits).toEqual([])
    expect((await client.call('sessions.list', {})).sessions[0]?.state).toBe('idle')
    await client.call('engine.stop', { when: 'now' })
    await expect.poll(() => world.processes()).toEqual([])
  },
)

test(
  'as an AppImage it installs a command that outlasts the mount, and updates only on a quit',
  { tag: '@slow' },
  async ({ world }) => {
    // What an AppImage's runtime and launcher do, at their worst for the command's arguments.
    const appImage = world.script(
      'Muster.AppImage',
      `export APPIMAGE=$0 APPDIR="${dirname(executable)}"
     [[ " $* " = *" --no-sandbox "* ]] || set -- --no-sandbox "$@"
     exec "$APPDIR/muster-app" "$@"`,
    )
    const installed = world.read(appImage)
    const update = '#!/bin/sh\n# The next release\n'
    const app = await App.launch(world, [], appImage)
    const check = async (answer: string | RegExp) => {
      await app.palette('Check for Updates')
      await expect(app.page.getByText(answer).last()).toBeVisible()
    }
    let log = ''
    app.electron.process().stderr?.on('data', (chunk) => (log += chunk))

    await app.palette('Install the muster')
    await expect(app.page.getByText(/Installed the muster command.*not on your PATH/)).toBeVisible()
    expect(world.read('home/.local/bin/muster')).not.toContain('-unpacked')
    expect(await installedMuster(world, world.path('home/.local/bin/muster'))('--version')).toBe(version)

    await check(/Could not check for updates: .*latest-linux/)
    feed.publish(version, installed)
    await check(`Muster ${version} is the newest version.`)
    feed.publish('98.0.0', update, 'damaged')
    await check('Muster 98.0.0 is being downloaded')
    await expect.poll(() => log).toMatch(/Could not update: .*checksum mismatch/)
    feed.publish('99.0.0', update)
    await check('Muster 99.0.0 is being downloaded')
    await expect.poll(() => log).toContain('Muster 99.0.0 will be installed when you quit.')
    expect(world.read(appImage)).toBe(installed)

    await app.quit()
    await expect.poll(() => world.processes()).toEqual([])
    expect(world.read(appImage)).toBe(update)
  },
)
