import { existsSync, readdirSync } from 'node:fs'
import { pathToFileURL } from 'node:url'
import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import type { App } from '../support/app'
import { PHONE, startTunnel, test } from '../support/browser'
import { Chat } from '../support/chat'
import { muster, serveSocket } from '../support/cli'
import { Preview, installSite } from '../support/preview'
import { installMuster, startSshHost } from '../support/ssh'
import { promptStub } from '../support/stubs'
import { heading, listedWindows, taskStarter } from '../support/windows'
import type { World } from '../support/world'

const SLOW = { tag: '@slow' }

async function startShop(world: World, launch: () => Promise<App>) {
  installSite(world)
  const app = await launch()
  const preview = new Preview(app)
  await app.addProject(world.repository())
  await app.newShellTask('Shop')
  const port = await preview.serve()
  await preview.open()
  return { app, preview, port }
}

const pageCount = (app: App) =>
  app.read(
    ({ webContents }) =>
      webContents.getAllWebContents().filter((page) => page.getType() === 'webview').length,
  )

test('a page is offered, shown and let go, and has no reach into Muster', async ({ world, launch }) => {
  const { app, preview, port } = await startShop(world, launch)
  const secret = pathToFileURL(world.write('home/secret.txt', 'walrus')).href
  const notice = preview.pane.getByRole('status')
  await app.electron.evaluate(({ shell }) => {
    shell.openExternal = async (url) => void (globalThis.opened = url)
  })

  await test.step('it has no bridge, no permission, no file and none of Muster’s pages', async () => {
    expect(
      await preview.evaluate(`['desktop', 'preview', 'require', 'process'].filter((name) => name in window)`),
    ).toEqual([])
    expect(await preview.evaluate('Notification.requestPermission()')).toBe('denied')
    expect(await preview.evaluate('navigator.clipboard.readText().catch(({ name }) => name)')).toBe(
      'NotAllowedError',
    )
    for (const address of [secret, 'muster-page://app/index.html']) {
      expect(
        await preview.evaluate(
          `fetch('${address}', { mode: 'no-cors' }).then(() => 'read', () => 'refused')`,
        ),
      ).toBe('refused')
      await preview.go(address)
      await expect(preview.pane.getByRole('alert')).toHaveText(
        'A preview shows only http and https addresses.',
      )
    }
  })

  await test.step('its links to Muster, its popups and its downloads are refused aloud', async () => {
    const attempts = {
      "location = 'muster://new?prompt=one'": 'not muster://new?prompt=one',
      "location = '/go?to=muster://new?prompt=two'": 'not muster://new?prompt=two',
      "document.body.append(Object.assign(document.createElement('iframe'), { src: 'muster://new' }))":
        /not muster:\/\/new$/,
      "location = 'muster-page://app/index.html'": 'not muster-page://app',
      "location = '/file'": `saves no downloads: localhost:${port}/file`,
      "open('/cart')": `wants a new window for localhost:${port}/cart`,
    }
    for (const [script, said] of Object.entries(attempts)) {
      await preview.evaluate(`void (${script})`)
      await expect(notice).toContainText(said)
    }
    expect(await preview.evaluate('location.href')).toBe(`http://localhost:${port}/`)
    expect(await app.windows()).toHaveLength(1)
    expect(await app.read(() => globalThis.opened)).toBeUndefined()
    expect(existsSync(world.path('home/Downloads/a.txt'))).toBe(false)
    await expect(app.page.getByRole('dialog')).toBeHidden()
    await app.button('Open here').press('Enter')
    await preview.shows('Cart')
  })

  await test.step('the main process decides what a webview gets', async () => {
    const attach = (attributes: Record<string, string>) =>
      app.page.evaluate((wanted) => {
        const view: any = document.createElement('webview')
        for (const [name, value] of Object.entries(wanted)) view.setAttribute(name, value)
        view.className = 'made-by-test'
        document.body.append(view)
      }, attributes)
    const partition = (await preview.view.getAttribute('partition')) ?? ''
    await attach({ src: 'about:blank' })
    await attach({ src: 'about:blank', partition: 'persist:other' })
    await attach({ src: secret, partition })
    await attach({
      src: 'about:blank',
      partition,
      nodeintegration: '',
      disablewebsecurity: '',
      preload: secret,
    })
    await expect.poll(() => pageCount(app)).toBe(2)
    const made = app.page.locator('.made-by-test')
    const given = await app.read(({ webContents }) =>
      webContents
        .getAllWebContents()
        .flatMap((page: any) => (page.getType() === 'webview' ? page.getLastWebPreferences() : [])),
    )
    const confined = { sandbox: true, contextIsolation: true, nodeIntegration: false, webSecurity: true }
    expect(given).toMatchObject([confined, confined])
    const loadFile = (view: any, url: string) =>
      view.loadURL(url).then(
        () => 'read',
        () => 'refused',
      )
    await expect
      .poll(() =>
        made
          .last()
          .evaluate((view: any) => view.isLoading())
          .catch(() => true),
      )
      .toBe(false)
    expect(await made.last().evaluate(loadFile, secret)).toBe('refused')
    await made.evaluateAll((all) => all.forEach((view) => view.remove()))
  })

  await test.step('the offer goes with the server, and the page comes back with it', async () => {
    await app.pane().click()
    await app.press('Control+c')
    await expect(preview.offer).toBeHidden()
    await expect(notice).toContainText(`No process of this task is listening on port ${port}`)
    await app.button('Reload').click()
    await expect(preview.pane).toContainText(`Nothing is listening on port ${port}`)
    await app.pane().click()
    await app.run(`site ${port}`)
    await preview.shows('Cart')
    await expect(app.pane().locator('textarea')).toBeFocused()
  })
})

