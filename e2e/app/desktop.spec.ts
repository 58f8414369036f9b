import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { SANDBOX_FLAGS, displayEnvironment, launchElectron, setTrayHost, test } from '../support/app'
import type { App } from '../support/app'
import { socketClient } from '../support/peers'
import { status } from '../support/stubs'
import { ELECTRON, ROOT } from '../support/world'
import type { World } from '../support/world'

const AUTOSTART = 'home/.config/autostart/io.github.muster.app.desktop'

/** It works until the file `~/ask` exists, and then needs the user. */
function installStandIn(world: World): void {
  world.script(
    'claude',
    `[ "$1" = --version ] && exec echo 9.9.9; echo "pane \${*: -1}"; ${status('state=working')} until [ -e ~/ask ]; do sleep 0.05; done; ${status('state=blocked')} sleep 600`,
  )
}

async function withBusyAgent(world: World, launch: () => Promise<App>, title = 'Refactor'): Promise<App> {
  installStandIn(world)
  const app = await launch()
  await app.addProject(world.repository())
  await app.newTask('Claude Code', title)
  await expect(app.state(title)).toHaveText('Working')
  return app
}

const asked = (app: App) => app.read(() => globalThis.asked)
const exitOf = (app: App) => new Promise((resolve) => app.electron.process().on('exit', resolve))

test('Quick launch starts real Claude Code from the tray while the window stays closed', async ({
  world,
  model,
  launch,
}) => {
  const repository = world.repository()
  installClaude(world, model, [repository])
  setTrayHost(world, true)
  const app = await launch()
  await app.addProject(repository)
  await app.watchTray()
  await app.closeWindow()
  await expect.poll(() => app.windows()).toEqual([])

  await app.quickLaunch('Fix login. [[hold]]', 'Claude Code')
  await expect.poll(() => model.holding).toBe(1)
  await expect.poll(() => app.trayMenu()).toContain('Working: Fix login · Claude Code')
  model.release()
  await expect.poll(() => app.trayMenu()).toContain('Idle: Fix login · Claude Code')
  expect(await app.windows()).toEqual([])

  const window = await app.opened(() => app.clickTray('Idle: Fix login · Claude Code'))
  await expect(window.screen()).toContainText('Fix login. [[hold]]')
})

test(
  'Quick launch keeps its prompt, shares the last project, and never trusts by itself',
  { tag: '@slow' },
  async ({ world, launch }) => {
    installStandIn(world)
    const app = await launch()
    const quick = await app.openQuickLaunch()
    const prompt = quick.page.getByLabel('Prompt')
    await expect(quick.page.getByRole('heading')).toHaveText('Add a project first')
    await quick.review('quick-launch-empty')
    await quick.press('Enter')
    await expect.poll(() => app.windows()).toEqual(['Muster'])

    await app.addProject(world.repository())
    await app.addProject(world.repository('web', { 'muster.json': '{ "setup": "touch ~/was-set-up" }' }))
    await app.shortcut('N')
    await app.page.getByLabel('Prompt').fill('Typed in the window')
    await app.press('Escape')

    await app.openQuickLaunch()
    await expect(quick.button('Project: web')).toBeVisible()
    await expect(prompt).toHaveValue('')
    await prompt.fill('Not sent yet')
    await quick.review('quick-launch')
    await quick.button('Project: web').click()
    await quick.review('quick-launch-list')
    await quick.press('Escape')
    await expect(prompt).toBeFocused()
    expect(await app.windows()).toContain('Quick launch')

    for (let presses = 0; presses < 2; presses++) {
      await quick.press('Enter')
      await expect(quick.button('Trust and start')).toBeVisible()
    }
    await quick.review('quick-launch-trust')
    await quick.press('Escape')
    await expect.poll(() => app.windows()).toEqual(['Muster'])
    await expect(app.page.locator('[data-task]')).toHaveCount(0)
    expect(existsSync(world.path('home/was-set-up'))).toBe(false)

    await app.openQuickLaunch()
    await quick.choose('Project', 'api')
    await quick.choose('Agent', 'Custom command')
    await quick.button('Start task').click()
    await expect(quick.page.getByRole('alert')).toHaveText('Enter the command to run.')
    await app.electron.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().forEach((window) => window.emit('blur')),
    )
    expect(await app.windows()).toEqual(['Muster'])
    await app.shortcut('N')
    await expect(app.button('Project: api')).toBeVisible()
    await expect(app.page.getByLabel('Prompt')).toHaveValue('Typed in the window')

    await app.quit()
    const again = await launch()
    // A key that comes before the page has drawn.
    await again.electron.evaluate(({ app: electron }) => {
      electron.once('web-contents-created', (_, page) =>
        page.once('did-navigate', () => page.sendInputEvent({ type: 'keyDown', keyCode: '2' })),
      )
    })
    const reopened = await again.opened(() =>
      promisify(execFile)(ELECTRON, [ROOT, ...SANDBOX_FLAGS, '--quick-launch'], {
        env: displayEnvironment(world),
      }),
    )
    await expect(reopened.page.getByLabel('Prompt')).toHaveValue('Not sent yet2')
    await expect(reopened.button('Agent: Custom command')).toBeVisible()
  },
)

