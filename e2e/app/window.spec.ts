import { mkdirSync } from 'node:fs'
import { expect } from '@playwright/test'
import { test } from '../support/app'
import { STUBBORN, status, waitForKey } from '../support/stubs'

test('the first run says how to get the agents, and finds one that is installed meanwhile', async ({
  world,
  launch,
}) => {
  const app = await launch()
  const codex = app.page.getByRole('listitem', { name: 'Codex' })
  await expect(codex).toContainText(/Not installed\s*npm install -g @openai\/codex/)
  world.script('codex', 'echo codex-cli 1.2.3')
  await app.button('Check again').click()
  await expect(codex).toContainText(/Installed\s*1\.2\.3/)
  await app.review('welcome')

  await app.button('Add a project').click()
  await app.page.getByLabel('Folder', { exact: true }).fill('~/notes')
  await app.press('Enter')
  await expect(app.page.getByRole('alert')).toContainText('does not exist')
  await app.review('add-project')
  mkdirSync(world.path('home/notes'))
  await app.electron.evaluate(({ dialog }, name) => {
    dialog.showOpenDialog = async (...[, options]: any[]) => ({
      canceled: false,
      filePaths: [`${options.defaultPath}/${name}`],
    })
  }, 'notes')
  await app.button('Browse…').click()
  await expect(app.page.getByLabel('Folder', { exact: true })).toHaveValue(world.path('home/notes'))
  await app.button('Add project').click()
  await expect(app.page.getByRole('heading', { name: 'Start a task' })).toBeVisible()
  await app.review('no-task')
})

test('a task takes one shortcut and Enter, and its prompt survives a reload and a failure', async ({
  world,
  launch,
}) => {
  const repository = world.repository()
  world.git(repository, 'branch', 'release')
  const app = await launch()
  await app.addProject(repository)
  await app.shortcut('N')
  await app.choose('Agent', 'Custom command')
  await app.page.getByRole('textbox', { name: 'Command' }).fill('agent --flag')
  await app.page.getByLabel('Prompt').fill('Show <img src=x onerror=alert(1)> safely. Then test it.')
  await app.page.reload()
  await app.button('New task').first().waitFor()
  await app.shortcut('N')
  await expect(app.button('Agent: Custom command')).toBeVisible()
  await app.choose('Base branch', 'release')
  await app.button('Start task').click()
  await expect(app.page.getByRole('alert')).toContainText('"agent" is not on your PATH')
  await app.review('new-task')

  world.script('agent', 'echo "got: $*"; sleep 600')
  await app.button('Start task').click()
  await expect(app.screen()).toContainText(
    'got: --flag Show <img src=x onerror=alert(1)> safely. Then test it.',
  )
  await expect(app.row('Show <img src=x onerror=alert(1)> safely')).toHaveCount(1)
  await app.expectSession('No signal')

  await app.shortcut('N')
  await app.run('Second one')
  await expect(app.screen()).toContainText('got: --flag Second one')
})

test('a list that has closed gives the keyboard to its button, unless the user has already moved on', async ({
  world,
  launch,
}) => {
  const app = await launch()
  await app.addProject(world.repository())
  await app.shortcut('N')
  await app.choose('Agent', 'Custom command')
  await expect(app.button(/^Agent:/)).toBeFocused()

  await app.button(/^Agent:/).click()
  const prompt = app.page.getByLabel('Prompt')
  // As in a busy window, the next click comes before the list's timer.
  await app.page.getByRole('option', { name: 'Shell' }).evaluate(async (option) => {
    option.click()
    await Promise.resolve()
    document.querySelector('[role=dialog] textarea').focus()
    await new Promise((resolve) => setTimeout(resolve))
  })
  await expect(prompt).toBeFocused()
})