test('keys, menus and dialogs work over a page and from within it', SLOW, async ({ world, launch }) => {
  test.slow()
  const { app, preview, port } = await startShop(world, launch)
  const previewTab = app.page.getByRole('button', { name: `localhost:${port}`, exact: true })
  await app.review('preview')

  await test.step('in a full title bar, the branch gives way before the task’s name', async () => {
    world.write('home/muster/api/shop/new.txt', 'one\n')
    await expect(app.button(/^Land/)).toBeVisible()
    await app.resize(1120, 800)
    for (const text of [heading(app), app.page.getByText('on main')])
      expect(await text.evaluate((own) => own.scrollWidth - own.clientWidth)).toBe(0)
    await app.review('preview-full-title-bar')
    await app.resize(1200, 800)
  })

  await test.step('real keys are typed into it, but Muster’s own are Muster’s', async () => {
    await app.pane().click()
    await preview.click('input')
    await expect(app.page.locator('webview')).toBeFocused()
    await preview.press('k')
    await expect.poll(() => preview.evaluate('document.querySelector("input").value')).toBe('k')
    await preview.press('ctrl+shift+k')
    await expect(app.page.getByRole('combobox')).toBeFocused()
    await preview.press('Escape')
    await expect(preview.view).toBeFocused()
    await preview.press('ctrl+shift+f')
    await app.page.getByLabel('Find in page').fill('Buy')
    await expect(app.page.getByRole('search')).toContainText('1 of 1')
    await app.press('Escape')
    await preview.evaluate('document.querySelector("button").focus()')
    await preview.press('Tab')
    await expect(preview.pane.locator('form :focus')).toHaveCount(1)
    await preview.click('h1')
    await expect(preview.view).toBeFocused()
    await preview.press('ctrl+l')
    await expect(preview.address).toBeFocused()
    await preview.go('/cart')
    await preview.shows('Cart')
    await preview.press('alt+Left')
    await preview.shows('Shop')
    await expect(app.button('Back')).toBeDisabled()
    await app.button('Forward').click()
    await expect(preview.address).toHaveValue(`localhost:${port}/cart`)
    await app.button('Back').click()
    await preview.shows('Shop')
  })

  await test.step('a click on it closes a menu, and reaches nothing', async () => {
    await app.button('Task options').click()
    await expect(app.page.getByRole('menu')).toBeVisible()
    await app.review('preview-menu')
    await preview.click('button')
    await expect(app.page.getByRole('menu')).toBeHidden()
    expect(await preview.evaluate('window.bought')).toBeUndefined()
  })

  await test.step('a page that reloads and focuses itself leaves the keyboard in the terminal', async () => {
    await app.pane().click()
    await preview.evaluate('window.old = true; location.reload()')
    await expect.poll(() => preview.evaluate('window.old ?? document.readyState')).toBe('complete')
    await preview.evaluate(
      'focus(); document.querySelector("input").focus(); new Promise(requestAnimationFrame)',
    )
    await expect(app.pane().locator('textarea')).toBeFocused()
    await preview.press('z')
    await expect(app.screen()).toContainText('z')
  })

  await test.step('it keeps its place behind another tab, another view and a move', async () => {
    const place = () => preview.evaluate('[scrollY, window.mark]')
    await preview.evaluate('scrollTo(0, 500); window.mark = 1')
    await previewTab.click()
    await preview.press('ctrl+shift+t')
    await expect(preview.view).toHaveCount(0)
    await previewTab.click()
    expect(await place()).toEqual([500, 1])
    await preview.press('ctrl+shift+b')
    await expect(preview.view).toHaveCount(0)
    await app.row('Shop').click()
    await previewTab.dragTo(app.pane())
    await expect.poll(async () => (await preview.view.boundingBox())?.x).toBeLessThan(400)
    expect(await place()).toEqual([500, 1])
  })

  await test.step('phone width, developer tools, loading, a crash and a page that closes itself', async () => {
    await app.button('Phone width').click()
    await expect.poll(() => preview.evaluate('innerWidth')).toBe(390)
    await app.review('preview-phone-width')
    const hasTools = () => preview.view.evaluate((view: any) => view.isDevToolsOpened())
    await app.button('Developer tools').click()
    await expect.poll(hasTools).toBe(true)
    await app.button('Developer tools').click()
    await expect.poll(hasTools).toBe(false)
    await preview.go('/hang')
    await app.button('Stop loading').click()
    await expect(preview.address).toHaveValue(`localhost:${port}`)
    await app.read(({ webContents }) =>
      webContents
        .getAllWebContents()
        .find((page) => page.getType() === 'webview')
        ?.forcefullyCrashRenderer(),
    )
    await expect(preview.pane).toContainText('has crashed')
    await app.review('preview-crashed')
    await app.button('Try again').click()
    await preview.shows('Shop')
    await preview.evaluate('void setTimeout(close)')
    await expect(preview.pane).toContainText('closed itself')
    await app.button('Try again').click()
    await preview.shows('Shop')
  })

  await test.step('it follows its pane’s size, and a second port is offered beside the first', async () => {
    await preview.dragEdge(600)
    await expect.poll(() => preview.evaluate('innerWidth')).toBeLessThan(350)
    await app.pane().click()
    await app.run('site 0')
    await app.button('Preview one of 2 ports').click()
    await app.review('preview-ports')
    await app.page.getByRole('menuitem', { name: `Port ${port}` }).click()
    await expect(preview.view).toBeFocused()
    await expect(previewTab).toHaveCount(1)
    await app.pane().click()
    await app.press('Control+c')
    await expect(preview.offer).toBeVisible()
  })

  await test.step('only three pages live on out of sight, and none after its tab', async () => {
    for (let count = 0; count < 4; count++) {
      await app.button('New session').first().click()
      await app.page.getByRole('menuitem', { name: 'Preview' }).click()
      await expect(previewTab).toHaveCount(count + 2)
      await preview.shows('Shop')
    }
    await expect.poll(() => pageCount(app)).toBe(4)
    await preview.click('h1')
    await preview.press('ctrl+shift+w')
    await expect(previewTab).toHaveCount(4)
    await expect.poll(() => pageCount(app)).toBe(3)
  })
})