test('agents go on behind a closed window, with the tray showing them and the machine awake', async ({
  world,
  launch,
}) => {
  setTrayHost(world, true)
  const app = await withBusyAgent(world, launch, 'R&D')
  const look = () =>
    app.read(({ powerSaveBlocker }) => ({
      tip: globalThis.tray.setToolTip,
      icon: globalThis.tray.setImage.toDataURL(),
      isAwake: powerSaveBlocker.isStarted(0),
    }))
  await app.watchTray()
  await app.closeWindow()
  await expect.poll(() => app.windows()).toEqual([])
  const busy = await look()
  expect(busy).toMatchObject({ tip: 'Muster: 1 working', isAwake: true })

  world.write('home/ask', '')
  await expect
    .poll(() => app.trayMenu())
    .toEqual([
      '1 needs you',
      'Needs you: R&&D · Claude Code',
      'Quick Launch…',
      'Open Muster',
      'Stop Everything',
      'Quit Muster',
    ])
  const waiting = await look()
  expect(waiting).toMatchObject({ tip: 'Muster: 1 needs you', isAwake: false })
  expect(waiting.icon).not.toBe(busy.icon)

  // With the icon gone there would be no way back.
  const window = await app.opened(() => world.settings({ tray: false }))
  await expect(window.screen()).toContainText('pane R&D')
})

for (const [situation, arrange] of Object.entries({
  'no tray': (world: World) => setTrayHost(world, false),
  'no session bus': () => undefined,
  'the tray switched off'(world: World) {
    setTrayHost(world, true)
    world.settings({ tray: false })
  },
})) {
  test(`with ${situation}, closing the window asks and then quits`, async ({ world, launch }) => {
    arrange(world)
    const app = await withBusyAgent(world, launch)
    await app.answerBoxes('Cancel')
    await app.closeWindow()
    await expect
      .poll(() => asked(app))
      .toEqual([expect.stringContaining('[Quit,Cancel,Quit When All Are at Rest,Minimise Instead]')])
    expect(await app.windows()).toEqual(['Muster'])

    await app.answerBoxes('Quit')
    const exited = exitOf(app)
    await app.closeWindow()
    expect(await exited).toBe(0)
    await expect.poll(() => world.processes()).toEqual([])
  })
}

test('quitting asks about a busy agent, and a signal does not wait for the answer', async ({
  world,
  launch,
}) => {
  const app = await withBusyAgent(world, launch)
  await app.answerBoxes('Cancel')
  await app.clickTray('Quit Muster')
  await expect
    .poll(() => asked(app))
    .toEqual([expect.stringMatching(/in progress\? Refactor · Claude Code\n\n.*offers Continue/)])
  await expect(app.state('Refactor')).toHaveText('Working')
  await app.quit()

  const again = await launch()
  await again.newTask('Claude Code', 'Second')
  await expect(again.state('Second')).toHaveText('Working')
  // The real message box, which nobody answers.
  await again.clickTray('Quit Muster')
  await expect
    .poll(() => again.read(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.isEnabled()))
    .toBe(false)
  const exited = exitOf(again)
  again.electron.process().kill('SIGTERM')
  expect(await exited).toBe(0)
  await expect.poll(() => world.processes()).toEqual([])
})

