import { expect } from '@playwright/test'
import { test } from '../support/app'
import { expectWindows, taskStarter } from '../support/windows'

test('the title bar follows the theme, leaves room for the window’s buttons, and has the menu', async ({
  world,
  launch,
}) => {
  world.settings({ theme: 'light' })
  const app = await launch()
  const { page } = app
  const menu = app.button('Application menu')
  const item = (name: string | RegExp) => page.getByRole('menuitem', { name })
  async function expectRoom(): Promise<void> {
    const free = await page.evaluate<number>('navigator.windowControlsOverlay.getTitlebarAreaRect().right')
    expect(free).toBeLessThan(await page.evaluate(() => innerWidth - 60))
    const right = await menu.evaluate((button) => button.getBoundingClientRect().right)
    expect(free - right).toBeGreaterThan(0)
    expect(free - right).toBeLessThan(24)
  }
  await expectRoom()
  const { start } = await taskStarter(world)
  await start('A task with a name that is far too long for the title bar of a narrow window')
  await page.locator('[data-task]').click()
  await expect(app.screen()).toContainText('$')

  await test.step('the window’s edge is no second layer of its size, which would cost memory', async () => {
    const inspector = await page.context().newCDPSession(page)
    let large: number | undefined
    inspector.on('LayerTree.layerTreeDidChange', ({ layers }) => {
      large = layers?.filter(
        ({ drawsContent, width, height }) => drawsContent && width > 1100 && height > 700,
      ).length
    })
    await inspector.send('LayerTree.enable')
    await app.run('true')
    await expect.poll(() => large).toBe(1)
    await inspector.detach()
  })

  await test.step('by keyboard, and the terminal has the keyboard again afterwards', async () => {
    await app.press('Alt')
    await expect(item('File')).toBeFocused()
    await app.press('Escape')
    await expect(app.pane().locator('textarea')).toBeFocused()
    await app.press('Alt+b')
    await expect(page.getByRole('menu')).toBeHidden()

    await app.shortcut('F10')
    await expect(item('File')).toBeFocused()
    await app.press('s')
    await expect(item('Session')).toBeFocused()
    await app.press('ArrowRight')
    await expect(item(/^New Shell/)).toBeFocused()
    await expect(item('Compact Conversation')).toBeDisabled()
    await app.expectAccessible()
    await app.press('Enter')
    await expect(page.locator('[data-tab]')).toHaveCount(2)
  })

  await test.step('by mouse, and the buttons take the new theme', async () => {
    await app.electron.evaluate(({ BrowserWindow }) => {
      const [window] = BrowserWindow.getAllWindows()
      const real = window.setTitleBarOverlay.bind(window)
      window.setTitleBarOverlay = (overlay) =>
        real(Reflect.set(globalThis, 'overlay', overlay) ? overlay : {})
    })
    await menu.click()
    await item(/^View/).click()
    await expect(item(/^Toggle Developer Tools/)).toBeInViewport({ ratio: 1 })
    await item('Switch Light and Dark').click()
    await expect.poll(() => app.read(() => Reflect.get(globalThis, 'overlay')?.symbolColor)).toBe('#dcdee4')
  })

  await app.resize(640, 420)
  await expectRoom()
  for (const view of ['B', 'G', 'I', 'Y']) {
    await app.shortcut(view)
    await expectRoom()
  }
})

test(
  'a quit that waits shows in the title bar, and the page’s menu quits',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    world.write('home/hold', '')
    await (await taskStarter(world)).start('Busy', 'try First')
    await expect(app.state('Busy')).toHaveText('Working')
    await app.answerBoxes('Quit When All Are at Rest')
    await app.button('Application menu').click()
    await app.page.getByRole('menuitem', { name: 'File' }).click()
    await app.page.getByRole('menuitem', { name: /^Quit/ }).click()
    await expect(app.button('Call Off Quit')).toBeVisible()
    await app.review('quit-waiting')
    await app.button('Call Off Quit').click()
    await expect(app.button('Call Off Quit')).toBeHidden()
    await expectWindows(app, 'Muster')

    await test.step('a page that hangs can be reloaded without its menu', async () => {
      await app.answerBoxes('Reload')
      await app.evaluateInWindow('window.isOld = true; void setTimeout(() => { for (;;); })')
      await app.electron.evaluate(({ BrowserWindow }) => {
        const [window] = BrowserWindow.getAllWindows()
        window.emit('unresponsive')
        return new Promise<void>((resolve) => window.webContents.once('did-finish-load', () => resolve()))
      })
      await expect
        .poll(() => app.evaluateInWindow('!window.isOld && document.body.innerText'))
        .toContain('Busy')
    })
  },
)