test(
  'each task has its own storage, through a restart and until it is deleted',
  SLOW,
  async ({ world, launch }) => {
    let { app, preview, port } = await startShop(world, launch)
    const stored = () => preview.evaluate('[document.cookie, localStorage.basket ?? ""]')
    const folders = () => readdirSync(world.path('data/desktop/Partitions'))
    await preview.go('/cart')
    await preview.shows('Cart')
    await preview.evaluate('document.cookie = "user=ada; max-age=9999"; localStorage.basket = "full"')
    const partition = (await preview.view.getAttribute('partition')) ?? ''

    await app.pane().click()
    await app.newShellTask('Other')
    await expect(preview.offer).toBeHidden()
    await app.shortcut('Semicolon')
    await expect(preview.pane).toContainText('Nothing is listening yet')
    await app.review('preview-empty')
    await preview.go(String(port))
    await preview.shows('Shop')
    await expect(preview.pane.getByRole('status')).toContainText('another program’s')
    await app.review('preview-unserved')
    expect(await stored()).toEqual(['', ''])
    await preview.go('/cart')
    await preview.shows('Cart')
    await app.pane().click()
    const ownPort = await preview.serve()
    await app.button(`Go to port ${ownPort}`).click()
    await expect(preview.address).toHaveValue(`localhost:${ownPort}/cart`)
    await expect(preview.pane.getByRole('status')).toBeHidden()

    await app.row('Shop').click()
    await app.quit()
    app = await launch()
    preview = new Preview(app)
    await expect(preview.address).toHaveValue(`localhost:${port}/cart`)
    await expect(preview.pane).toContainText(`Nothing is listening on port ${port}`)
    await app.review('preview-nothing')
    await app.pane().click()
    await app.expectSession('Idle')
    await app.run(`site ${port}`)
    await preview.shows('Cart')
    expect(await stored()).toEqual(['user=ada', 'full'])

    await app.page.reload()
    await preview.shows('Cart')
    expect(await pageCount(app)).toBe(1)

    await muster(world, ['archive', 'Shop'])
    await expect.poll(() => pageCount(app)).toBe(0)
    await app.button('Restore').click()
    await expect(preview.pane).toContainText(`Nothing is listening on port ${port}`)
    const cookies = () =>
      app.electron.evaluate(
        async ({ session }, name) => (await session.fromPartition(name).cookies.get({})).length,
        partition,
      )
    expect(await cookies()).toBe(1)
    await app.button('Task options').click()
    await app.page.getByRole('menuitem', { name: 'Delete' }).click()
    await app.button('Delete').click()
    await expect.poll(cookies).toBe(0)
    expect(folders()).toHaveLength(2)
    await app.quit()
    await launch()
    await expect.poll(folders).toHaveLength(1)
    expect(folders()).not.toContain(partition.replace('persist:', ''))
  },
)