test('a set-up is work, and a quit can leave it in the tray or wait for it, but not for a dev server', async ({
  world,
  launch,
}) => {
  setTrayHost(world, true)
  const config = { setup: 'until [ -e ~/go ]; do sleep 0.05; done', run: 'sleep 600' }
  const repository = world.repository('api', { 'muster.json': JSON.stringify(config) })
  const app = await launch()
  const client = socketClient(world)
  const { project } = await client.call('projects.add', { path: repository, trust: true })
  const { task } = await client.call('tasks.create', { projectId: project.id, title: 'Serve', inPlace: true })
  await client.call('tasks.run', { id: task.id })
  await client.call('tasks.create', { projectId: project.id, title: 'Install' })
  await expect.poll(() => app.trayMenu()).toContain('Working: Install')
  expect((await app.trayMenu())[0]).toBe('1 working')

  await app.answerBoxes('Quit When All Are at Rest')
  await app.clickTray('Quit Muster')
  await expect.poll(() => app.windows()).toEqual(['Muster: Quitting when all are at rest'])
  expect(await asked(app)).toEqual([expect.stringMatching(/\? Install\n\n/)])
  expect((await app.trayMenu())[0]).toBe('1 working. Quitting when all are at rest')
  await app.clickMenu('quit.callOff')
  await expect.poll(() => app.windows()).toEqual(['Muster'])

  await app.answerBoxes('Keep Working in the Tray')
  await app.clickTray('Quit Muster')
  await expect.poll(() => app.windows()).toEqual([])

  await app.answerBoxes('Quit When All Are at Rest')
  await app.clickTray('Quit Muster')
  await expect.poll(() => app.trayMenu()).toContain('Call Off Quit')
  const exited = exitOf(app)
  world.write('home/go', '')
  expect(await exited).toBe(0)
  await expect.poll(() => world.processes()).toEqual([])
})

test('a failed landing counts once in the tray, the badge and a notification', async ({ world, launch }) => {
  const repository = world.repository('api', { 'muster.json': '{ "check": "false" }' })
  const app = await launch()
  // There is no notification server under Xvfb.
  await app.electron.evaluate(({ Notification, app: electron }) => {
    globalThis.shown = []
    Notification.isSupported = () => true
    Notification.prototype.show = function () {
      globalThis.shown.push(this)
    }
    electron.setBadgeCount = (count) => Reflect.set(globalThis, 'badge', count)
  })
  const told = () =>
    app.read(() => [Reflect.get(globalThis, 'badge'), ...globalThis.shown.map(({ title }) => title)])
  const client = socketClient(world)
  const { project } = await client.call('projects.add', { path: repository, trust: true })
  const { task } = await client.call('tasks.create', { projectId: project.id, title: 'Broken' })
  world.write(`${task.path}/new.txt`, 'new\n')
  await client.call('tasks.land', { id: task.id })
  await expect.poll(told).toEqual([1, 'Broken needs you'])
  await expect
    .poll(async () => (await app.trayMenu()).slice(0, 2))
    .toEqual(['1 needs you', 'Needs you: Broken'])

  await client.call('tasks.dismiss', { id: task.id })
  await expect.poll(() => app.trayMenu()).toContain('To review: Broken')
  expect(await told()).toEqual([0, 'Broken needs you'])

  await test.step('a refusal is told when the user comes back, and stays in Settings until one is shown', async () => {
    await app.electron.evaluate(({ app: electron, BrowserWindow }) => {
      BrowserWindow.getFocusedWindow = () => null
      globalThis.shown[0].emit('failed', {}, 'Not allowed')
      electron.emit('browser-window-focus')
    })
    await expect(app.page.getByRole('alert')).toContainText('refused a notification. It said: Not allowed')
    await app.clickMenu('app.settings')
    const problem = app.page.getByRole('dialog').getByRole('alert')
    await expect(problem).toContainText('refused a notification')
    if (process.env.MUSTER_SCREENSHOTS) await app.review('notifications-refused')
    await app.electron.evaluate(() => globalThis.shown[0].emit('show'))
    expect(await app.evaluateInWindow('window.desktop.desktopProblems()')).not.toHaveProperty(
      'notifications',
      expect.any(String),
    )
  })
})

