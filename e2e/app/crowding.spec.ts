import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { test } from '../support/browser'
import { Chat } from '../support/chat'
import { muster, serveSocket } from '../support/cli'

test('many tabs and splits stay in view and are told apart', { tag: '@slow' }, async ({ world, launch }) => {
  const app = await launch()
  await app.addProject(world.repository())
  await app.newShellTask('Explore')
  const tabs = app.page.locator('[data-tab]')
  for (const [index, key] of 'DTTTTTT'.split('').entries()) {
    await app.shortcut(key)
    await expect(tabs).toHaveCount(index + 2)
  }
  await expect(tabs).toHaveText(['Shell', ...[2, 3, 4, 5, 6, 7, 8].map((number) => `Shell ${number}`)])
  await expect(app.tab(1)).toBeInViewport({ ratio: 0.95 })
  await app.review('many-tabs')
  for (const count of [9, 10, 11]) {
    await app.shortcut('D')
    await expect(tabs).toHaveCount(count)
  }
  for (const index of [0, 1, 2, 3, 4]) await expect(app.tab(index)).toBeInViewport({ ratio: 0.95 })
  await app.review('many-splits')
})

test(
  'a card that is filtered away is not acted on, and an archived task is found',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const { page } = app
    await app.addProject(world.repository())
    await app.newShellTask('Explore')
    await app.shortcut('B')
    await app.press('ArrowDown')
    await expect(app.card('Explore')).toHaveAttribute('aria-selected', 'true')
    await page.getByLabel('Filter tasks').fill('other')
    await app.shortcut('K')
    await page.getByRole('combobox').fill('archive')
    await expect(page.getByRole('option', { name: 'Clean Up and Archived Tasks' })).toBeVisible()
    await expect(page.getByRole('option', { name: 'Archive Task…' })).toHaveCount(0)

    expect((await muster(world, ['archive', 'Explore'])).code).toBe(0)
    await page.getByRole('combobox').fill('restore')
    await expect(page.getByRole('option', { name: /Explore.*Archived/ })).toBeVisible()
  },
)

test(
  'a reason for denying outlasts a look at another request',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    const repository = world.repository()
    installClaude(world, model, [repository])
    const app = await launch()
    await app.addProject(repository)
    await new Chat(app).start('Claude Code', 'First', '[[shell touch a]]')
    await app.page.getByRole('textbox', { name: 'Reason' }).fill('Not there')
    await new Chat(app).start('Claude Code', 'Second', '[[shell touch b]]')
    await expect(app.page.getByRole('region', { name: 'Request' })).toContainText('touch b')
    await expect(app.page.getByRole('textbox', { name: 'Reason' })).toHaveValue('')
    await app.row('First').click()
    await expect(app.page.getByRole('textbox', { name: 'Reason' })).toHaveValue('Not there')
  },
)

test(
  'tabs of one browser keep their own views, and have keys that reach them',
  { tag: '@slow' },
  async ({ world, launch, openBrowser }) => {
    await serveSocket(world, ['--web', '--port', '0'])
    await muster(world, ['new', '--agent', 'shell', '--project', world.repository(), '--title', 'Explore'])
    const pair = async () => JSON.parse((await muster(world, ['pair', '--json'])).stdout).link
    const [{ page: first }, { page: other }] = [await openBrowser({}), await openBrowser({})]
    for (const page of [first, other]) {
      await page.goto(await pair())
      await expect(page.locator('[data-task]')).toBeVisible()
    }
    const second = await first.context().newPage()
    await second.goto(first.url())
    await expect(second.locator('[data-task]')).toBeVisible()
    await first.keyboard.press('Control+Shift+B')
    await second.keyboard.press('Control+Shift+Y')
    await expect(second.getByRole('heading', { name: 'History', exact: true })).toBeVisible()
    await first.reload()
    await expect(first.getByRole('heading', { name: 'Board', exact: true })).toBeVisible()
    await first.keyboard.press('Alt+Shift+N')
    await expect(first.getByLabel('Prompt')).toBeVisible()

    const app = await launch()
    await expect(app.row('Explore')).toBeVisible()
    await app.palette('Pair a Phone')
    await expect(app.page.getByText(`On, at port ${new URL(first.url()).port}`)).toBeVisible()
    const devices = app.page.getByRole('region', { name: 'Paired devices' }).getByRole('listitem')
    await expect(devices.last()).toHaveAccessibleName(/ 2$/)
    await devices.last().getByRole('button', { name: 'Revoke…' }).click()
    await app.review('devices-revoke')
    await app.button('Keep').click()
    await expect(devices).toHaveCount(2)
  },
)