test(
  'a chat agent is sent the page with its errors, and a picked element',
  SLOW,
  async ({ world, model, launch }) => {
    installSite(world)
    installStub(world, model)
    const app = await launch()
    const [preview, chat, dialog] = [new Preview(app), new Chat(app), app.page.getByRole('dialog')]
    const report = dialog.getByRole('group', { name: 'What is sent with it' })
    await app.addProject(world.repository())
    await chat.start('Stub', 'Shop')
    await app.shortcut('T')
    await expect(app.screen()).toContainText('$')
    const port = await preview.serve()
    await preview.open()
    await app.button(/^Stub,/).click()
    await preview.click('a')
    await preview.shows('Cart')

    await app.button('Send a screenshot and 3 errors to the agent').click()
    await expect(report).toContainText(`GET http://localhost:${port}/missing.png failed: 404`)
    await expect(report).toContainText('Uncaught ReferenceError: cart is not defined')
    await expect(report).toContainText('See \\@README.md')
    await expect(report).not.toContainText('Only a warning')
    await app.page.keyboard.type('Why is it empty?')
    await app.review('preview-send')
    const shown = await report.textContent()
    await app.press('Enter')
    await expect.poll(() => model.turns[0]?.prompt).toBe(`Why is it empty?\n\n${shown}`)
    await expect(chat.items('user').getByRole('img')).toHaveCount(1)
    await expect(app.page.getByText('Sent to Stub.')).toBeVisible()

    await app.button('Back').click()
    await preview.shows('Shop')
    await preview.startPicking()
    await app.review('preview-picking')
    await preview.press('Escape')
    await expect(preview.pane.getByRole('status')).toBeHidden()
    await preview.startPicking()
    await preview.click('button')
    await expect(report).toContainText('Element: section#offer > button.buy')
    expect(await preview.evaluate('window.bought')).toBeUndefined()
    const colours = await dialog
      .getByRole('img', { name: 'The screenshot' })
      .evaluate((image: HTMLImageElement) => {
        const canvas = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext('2d')
        canvas?.drawImage(image, 0, 0)
        return [28, image.naturalHeight - 2].map((y) => [...(canvas?.getImageData(28, y, 1, 1).data ?? [])])
      })
    expect(colours).toEqual([
      [0, 128, 0, 255],
      [255, 255, 255, 255],
    ])
    await app.review('preview-pick')
    await app.press('Enter')
    await expect.poll(() => model.turns[1]?.prompt).toContain('>Buy now</button>')

    await preview.evaluate(`const field = document.querySelector('input')
    field.type = 'password'; field.setAttribute('value', 'walrus'); document.querySelector('a').focus()`)
    await preview.startPicking()
    await preview.press('Tab')
    await expect.poll(() => preview.evaluate('document.activeElement.type')).toBe('password')
    await preview.press('Return')
    await expect(report).toContainText('<input aria-label="Search" type="password">')
  },
)

