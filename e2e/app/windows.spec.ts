import { rmSync } from 'node:fs'
import { expect } from '@playwright/test'
import { MOST_WINDOWS } from '@shared/windows'
import { Window, setTrayHost } from '../support/app'
import type { App } from '../support/app'
import { test } from '../support/browser'
import { Chat } from '../support/chat'
import { muster, serveSocket } from '../support/cli'
import { socketClient } from '../support/peers'
import { installMuster, startSshHost } from '../support/ssh'
import {
  expectWindows,
  heading,
  holdStarts,
  listedWindows,
  openWindow,
  storedFor,
  taskStarter,
  windowFile,
  windowTitled,
} from '../support/windows'

const SLOW = { tag: '@slow' }
const boundsOf = (app: App) =>
  app.read(({ BrowserWindow }) =>
    Object.fromEntries(BrowserWindow.getAllWindows().map((one) => [one.getTitle(), one.getBounds()])),
  )

test('a task goes to its own window, which gets its links and commands, and comes back until it is closed', async ({
  world,
  launch,
}) => {
  const app = await launch()
  const { start } = await taskStarter(world)
  const [login, docs] = [await start('Login'), await start('Docs')]
  await app.row('Login').click()
  await expect(app.screen()).toContainText('$')
  await app.run('echo before-$((1+1))')

  await app.button('Task options').click()
  const own = await app.opened(() => app.page.getByRole('menuitem', { name: 'Its Own Window' }).click())
  await expect(own.screen()).toContainText('before-2')
  await expect(own.page.locator('#sidebar')).toBeHidden()
  await expectWindows(app, 'Board – Muster', 'Login – Muster')

  await test.step('a link goes to the window that has its task, or else to the one with the sidebar', async () => {
    await app.openLink(`muster://task/${docs.id}`)
    await expectWindows(app, 'Docs – Muster', 'Login – Muster')
    await expect(heading(app)).toContainText('Docs')
    await app.openLink(`muster://session/${await own.pane().getAttribute('data-terminal')}`)
    await app.clickMenu('view.timeline')
    await expect(own.page.locator('#timeline')).toBeVisible()
    await expect(app.page.locator('#timeline')).toBeHidden()
    await expect(heading(app)).toContainText('Docs')
  })

  await app.electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()
      .find((window) => window.getTitle().startsWith('Login'))
      ?.setBounds({ x: 70, y: 90, width: 1000, height: 600 }),
  )
  await own.page.waitForFunction(() => innerWidth <= 1000)
  const bounds = await boundsOf(app)
  await app.quit()
  const again = await launch([`muster://task/${login.id}`])
  await expectWindows(again, 'Docs – Muster', 'Login – Muster')
  expect((await boundsOf(again))['Login – Muster']).toEqual(bounds['Login – Muster'])
  await expect((await windowTitled(again, 'Login – Muster')).page.locator('#timeline')).toBeVisible()

  const client = socketClient(world)
  const id = listedWindows(world).windows.find((one) => one.id !== 'first')?.id ?? ''
  expect(await storedFor(client, id)).toContain('window.workspace')
  await again.closeWindow('Login – Muster')
  await expectWindows(again, 'Muster')
  await expect.poll(() => listedWindows(world)).toMatchObject({ windows: [{ id: 'first' }], closed: [] })
  expect(await storedFor(client, id)).toEqual([])
  expect(await storedFor(client, 'first')).toContain('window.workspace')
})

