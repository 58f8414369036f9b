import { expect } from '@playwright/test'
import { test } from '../support/app'

test('the user is told about their data, can give up on a broken settings file, and can copy diagnostics', async ({
  world,
  launch,
}) => {
  world.write('data/muster.db', 'my notes '.repeat(100))
  world.write('data/settings.json', '{"theme": ')
  const app = await launch()
  const notices = app.page.locator('[data-notices]').getByRole('status')
  await expect(notices).toContainText([/kept as .*muster\.db/, /settings\.json, line 1/])
  await app.addProject(world.repository())
  await app.review('notices')

  await app.button('Dismiss').click()
  await app.button('Set it aside and start afresh').click()
  await expect(notices).toHaveCount(0)
  const told = await app.page.getByText('Your file is kept as').textContent()
  expect(world.read(told?.split(' ').at(-1) ?? '')).toBe('{"theme": ')

  await app.clickMenu('app.diagnostics')
  await expect.poll(() => app.read(({ clipboard }) => clipboard.readText())).toContain('Sessions:')

  await test.step('the error screen adds what went wrong in the window', async () => {
    await app.page.evaluate(() =>
      new BroadcastChannel('window.workspace').postMessage('{"collapsedProjects":null}'),
    )
    await app.button('Copy Diagnostics').click()
    await expect(app.page.getByRole('status')).toHaveText('Copied.')
    expect(await app.read(({ clipboard }) => clipboard.readText())).toMatch(
      /Sessions:[^]*In the window:\nTypeError/,
    )
    await app.review('error')
    await app.button('Reload window').click()
    await expect(app.button('Add project')).toBeVisible()
  })
})
