import { expect } from '@playwright/test'
import { PHONE, test } from '../support/browser'
import { muster } from '../support/cli'
import { AFTER_RESET, STUB, inSeconds, installTwoAgents } from '../support/limits'
import type { ModelServer } from '../support/model-server'
import { socketClient } from '../support/peers'
import type { World } from '../support/world'

const SLOW = { tag: '@slow' }

function prepare(world: World, model: ModelServer): void {
  world.settings({
    agents: installTwoAgents(world, model),
    maxWorking: 1,
    notifications: false,
    web: true,
    webPort: 0,
  })
}

async function projectOf(world: World) {
  const client = socketClient(world)
  const path = world.repository('api', { 'muster.json': JSON.stringify({ check: 'true' }) })
  const projectId = (await client.call('projects.add', { path, trust: true })).project.id
  const queue = (title: string, prompt: string, more: object = {}) =>
    client.call('tasks.start', {
      projectId,
      title,
      prompt,
      provider: 'stub',
      mode: 'chat',
      when: 'queued',
      finish: 'land',
      ...more,
    })
  return { client, queue }
}

test(
  'a usage limit shows on the board, in the task and in the report, and can be tried early',
  SLOW,
  async ({ world, model, launch }) => {
    prepare(world, model)
    const app = await launch()
    const { page } = app
    await app.resize(1200, 800)
    const { queue } = await projectOf(world)
    model.limited.set(STUB, inSeconds(7200))
    await queue('Paginate the orders', 'Paginate the orders')
    await queue('Retry failed webhooks', '[[shell touch webhooks]]')
    await queue('Document the API', '[[shell touch docs]]', { provider: 'spare' })
    await app.shortcut('B')
    await expect(app.column('Landed')).toContainText('Document the API', { timeout: 30_000 })
    for (const title of ['Paginate the orders', 'Retry failed webhooks'])
      await expect(app.card(title)).toContainText('Stub is at its usage limit until')
    await expect(page.getByRole('contentinfo')).toContainText('0/1 slot in use')
    await app.review('limit-board')

    await app.card('Paginate the orders').dblclick()
    await expect(page.getByRole('switch', { name: 'Continue then' })).toBeChecked()
    await expect(page.getByRole('main')).not.toContainText('The turn failed')
    await app.review('limit-task')

    await page.getByRole('button', { name: /^Stub limited until/ }).click()
    await expect(page.getByRole('dialog')).toContainText('Resets')
    await app.review('limit-dialog')
    model.limited.clear()
    model.scripts.set(AFTER_RESET, (dialect, body) => ({
      text: '',
      call: dialect.shell('touch orders', body),
    }))
    await app.press('Enter')
    await app.shortcut('B')
    await expect(app.column('Landed').getByRole('option')).toHaveCount(3, { timeout: 30_000 })
    await expect(page.getByRole('contentinfo')).not.toContainText('limited')
    await app.palette('While You Were Away')
    await expect(page.getByRole('main')).toContainText('Stub goes on after its usage limit.')
    await app.review('limit-report')
  },
)

test(
  'budgets are set, reached and raised in the window',
  SLOW,
  async ({ world, model, launch, openBrowser }) => {
    prepare(world, model)
    const app = await launch()
    const { page } = app
    await app.resize(1200, 800)
    const { client, queue } = await projectOf(world)
    const tokens = page.getByRole('textbox', { name: 'Tokens' })

    await test.step('a new task gets one, and stops at it', async () => {
      await app.palette('New Task')
      await page.getByRole('textbox', { name: 'Title' }).fill('Index the orders')
      await page.getByRole('textbox', { name: 'Prompt' }).fill('[[shell touch index]]')
      await app.choose('Agent', 'Stub')
      await app.choose('Mode', 'Chat')
      await app.button('Budget: None').click()
      await tokens.fill('lots')
      await app.press('Enter')
      await expect(page.getByRole('alert')).toContainText('"lots" is not a number of tokens')
      await tokens.fill('200')
      await page.getByRole('textbox', { name: 'Time at work' }).fill('45m')
      await app.review('budget-chip')
      await app.press('Enter')
      await expect(app.button('Budget: 200 tokens or 45m')).toBeVisible()
      await page.getByRole('textbox', { name: 'Prompt' }).press('Enter')
      await expect(page.getByRole('main')).toContainText('Its budget is used up: 240 of 200 tokens', {
        timeout: 30_000,
      })
      await app.review('budget-task')
    })

    await test.step('it goes on only with more', async () => {
      await app.button('Raise budget…').click()
      await app.press('Enter')
      await expect(page.getByRole('dialog')).toContainText('That is used up already')
      await app.review('budget-dialog')
      await tokens.fill('2k')
      await app.press('Enter')
      await expect(page.getByRole('button', { name: /^Budget: 240 of 2K tokens/ })).toHaveText('12%')
    })

    await test.step('the backlog stops at its own, and Continue All lifts nothing', async () => {
      await app.shortcut('B')
      await app.palette('Budget of the Backlog')
      await tokens.fill('100')
      await app.press('Enter')
      await expect(page.getByRole('contentinfo')).toContainText('0 of 100 tokens')
      await queue('Cache the prices', '[[shell touch prices]]')
      await queue('Trim the logs', '[[shell touch logs]]', { budget: { minutes: 30 } })
      await expect(app.column('Needs you')).toContainText('The backlog’s budget is used up', {
        timeout: 30_000,
      })
      await app.review('budget-board')
      expect((await muster(world, ['resume', '--all'])).stdout).toContain('Nothing was continued.')
      await expect(page.getByRole('button', { name: /Continue all/i })).toHaveCount(0)
      await app.card('Trim the logs').dblclick()
      await expect(app.button('Budget: 30m')).toBeVisible()
      await app.review('budget-waiting')
    })

    await test.step('it is raised from a phone', async () => {
      const phone = await openBrowser(PHONE)
      await phone.page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
      await phone.button('Raise budget…').first().waitFor()
      await phone.review('budget-phone-board')
      await phone.button('Raise budget…').first().tap()
      await phone.page.getByRole('textbox', { name: 'Tokens' }).fill('1M')
      await phone.review('budget-phone-dialog')
      await phone.button('Save and continue').tap()
      await app.shortcut('B')
      await expect(app.column('Landed').getByRole('option')).toHaveCount(2, { timeout: 30_000 })
      expect((await client.call('backlog.budget', {})).spent?.tokens).toBe(480)
    })
  },
)
