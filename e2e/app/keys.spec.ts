import { expect } from '@playwright/test'
import { test } from '../support/app'
import { status, waitForKey } from '../support/stubs'

test('keys are rebound in the file or in Settings, and are shown as they are', async ({ world, launch }) => {
  world.settings({ keys: { 'go.board': 'alt+j+CONTROL', 'go.grid': '', 'go.nowhere': 'F2' } })
  const app = await launch()
  const { page } = app
  const saved = () => JSON.parse(world.read('data/settings.json')).keys
  const row = (name: string) => page.getByRole('listitem', { name, exact: true })
  const inMenu = () =>
    app.read(({ Menu }) => Menu.getApplicationMenu()?.getMenuItemById('go.board')?.accelerator)
  async function record(name: string, keys: string): Promise<void> {
    await row(name).getByRole('button').first().press('Enter')
    await app.press(keys)
  }
  await app.addProject(world.repository())

  await test.step('a bad entry is named, and the others work', async () => {
    await app.press('Control+Alt+J')
    await expect(app.button('Board').first()).toHaveAttribute('aria-current', 'true')
    await expect.poll(inMenu).toBe('Ctrl+Alt+J')
    await app.palette('Keyboard Shortcuts')
    await expect(page.getByRole('alert')).toContainText('keys.go.nowhere: no such command')
    await expect(row('Grid')).toContainText('None')
  })

  await test.step('a chord is recorded without running, and a clash is asked about', async () => {
    await record('Board', 'Escape')
    await record('Board', 'Control+Shift+K')
    await expect(row('Board')).toContainText('Ctrl+Shift+K is taken by “Command Palette”')
    await record('Needs You', 'Control+R')
    await expect(row('Needs You')).toContainText('Shells and agents use Ctrl+R')
    await app.review('settings-keys')
    await app.button('Use it here').click()
    await expect.poll(inMenu).toBe('Ctrl+Shift+K')
    await expect(row('Command Palette')).toContainText('None')
    await record('Command Palette', 'Control+Alt+P')
    await expect(page.locator('#sidebar')).toContainText('SearchCtrl+Alt+P')
    await app.button('Reset Needs You').click()
    await expect.poll(saved).toEqual({
      'go.board': 'Ctrl+Shift+K',
      'go.grid': '',
      'go.nowhere': 'F2',
      'app.palette': 'Ctrl+Alt+P',
    })
  })

  await test.step('all go back to their defaults', async () => {
    await app.button('Reset all').click()
    await app.button('Really reset all').click()
    await expect.poll(inMenu).toBe('Ctrl+Shift+B')
    expect(saved()).toBeUndefined()
  })
})

test(
  'a screen reader can read a terminal, leave it for every region, and hears who needs the user',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const asks = status('state=blocked')
    world.script(
      'claude',
      `[ "$1" = --version ] && exec echo 9.9.9; ${status('state=working')} echo Thinking; ${waitForKey} ${asks} sleep 600`,
    )
    const app = await launch()
    const { page } = app
    await app.resize(1600, 800)
    await app.addProject(world.repository())
    await app.newTask('Claude Code', 'Fix login')
    await app.palette('Screen Reader')
    await expect(page.locator('.xterm-accessibility-tree')).toContainText('Thinking')
    const input = app.pane().locator('textarea')
    await expect(input).toHaveAccessibleDescription('Ctrl+Shift+F6 leaves the terminal.')
    await input.press('x')
    await expect(page.locator('[data-announcer]')).toHaveText(/^Fix login needs you. Claude Code/)

    await app.shortcut('Slash')
    await expect(page.locator('#review:focus-within')).toBeVisible()
    for (const region of [
      'footer',
      '#sidebar',
      'main > header',
      '[data-tab]',
      '[data-terminal]',
      '#review',
    ]) {
      await app.shortcut('F6')
      await expect(page.locator(`${region}:focus-within`)).toBeVisible()
    }
    await app.shortcut('F5')
    await expect(input).toBeFocused()

    await app.newShellTask('Newer')
    await app.row('Newer').press('ArrowDown')
    await expect(app.row('Fix login')).toBeFocused()
  },
)