test(
  'windows go to the tray together, recover by themselves, and outlive the first',
  SLOW,
  async ({ world, launch }) => {
    setTrayHost(world, true)
    world.write(windowFile(world), JSON.stringify({ x: 40, y: 50, width: 1200, height: 800 }))
    const app = await launch()
    expect((await boundsOf(app)).Muster).toMatchObject({ x: 40, y: 50 })
    const { client, start } = await taskStarter(world)
    const [login, docs] = [await start('Login'), await start('Docs')]
    await app.row('Login').click()
    await app.palette('Add Task to Grid')
    await app.row('Docs').click()
    await app.palette('Add Task to Grid')
    const grid = await openWindow(app, 'Open Grid in Its Own')
    await expect(grid.page.locator('[data-terminal]')).toHaveCount(2)
    const board = await openWindow(app, 'Open Board in Its Own')
    await app.watchTray()

    await test.step('the grid follows what is chosen in another window', async () => {
      await app.palette('Add Task to Grid')
      await expect(grid.page.locator('[data-terminal]')).toHaveCount(1)
      await app.palette('Add Task to Grid')
      await expect(grid.page.locator('[data-terminal]')).toHaveCount(2)
      await grid.review('own-window-grid')
      await board.review('own-window-board')
    })

    await test.step('what has a window already gets no second one', async () => {
      await app.palette('Open Grid in Its Own')
      await expect.poll(() => grid.page.evaluate('desktop.readFrame()')).toMatchObject({ isFront: true })
      await openWindow(app, 'New Window')
      await expectWindows(app, 'Docs – Muster', 'Grid – Muster', 'Board – Muster', 'Board – Muster (2)')
      await app.clickMenu('window.close')
      await expectWindows(app, 'Docs – Muster', 'Grid – Muster', 'Board – Muster')
    })

    await test.step('a link to a task in the grid goes to its cell', async () => {
      await grid.pane(1).click()
      await app.openLink(`muster://task/${login.id}`)
      await expect(grid.pane(0).locator('textarea')).toBeFocused()
      await expect(heading(grid)).toHaveText('Grid')
    })

    await app.answerBoxes('Keep Working in the Tray')
    world.write('home/hold', '')
    await start('Busy', 'try First')
    await expect(app.state('Busy')).toHaveText('Working')
    await app.clickTray('Quit Muster')
    await expectWindows(app)
    await app.openLink(`muster://task/${docs.id}`)
    await expectWindows(app, 'Docs – Muster', 'Grid – Muster', 'Board – Muster')

    const shown = (title: string) => app.evaluateInWindow('document.querySelector("h1")?.innerText', title)
    await expect.poll(() => shown('Grid – Muster')).toBe('Grid')
    await expect.poll(() => shown('Board – Muster')).toBe('Board')
    await app.evaluateInWindow('window.untouched = true', 'Board – Muster')
    await app.crashRenderer('Grid – Muster')
    await expect.poll(() => shown('Grid – Muster')).toBe('Grid')
    expect(await app.evaluateInWindow('window.untouched', 'Board – Muster')).toBe(true)

    await app.closeWindow('Docs – Muster')
    await app.closeWindow('Grid – Muster')
    await expect.poll(() => storedFor(client, 'first')).toEqual([])
    await app.closeWindow()
    await expectWindows(app)
    await expect(heading(await app.opened(() => app.clickTray('Open Muster')))).toHaveText('Board')
    await expectWindows(app, 'Muster')
  },
)

test('closing the first window before another loses no task’s tabs', SLOW, async ({ world, launch }) => {
  const app = await launch()
  const { start } = await taskStarter(world)
  const login = await start('Login')
  await app.row('Login').click()
  await expect(app.screen()).toContainText('$')
  await app.shortcut('D')
  await expect(app.page.locator('[data-terminal]')).toHaveCount(2)
  await openWindow(app, 'Open Board in Its Own')
  await app.closeWindow('Login – Muster')
  await expect.poll(() => listedWindows(world)).toMatchObject({ windows: [{}], closed: [] })
  await app.quit()
  const again = await launch([`muster://task/${login.id}`])
  await expect(again.page.locator('[data-terminal]')).toHaveCount(2)
})

test(
  'windows share drafts, and unfinished work is in exactly one of them',
  SLOW,
  async ({ world, launch }) => {
    const app = await launch()
    const { client, start } = await taskStarter(world)
    world.write('home/hold', '')
    await start('Busy', 'try First')
    await app.row('Busy').click()
    let other = await openWindow(app, 'New Window')
    await other.row('Busy').click()
    const [here, there] = [new Chat(app), new Chat(other)]

    await test.step('a message that was sent from one is gone from the other', async () => {
      await there.field.fill('say Second')
      await expect(here.field).toHaveValue('say Second')
      await there.send('say Second')
      await expect(here.field).toHaveValue('')
    })

    await test.step('the prompt for a new task has the same text and images in both', async () => {
      for (const window of [app, other]) await window.shortcut('N')
      await other.choose('Agent', 'Custom command')
      const prompt = other.page.getByLabel('Prompt', { exact: true })
      await prompt.fill('Look')
      await there.give('paste', 'dot.png', 'image/png', await prompt.screenshot(), prompt)
      await expect(app.page.getByLabel('Prompt', { exact: true })).toHaveValue('Look')
      await app.button('Remove image 1').click()
      await expect(other.button('Remove image 1')).toBeHidden()
      await prompt.fill('')
      for (const window of [app, other]) await window.press('Escape')
    })

    await test.step('an edit stays in its window, and moves when that is closed', async () => {
      await other.button('Edit prompt').click()
      await other.page.getByRole('textbox', { name: 'Prompt' }).fill('say Edited')
      await app.page.reload()
      await expect(app.button('Edit prompt')).toBeVisible()
      await expect(app.page.getByRole('dialog')).toBeHidden()
      await app.closeWindow('Busy – Muster (2)')
      await expect(app.page.getByRole('textbox', { name: 'Prompt' })).toHaveValue('say Edited')
      await app.button('Save and queue').click()
      await expect(app.page.getByRole('list', { name: 'Queued prompts' })).toContainText(/Edited.*Waits/)
    })

    await test.step('a start that is under way is left alone, until its window is closed', async () => {
      other = await openWindow(app, 'New Window')
      await holdStarts(other)
      await other.shortcut('N')
      await other.choose('Agent', 'Shell')
      await other.page.getByLabel('Prompt', { exact: true }).fill('Pending')
      await other.press('Enter')
      await expect(other.button('Starting…')).toBeVisible()
      await app.page.reload()
      await app.shortcut('N')
      await expect(app.button('Agent: Shell')).toBeVisible()
      await expect(app.page.getByLabel('Prompt', { exact: true })).toHaveValue('')
      await app.press('Escape')
      expect((await client.call('tasks.list', {})).tasks).toHaveLength(1)
      await app.closeWindow('Board – Muster')
      await expect(app.row('Pending')).toHaveCount(1)
      await expect.poll(() => listedWindows(world).closed).toEqual([])
    })
  },
)

