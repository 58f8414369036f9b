import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { test } from '../support/app'
import type { App } from '../support/app'
import { Chat } from '../support/chat'
import { installSite } from '../support/preview'
import { heading, openWindow } from '../support/windows'
import { ROOT } from '../support/world'
import { claude, store } from '../support/written-transcripts'

/** Reviews the dialog that is opening, which must fit the window, and closes it. */
async function visit(app: App, name: string, title: string | RegExp): Promise<void> {
  const dialog = app.page.getByRole('dialog', { name: title })
  await expect(dialog).toBeInViewport({ ratio: 1 })
  await app.review(`tour-${name}`)
  await app.press('Escape')
  await expect(dialog).toBeHidden()
}

test(
  'every page of the settings, and every empty view, is accessible in the smallest window',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const { page } = app
    await app.addProject(world.repository())
    await app.resize(640, 420)
    for (const view of ['Needs You', 'Board', 'Grid', 'History', 'Usage', 'Clean Up']) {
      await app.palette(view)
      await expect(page.getByRole('main').locator('header')).toContainText(view, { ignoreCase: true })
      await app.review(`tour-empty-${view}`)
    }
    await app.shortcut('Comma')
    await expect(page.getByRole('tabpanel')).toBeVisible()
    for (const tab of await page.getByRole('tab').all()) {
      await tab.click()
      await app.review(`tour-settings-${await tab.textContent()}`)
    }
    await page.getByRole('tab', { name: 'Providers' }).click()
    await app.button('Add your own').click()
    await visit(app, 'own-agent', 'Settings')
  },
)

test(
  'the dialogs and menus of a task are accessible in the smallest window',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const repository = world.repository('api', { 'muster.json': '{ "check": "echo 2 failed; false" }' })
    world.script('claude', 'echo 9.9.9')
    store(world, 'claude', randomUUID(), [
      claude.user('Mind the walrus', repository),
      claude.assistant('Noted'),
    ])
    const app = await launch()
    const { page } = app
    const chat = new Chat(app)
    await app.addProject(repository)
    await app.resize(640, 420)
    await app.shortcut('N')
    await app.choose('Agent', 'Custom command')
    await app.choose('Mode', 'Chat')
    world.script('scripted', `exec node "${join(ROOT, 'e2e/support/scripted-acp.cjs')}"`)
    await page.getByLabel('Command', { exact: true }).fill('scripted')
    await page.getByLabel('Prompt').fill('long '.repeat(30_000))
    await app.press('Enter')
    await app.button('Trust and start').click()
    await expect(page.getByRole('dialog').getByRole('alert')).toHaveText(
      'The prompt must have at most 120,000 characters.',
    )
    await expect(page.getByLabel('Prompt')).toHaveValue(/^(long ){9}/)
    await app.review('tour-long-prompt')
    await page.getByLabel('Prompt').fill('say Hello')
    await app.press('Enter')
    await expect(chat.items('assistant')).toHaveText('Hello')

    await app.button('Task options').click()
    await expect(page.getByRole('menu')).toBeInViewport({ ratio: 1 })
    await app.review('tour-menu')
    await app.press('Escape')
    for (const [command, title] of [
      ['Rename Task', 'Rename task'],
      ['Commit…', 'Commit all changes'],
      ['Clear Conversation', 'Clear this conversation?'],
      ['Close Tab', 'Close'],
      ['Remove Project', 'Remove api'],
    ] as const) {
      await app.palette(command)
      await visit(app, command, title)
    }

    await chat.send('run make')
    await expect(app.button(/^Allow/)).toBeVisible()
    await app.review('tour-approval')
    await app.palette('Stop Everything')
    await visit(app, 'stop', 'Stop 1 agent?')

    await app.shortcut('Slash')
    await app.button('Run check').click()
    await app.button('Check failed').click()
    await visit(app, 'check', 'Check failed')

    await app.shortcut('Y')
    await page.getByRole('option', { name: 'Mind the walrus' }).click()
    await app.button('Resume…').click()
    await visit(app, 'resume', /Resume/)
  },
)

test(
  'a task’s own window, with a preview and a file, is accessible at its smallest',
  { tag: '@slow' },
  async ({ world, launch }) => {
    installSite(world)
    const app = await launch()
    await app.addProject(world.repository('api', { 'cart.ts': 'export const total = 0\n' }))
    await app.newShellTask('Show the total in the cart')
    await app.run('echo >> cart.ts; site 0')
    await expect(app.button(/^Land/)).toBeVisible()
    const own = await openWindow(app, 'Open Task in Its Own')
    await (await app.electron.browserWindow(own.page)).evaluate((window) => window.setContentSize(640, 420))
    await own.page.waitForFunction(() => innerWidth === 640)
    await own.shortcut('K')
    await own.page.getByRole('combobox').fill('cart.ts')
    await own.page.getByRole('option', { name: /^cart\.ts/ }).click()
    await expect(own.page.locator('.cm-content')).toContainText('total')
    await own.button(/^Preview port/).click()
    await expect(own.page.locator('webview')).toBeVisible()
    await own.review('tour-own-window')

    const free = await own.page.evaluate<number>(
      'navigator.windowControlsOverlay.getTitlebarAreaRect().right',
    )
    const menu = await own.button('Application menu').evaluate((one) => one.getBoundingClientRect().right)
    expect(menu).toBeLessThan(free)
    expect(await heading(own).evaluate((one) => one.clientWidth)).toBeGreaterThan(80)
  },
)