test(
  'a host’s task is previewed through a forward, and its terminal agent gets a file',
  SLOW,
  async ({ world, remote, launch }) => {
    test.slow()
    installSite(remote)
    const stub = promptStub(remote)
    remote.script('typist', `exec ${stub.command.join(' ')}`)
    remote.settings({ agents: [{ id: 'typist', name: 'Typist', command: 'typist' }] })
    const ssh = await startSshHost(world, remote)
    installMuster(remote)
    world.settings({ hosts: [{ name: ssh.name }] })
    const app = await launch()
    const preview = new Preview(app)
    await expect(app.page.locator('[data-host]')).toContainText(ssh.name)
    await expect(app.page.locator('[data-host]')).not.toContainText(/onnect/)
    await muster(remote, ['new', '--agent', 'typist', '--project', remote.repository(), '--title', 'Shop'])
    await app.row('Shop').click()
    await app.shortcut('T')
    await expect(app.screen()).toContainText('$')
    const port = await preview.serve()
    await preview.open()
    await expect(preview.address).toHaveValue(`localhost:${port}`)
    // Both machines are this one, so the forward has another number.
    const forwarded = await preview.evaluate('location.origin')
    expect(forwarded).toMatch(new RegExp(`^http://127.0.0.1:(?!${port})`))

    await preview.evaluate(`void (location = '/go?to=http://localhost:${port}/cart')`)
    await preview.shows('Cart')
    expect(await preview.evaluate('location.origin')).toBe(forwarded)
    await app.button(/^Send a screenshot and 3/).click()
    await expect(app.page.getByLabel('Note')).toBeFocused()
    await app.press('Enter')
    await expect
      .poll(() => JSON.stringify(stub.submitted()))
      .toContain(`GET http://localhost:${port}/missing.png`)
    const [, file = ''] = /Attached: @(\S+)/.exec(JSON.stringify(stub.submitted())) ?? []
    expect(file).toContain(remote.data)
    expect(remote.read(file).slice(1, 4)).toBe('PNG')

    await preview.go('/canonical')
    await expect(preview.pane).toContainText('It keeps redirecting to localhost')
    await preview.go('/cart')
    await preview.shows('Cart')

    ssh.cut()
    await expect(preview.offer).toBeHidden()
    await expect(preview.pane.locator('[data-lost]')).toBeVisible()
    await app.button('Reload').click()
    await expect(preview.pane).toContainText('Its machine is not connected')
    await app.review('preview-host-lost')
    ssh.mend()
    await app.button('Retry').evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click())
    await preview.shows('Cart')

    await app.pane().click()
    await app.press('Control+c')
    await expect(preview.offer).toBeHidden()
    await app.button('Reload').click()
    await expect(preview.pane).toContainText(`Nothing is listening on port ${port}`)
  },
)