test(
  'the window in front decides a terminal’s size, and alone is warned',
  SLOW,
  async ({ world, launch }) => {
    world.env.MUSTER_MEMORY_CHECK_MS = '200'
    const app = await launch()
    const { start } = await taskStarter(world)
    await start('Login')
    await app.row('Login').click()
    await expect(app.screen()).toContainText('$')
    const tall = (await app.lines()).length
    const small = await openWindow(app, 'Open Task in Its Own')
    await (await app.electron.browserWindow(small.page)).evaluate((own) => own.setContentSize(700, 450))
    await expect.poll(async () => (await small.lines()).length).toBeLessThan(tall - 10)
    const short = (await small.lines()).length

    await app.row('Login').click()
    await app.focusWindow('Login – Muster')
    await expect.poll(async () => (await app.lines()).length).toBe(tall)
    await app.focusWindow('Login – Muster (2)')
    await expect.poll(async () => (await small.lines()).length).toBe(short)
    await small.run('stty size')
    await expect(small.screen()).toContainText(new RegExp(`${short} \\d+`))

    world.settings({ memoryLimitMb: 80, quickLaunchShortcut: 'Crtl+K' })
    await small.run(`node -e 'kept = Buffer.alloc(2e8, 1); setInterval(() => {}, 1e3)'`)
    for (const warning of ['is not a shortcut', 'in “Login” is using']) {
      await expect(small.page.getByText(warning)).toBeVisible()
      expect(await app.page.getByText(warning).count()).toBe(0)
    }
  },
)

test('there is a limit to windows, and other web content gets no answer', SLOW, async ({ world, launch }) => {
  const app = await launch()
  const preload = `${process.cwd()}/out/preload/index.cjs`
  const answers = await app.electron.evaluate(async ({ BrowserWindow }, path) => {
    const stranger = new BrowserWindow({ show: false, webPreferences: { preload: path } })
    await stranger.loadURL('about:blank')
    return stranger.webContents.executeJavaScript(`
      document.title = 'Stranger'
      addEventListener('message', () => (window.hasPort = true))
      desktop.requestPort('local')
      desktop.readClipboard().catch(({ message }) => message)`)
  }, preload)
  expect(answers).toContain('Only Muster’s own pages')
  await app.page.reload()
  await app.page.getByRole('main').waitFor()
  expect(await app.evaluateInWindow('window.hasPort ?? "none"', 'Stranger')).toBe('none')
  await app.quit()

  const windows = Array.from({ length: MOST_WINDOWS }, (_, index) => ({ id: `w${index}` }))
  world.write(windowFile(world), JSON.stringify({ windows, closed: [] }))
  const crowded = await launch()
  await crowded.palette('New Window')
  await expect(crowded.page.getByRole('alert')).toContainText(`${MOST_WINDOWS} windows at most`)
})