test('tabs and splits can be made, dragged and resized, across tasks, and come back after a restart', async ({
  world,
  launch,
}) => {
  const app = await launch()
  const { page } = app
  const panes = page.locator('[data-terminal]')
  const box = async (index: number) =>
    (await app.pane(index).boundingBox()) ?? { x: 0, y: 0, width: 0, height: 0 }
  await app.addProject(world.repository())
  await app.newShellTask('First')
  await app.run('echo in $(basename $PWD)')
  await app.newShellTask('Second')
  await app.shortcut('T')
  await expect(page.locator('[data-tab]')).toHaveCount(2)
  await expect(page.locator('.xterm')).toHaveCount(1)

  await page
    .locator('[data-tab]')
    .first()
    .dragTo(app.pane(), { targetPosition: { x: 450, y: 650 } })
  await expect(panes).toHaveCount(2)
  expect((await box(1)).y).toBeGreaterThan(400)
  await app.row('First').dragTo(app.pane(0), { targetPosition: { x: 900, y: 150 } })
  await expect(app.screen(1)).toContainText('in first')

  const divider = (await box(1)).x - 1
  await page.mouse.move(divider, 250)
  await page.mouse.down()
  await page.mouse.move(divider - 150, 250, { steps: 4 })
  await page.mouse.up()
  await expect.poll(async () => (await box(1)).width).toBeGreaterThan(600)
  await app.pane(1).click()
  await expect(async () => {
    await app.run('echo $(($(tput cols) > 70))wide')
    await expect(app.screen(1)).toContainText('1wide', { timeout: 500 })
  }).toPass()
  await app.shortcut('P')
  await expect(app.pane(2).locator('textarea')).toBeFocused()
  await app.run('exit')
  await expect(page.getByRole('status')).toContainText('Shell has exited')
  await app.review('splits')

  await app.quit()
  const again = await launch()
  await expect(again.screen(1)).toContainText('in first')
  expect((await again.pane(1).boundingBox())?.width).toBeGreaterThan(600)
  // The shells that were running come back, and the one that had exited does not.
  await again.expectSession('Idle')
  await expect(again.button('Start again')).toHaveCount(1)
  await again.pane(1).click()
  await again.shortcut('W')
  await expect(again.page.locator('[data-terminal]')).toHaveCount(2)
  await expect(again.state('First')).toHaveText('Idle')
})

test('the jump key goes round the sessions that need you, longest wait first', async ({ world, launch }) => {
  world.script(
    'agent',
    `${status('state=blocked')} echo "asking $1"; ${waitForKey} ${status('state=working')} sleep 600`,
  )
  const app = await launch()
  await app.addProject(world.repository())
  await app.shortcut('N')
  await app.choose('Agent', 'Custom command')
  await app.page.getByRole('textbox', { name: 'Command' }).fill('agent')
  await app.press('Escape')
  for (const title of ['Alpha', 'Beta']) {
    await app.newTask('Custom command', title)
    await expect(app.state(title)).toHaveText('Needs you')
  }
  await app.newShellTask('Gamma')

  for (const title of ['Alpha', 'Beta', 'Alpha']) {
    await app.shortcut('J')
    await expect(app.screen()).toContainText(`asking ${title}`)
  }
  await app.press('y')
  await expect(app.state('Alpha')).toHaveText('Working')
  await expect(app.row('Alpha').locator('time')).toHaveText(/^([2-9]|\d\d)s$/)
  await expect(app.row('Gamma').locator('time')).toHaveText(/^(now|\dm)$/)

  await app.shortcut('W')
  await expect(app.page.getByRole('dialog')).toContainText('in the middle of its work')
  await app.press('Enter')
  await expect(app.state('Alpha')).toHaveText('Idle')
  expect(world.pidOf('sleep 600')).toBeUndefined()
})

test('the palette, the menu and the settings all work, and the settings file is the truth', async ({
  world,
  launch,
}) => {
  world.write('data/settings.json', '{\n  // mine\n  "scrollback": 1000\n}\n')
  const app = await launch()
  const { page } = app
  await app.addProject(world.repository())
  await app.newShellTask('Réparer le cache')
  await app.newShellTask('Other')
  await app.shortcut('K')
  await app.review('palette')
  await app.run('reparer')
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Réparer le cache')
  await app.palette('split right')
  await expect(app.pane(1).locator('textarea')).toBeFocused()
  await app.shortcut('Equal')
  await expect(app.screen()).toHaveCSS('font-size', '14px')

  await app.clickMenu('app.settings')
  await app.review('settings')
  await page.getByRole('radio', { name: 'Dark' }).click()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await page.getByLabel('Branch prefix').fill('me/')
  await app.press('Escape')
  await expect
    .poll(() => world.read('data/settings.json'))
    .toMatch(/\/\/ mine[^]*"fontSize": 14,\s+"theme": "dark",\s+"branchPrefix": "me\/"/)

  world.write('data/settings.json', '{ "theme": "light", "fontSize": "huge" }')
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'light')
  await app.button('The settings file has a problem').click()
  await expect(page.getByRole('alert')).toContainText('fontSize')
  await app.press('Escape')

  await app.resize(800, 600)
  await expect(page.getByRole('navigation')).toBeHidden()
  await app.button('Show sidebar').click()
  await expect(page.getByRole('navigation')).toBeVisible()
})