test(
  'a key that macOS hands to the menu from Quick launch does nothing behind it',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    await app.addProject(world.repository())
    const byKey = (id: string) =>
      app.electron.evaluate(
        ({ Menu }, item) =>
          Menu.getApplicationMenu()?.getMenuItemById(item)?.click({ triggeredByAccelerator: true }),
        id,
      )
    const quick = await app.openQuickLaunch()
    await expect(quick.page.getByLabel('Prompt')).toBeFocused()
    await byKey('view.sidebar')
    await quick.press('Escape')
    await expect.poll(() => app.windows()).toEqual(['Muster'])
    await byKey('app.settings')
    await app.page.getByRole('dialog').waitFor()
    await expect(app.page.locator('nav')).toBeVisible()
  },
)

test(
  'the desktop settings take effect, and say why when they cannot',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const { page } = app
    const holds = (keys: string) =>
      app.electron.evaluate(({ globalShortcut }, shortcut) => globalShortcut.isRegistered(shortcut), keys)
    const setShortcut = async (keys: string) => {
      await page.getByLabel('Quick launch shortcut').fill(keys)
      await app.press('Enter')
    }
    expect(await holds('Alt+Shift+Space')).toBe(true)
    await app.clickMenu('app.settings')
    await page.getByRole('tab', { name: 'Desktop' }).click()
    await expect(page.getByRole('alert')).toContainText('no tray on this desktop')

    await setShortcut('Crtl+K')
    await expect(page.getByRole('alert').last()).toContainText('"Crtl+K" is not a shortcut')
    await app.review('settings-desktop')
    await setShortcut('Ctrl+Alt+K')
    await expect.poll(() => holds('Ctrl+Alt+K')).toBe(true)
    await expect(page.getByRole('alert')).toHaveCount(1)
    expect(await holds('Alt+Shift+Space')).toBe(false)
    await setShortcut('')
    await expect.poll(() => holds('Ctrl+Alt+K')).toBe(false)

    await page.getByRole('switch', { name: 'Start at login' }).click()
    await expect.poll(() => world.read(AUTOSTART)).toMatch(/^Exec=.* --at-login$/m)
    await page.getByRole('switch', { name: 'Start at login' }).click()
    await expect.poll(() => world.read(AUTOSTART)).toBe('')

    await app.press('Escape')
    await app.palette('check for updates')
    await expect(page.getByRole('status')).toHaveText('This copy of Muster is updated with git or npm.')
    await app.palette('install the muster')
    await expect(page.getByRole('status').last()).toContainText('.local/bin')
    expect(existsSync(world.path('home/.local/bin/muster'))).toBe(true)
  },
)

test('a start at login stays hidden only where there is a tray', { tag: '@slow' }, async ({ world }) => {
  world.settings({ startAtLogin: true })
  setTrayHost(world, false)
  const stranded = await launchElectron(world, ['--at-login'])
  await expect((await stranded.firstWindow()).getByRole('main')).toBeVisible()
  await stranded.close()

  world.script('dbus-send', 'echo boolean true; echo asked > ~/bus')
  const hidden = await launchElectron(world, ['--at-login'])
  await expect.poll(() => world.read('home/bus')).toBe('asked\n')
  await expect.poll(() => world.pidOf(/dbus-send/)).toBeUndefined()
  expect(await hidden.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().length)).toBe(0)
  await hidden.close()
})