test(
  'in a browser, a task goes to its own tab, and no tab finishes another’s start',
  SLOW,
  async ({ world, openBrowser }) => {
    // WebGL would leave no rows to read.
    world.settings({ gpu: false })
    await serveSocket(world, ['--web', '--port', '0'])
    const { client, start } = await taskStarter(world)
    await start('Login')
    const first = await openBrowser({})
    const context = first.page.context()
    await first.page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await first.row('Login').click()
    await expect(first.screen()).toContainText('$')
    const [page] = await Promise.all([context.waitForEvent('page'), first.palette('Open Task in Its Own')])
    const own = new Window(page, first.errors)
    await expect(own.screen()).toContainText('$')
    await expect(own.page).toHaveTitle('Login – Muster')
    await expect(first.page).toHaveTitle('Board – Muster')
    await own.page.reload()
    await expect(own.screen()).toContainText('$')
    await own.palette('Show or Hide Timeline')
    await expect(own.page.locator('#timeline')).toBeVisible()

    await holdStarts(own)
    await own.press('Alt+Shift+N')
    await own.choose('Agent', 'Shell')
    await own.page.getByLabel('Prompt', { exact: true }).fill('Pending')
    await own.press('Enter')
    await expect(own.button('Starting…')).toBeVisible()
    const byHand = new Window(await context.newPage(), first.errors)
    await byHand.page.goto(first.page.url())
    await expect(heading(byHand)).toHaveText('Board')
    await expect(byHand.row('Login')).toBeVisible()
    expect((await client.call('tasks.list', {})).tasks).toHaveLength(1)

    await own.page.goto('about:blank')
    await byHand.page.reload()
    await expect(first.row('Pending')).toHaveCount(1)
  },
)

test(
  'only a window that has the keyboard marks a task as read, and its notification leads there',
  SLOW,
  async ({ world, launch }) => {
    const app = await launch()
    await app.electron.evaluate(({ Notification }) => {
      globalThis.shown = []
      Notification.isSupported = () => true
      Notification.prototype.show = function () {
        globalThis.shown.push(this)
      }
    })
    const { client, start } = await taskStarter(world)
    const hold = world.write('home/hold', '')
    const { id } = await start('Busy', 'try First')
    await app.row('Busy').click()
    await app.expectSession('Working')
    const own = await openWindow(app, 'Open Task in Its Own')
    // Playwright tells every page that it has the keyboard.
    await own.page.evaluate(() => (document.hasFocus = () => false))
    await app.focusWindow('Board – Muster')
    const isUnread = async () =>
      (await client.call('tasks.list', {})).tasks.find((one) => one.id === id)?.unread
    rmSync(hold)
    await expect.poll(() => app.read(() => globalThis.shown.length)).toBe(1)
    expect(await isUnread()).toBe(true)

    await app.electron.evaluate(() => globalThis.shown[0].emit('click'))
    await expect.poll(() => own.page.evaluate('desktop.readFrame()')).toMatchObject({ isFront: true })
    await own.page.evaluate(() => dispatchEvent(new Event('focus')))
    await expect.poll(isUnread).toBe(false)
    await expect(heading(app)).toHaveText('Board')
  },
)

test(
  'windows outlast a change of engine, and a task that is archived and deleted',
  SLOW,
  async ({ world, launch }) => {
    const app = await launch()
    const { id } = await (await taskStarter(world)).start('Explore', 'run true')
    await app.row('Explore').click()
    const own = await openWindow(app, 'Open Task in Its Own')
    await new Chat(own).field.fill('Half a thought')
    world.settings({ keepRunning: true })
    await app.button('Moves to the background once idle').click()
    await app.button('Switch now').click()
    await expect(app.page.getByText('The engine is in the background now.')).toBeVisible()
    await app.button('Done').click()
    await own.page.reload()
    await expect(new Chat(own).field).toHaveValue('Half a thought')
    await openWindow(app, 'Open Grid in Its Own')
    await expectWindows(app, 'Board – Muster', 'Explore – Muster', 'Grid – Muster')

    const client = socketClient(world)
    await client.call('tasks.archive', { id })
    await own.button('Restore').click()
    await expect(new Chat(own).field).toHaveValue('Half a thought')
    await client.call('tasks.delete', { id, force: true })
    await expect(own.page.getByRole('heading', { name: 'Start a task' })).toBeVisible()
    await expect.poll(async () => (await client.call('client.load', { key: 'chat.drafts' })).value).toBe('{}')
    await app.quit()
    await client.call('engine.stop', { when: 'now' })
  },
)

test(
  'a host’s task has its own window, also through a restart with the host away',
  SLOW,
  async ({ world, remote, launch }) => {
    const ssh = await startSshHost(world, remote)
    installMuster(remote)
    await muster(remote, ['serve', '--detach'])
    await muster(remote, ['new', '--agent', 'shell', '--project', remote.repository(), '--title', 'Far'])
    world.settings({ hosts: [{ name: ssh.name }] })
    const app = await launch()
    await app.row('Far').click()
    const own = await openWindow(app, 'Open Task in Its Own')
    await expect(own.screen()).toContainText('$')
    await own.run('echo far-$((1+1))')
    await expect(own.screen()).toContainText('far-2')
    await app.quit()

    ssh.cut()
    const again = await launch()
    const back = await windowTitled(again, 'Far – Muster')
    await expect(back.page.locator('[data-lost]')).toBeVisible()
    ssh.mend()
    await back.button('Retry').evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click())
    await expect(back.screen()).toContainText('far-2')
  },
)