test('the page has no Node, runs no injected script and cannot navigate', async ({ launch, model }) => {
  const app = await launch()
  const url = app.page.url()
  const reach = await app.page.evaluate(async (server) => {
    document.head.append(
      Object.assign(document.createElement('script'), { textContent: 'window.injected = true' }),
    )
    const fetched = await fetch(server, { mode: 'no-cors' }).then(
      () => true,
      () => false,
    )
    return [typeof window.require, typeof window.process, window.injected, fetched, window.open(server)]
  }, model.url)
  expect(reach).toEqual(['undefined', 'undefined', undefined, false, null])
  const wasPrevented = await app.electron.evaluate(({ BrowserWindow }, server) => {
    const page = BrowserWindow.getAllWindows()[0]?.webContents
    void page?.executeJavaScript(`location.href = ${JSON.stringify(server)}`)
    return new Promise((resolve) => page?.once('will-navigate', (event) => resolve(event.defaultPrevented)))
  }, model.url)
  expect(wasPrevented).toBe(true)
  await expect.poll(() => app.evaluateInWindow('location.href')).toBe(url)

  const loads = (path: string) =>
    app.electron.evaluate(
      ({ net }, address) =>
        net.fetch(address).then(
          ({ ok }) => ok,
          () => false,
        ),
      `muster-page://app/${path}`,
    )
  expect(await loads('index.html')).toBe(true)
  for (const path of ['../main/index.js', '..%2fmain%2findex.js', 'assets/..%5c..%5cmain%5cindex.js'])
    expect(await loads(path), path).toBe(false)
})

for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
  test(`${signal} to the app leaves no process`, async ({ world, launch }) => {
    world.script('agent', STUBBORN)
    const app = await launch()
    await app.addProject(world.repository())
    await app.shortcut('N')
    await app.choose('Agent', 'Custom command')
    await app.page.getByRole('textbox', { name: 'Command' }).fill('agent')
    await app.press('Enter')
    await expect
      .poll(() => world.read('data/run/trees.json').includes(`"pid":${world.pidOf('/bin/sleep 7002')},`))
      .toBe(true)

    const main = app.electron.process()
    const exited = new Promise((resolve) => main.on('exit', (code, by) => resolve(code ?? by)))
    main.kill(signal)
    expect(await exited).toBe(signal === 'SIGTERM' ? 0 : signal)
    await expect.poll(() => world.processes()).toEqual([])
  })
}

test('a session out of view raises a notification and the badge, and a click opens its pane', async ({
  world,
  launch,
}) => {
  const asks = status(`state=blocked:msg=${btoa('Run <b>it</b>?')}`)
  world.script(
    'claude',
    `[ "$1" = --version ] && exec echo 9.9.9; echo "pane \${*: -1}"; ${status('state=working')} until [ -e ~/go ]; do sleep 0.05; done; ${asks} sleep 600`,
  )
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
  await app.addProject(world.repository())
  for (const title of ['Hidden', 'Watched']) await app.newTask('Claude Code', title)
  await expect(app.screen()).toContainText('pane Watched')
  world.write('home/go', '')

  const told = () =>
    app.electron.evaluate(() => [
      Reflect.get(globalThis, 'badge'),
      ...globalThis.shown.map(({ title, body }) => `${title}: ${body}`),
    ])
  await expect
    .poll(told)
    .toEqual([2, expect.stringMatching(/^Hidden needs you: .*Run &lt;b&gt;it&lt;\/b&gt;\?$/)])
  await app.electron.evaluate(() => globalThis.shown[0].emit('click'))
  await expect(app.screen()).toContainText('pane Hidden')
})
