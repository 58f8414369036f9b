import { expect } from '@playwright/test'
import type { Locator } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { PHONE, test } from '../support/browser'
import { muster } from '../support/cli'
import { socketClient } from '../support/peers'

test(
  'a sleeping agent wakes in its pane, in the grid and on a phone, and gets what is typed at once',
  { tag: '@slow' },
  async ({ world, model, launch, openBrowser }) => {
    test.setTimeout(180_000)
    const path = world.repository('api')
    installClaude(world, model, [path])
    installCodex(world, model, [path])
    world.settings({ sleepAfterMinutes: 0.01, notifications: false, web: true, webPort: 0 })
    const app = await launch()
    await app.resize(1200, 800)
    const client = socketClient(world)
    const projectId = (await client.call('projects.add', { path, trust: true })).project.id
    await app.shortcut('B')
    const agents = [
      { title: 'Orders', provider: 'claude', mode: 'terminal' },
      { title: 'Webhooks', provider: 'codex', mode: 'terminal' },
      { title: 'Prices', provider: 'claude', mode: 'chat' },
    ] as const
    for (const agent of agents)
      await client.call('tasks.start', { projectId, prompt: '[[say Ready]]', ...agent })
    const sleepers = (count: number) =>
      expect
        .poll(
          async () => (await client.call('sessions.list', {})).sessions.filter(({ asleep }) => asleep).length,
          { timeout: 40_000 },
        )
        .toBe(count)
    const timesAsked = (text: string) =>
      expect.poll(() => model.turns.filter(({ prompt }) => prompt?.includes(text)).length, {
        timeout: 40_000,
      })
    await sleepers(3)
    const marks = (within: Locator) => within.getByRole('img', { name: 'Asleep' })
    for (const { title } of agents) {
      await expect(marks(app.card(title))).toBeVisible()
      await expect(marks(app.row(title))).toBeVisible()
    }
    await app.row('Orders').hover()
    await expect(app.page.getByRole('tooltip')).toContainText('Asleep to save memory.')
    await app.review('sleep-board')
    await app.button('History').click()
    await expect(marks(app.page.getByRole('main').getByRole('listbox'))).toHaveCount(3)
    await app.review('sleep-history')

    for (const { title, mode } of agents) {
      await app.row(title).click()
      await expect(
        mode === 'chat' ? app.page.getByRole('main').getByRole('textbox') : app.pane().locator('textarea'),
      ).toBeFocused()
      await app.page.keyboard.type(`[[say About ${title}]]`, { delay: 40 })
      await app.press('Enter')
      await timesAsked(`[[say About ${title}]]`).toBe(1)
      await expect(marks(app.row(title))).toBeHidden()
      await app.review(`sleep-${title}`)
      await app.palette('Add Task to Grid')
    }
    await app.shortcut('B')
    await sleepers(3)
    await app.shortcut('G')
    await sleepers(0)
    await expect(app.screen(1)).toContainText('About Webhooks')
    await app.review('sleep-grid')
    await app.row('Prices').click()
    await app.shortcut('T')
    await expect(app.screen()).toContainText('$')
    await sleepers(3)
    await expect(app.button(/^Claude Code, /)).toHaveAccessibleDescription('Asleep')
    await app.review('sleep-tab')

    const phone = await openBrowser(PHONE)
    await phone.page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await expect(marks(phone.card('Orders'))).toBeVisible()
    await phone.review('sleep-phone-board')
    await phone.card('Orders').tap()
    await sleepers(2)
    await expect(phone.screen()).toContainText('About Orders')
    await phone.review('sleep-phone')
  },
)