test(
  'a browser opens a port as a tab where it can reach it, and else says why not',
  SLOW,
  async ({ world, openBrowser }) => {
    installSite(world)
    await serveSocket(world, ['--web', '--port', '0'])
    await muster(world, ['new', '--agent', 'shell', '--project', world.repository(), '--title', 'Shop'])
    const pair = async () => new URL(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    const link = await pair()
    const near = await openBrowser({})
    await near.page.goto(link.href)
    await near.row('Shop').click()
    await expect(near.screen()).toContainText('$')
    await near.run('site 0')
    const [tab] = await Promise.all([
      near.page.context().waitForEvent('page'),
      near.button(/^Preview port \d+/).click(),
    ])
    await expect(tab).toHaveTitle('Shop')
    expect(await tab.evaluate(() => opener)).toBeNull()

    const phone = await openBrowser({ ...PHONE, viewport: { width: 320, height: 640 } })
    const tunnel = await startTunnel(() => Number(link.port))
    world.settings({ webOrigins: [tunnel.origin] })
    await expect.poll(async () => (await pair()).origin).toBe(tunnel.origin)
    await phone.page.goto((await pair()).href)
    await phone.page.getByRole('option', { name: 'Shop' }).tap()
    await expect(phone.button(/^Preview port \d+/)).toBeInViewport({ ratio: 1 })
    await phone.review('phone-preview-offer')
    await phone.button(/^Preview port \d+/).tap()
    await expect(phone.page.getByRole('dialog')).toContainText('This browser is on another device')
    await phone.review('phone-preview-out-of-reach')
  },
)

test('another window has pages of its own, with the task’s storage', SLOW, async ({ world, launch }) => {
  const { app, preview } = await startShop(world, launch)
  await preview.evaluate('document.cookie = "user=ada"')
  const other = await app.opened(() => app.clickMenu('window.new'))
  await other.row('Shop').click()
  await other.button(/^Preview port/).click()
  const view = other.page.locator('webview')
  await expect(view).toBeVisible()
  expect(await view.evaluate((own: any) => own.executeJavaScript('document.cookie'))).toBe('user=ada')

  const first = await preview.view.evaluate((own: any) => own.getWebContentsId())
  await expect(
    other.page.evaluate((id) => (window as any).preview.call('capture', id), first),
  ).rejects.toThrow('That preview has been closed.')
  await (await app.electron.browserWindow(other.page)).evaluate((own) => own.close())
  await expect.poll(() => pageCount(app)).toBe(1)
  await preview.shows('Shop')
})

test('a user who is in the page is still in the window', SLOW, async ({ world, launch }) => {
  installSite(world)
  const app = await launch()
  const [preview, chat] = [new Preview(app), new Chat(app)]
  const { client, start } = await taskStarter(world)
  await start('Shop', 'say Ready')
  await app.row('Shop').click()
  await expect(chat.items('assistant')).toHaveText('Ready')
  const [{ id }] = (await client.call('sessions.list', {})).sessions
  await app.shortcut('T')
  await expect(app.screen()).toContainText('$')
  await preview.serve()
  await preview.open()
  await app.page.locator('[data-tab]').first().click()
  // Playwright tells every document that it has the keyboard, which one with a focused webview has not.
  await app.page.evaluate(() => (document.hasFocus = () => document.activeElement?.localName !== 'webview'))
  await app.focusWindow('Muster')
  await preview.click('h1')
  await expect(preview.view).toBeFocused()
  const isUnread = async () => (await client.call('tasks.list', {})).tasks[0]?.unread

  await test.step('a turn that ends beside it has been seen', async () => {
    await client.call('sessions.prompt', { id, text: 'say Here' })
    await expect(chat.items('assistant').last()).toHaveText('Here')
    await app.expectSession('Done')
    await expect.poll(isUnread).toBe(false)
  })

  await test.step('one that ends while the user is away is seen on their return', async () => {
    await app.read(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.emit('blur'))
    await client.call('sessions.prompt', { id, text: 'say Away' })
    await expect.poll(isUnread).toBe(true)
    await app.focusWindow('Muster')
    await expect.poll(isUnread).toBe(false)
  })

  await test.step('the first click on a request answers it', async () => {
    await client.call('sessions.prompt', { id, text: 'run make' })
    const allow = app.button(/^Allow/).first()
    await expect(allow).toBeEnabled()
    await expect(preview.view).toBeFocused()
    await preview.clickOutside(allow)
    await expect(allow).toBeHidden()
  })
})

test(
  'tabs and pages go to a task’s own window, and come back when it is closed',
  SLOW,
  async ({ world, launch }) => {
    const { app, preview, port } = await startShop(world, launch)
    const own = await app.opened(() => app.clickMenu('window.task'))
    const address = own.page.getByLabel('Address', { exact: true })
    await expect(own.page.locator('webview')).toBeVisible()
    await expect.poll(() => pageCount(app)).toBe(1)
    await address.fill('/cart')
    await address.press('Enter')
    await expect(own.tab(1)).toContainText('Cart')
    await own.review('own-window')
    await app.closeWindow('Shop – Muster')
    await expect.poll(() => listedWindows(world)).toMatchObject({ windows: [{ id: 'first' }], closed: [] })
    await app.row('Shop').click()
    await preview.shows('Cart')
    await expect(preview.address).toHaveValue(`localhost:${port}/cart`)
  },
)
