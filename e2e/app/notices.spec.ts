import { expect } from '@playwright/test'
import { test } from '../support/app'
import { fillDisk, mountSmallDisk, unmount } from '../support/disk'
import { socketClient } from '../support/peers'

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
    await app.shortcut('N')
    await app.page.evaluate(() => new BroadcastChannel('window.draft').postMessage({ prompt: null }))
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

test('a full disk refuses a change, keeps what was typed, and says so until there is room', async ({
  world,
  launch,
}) => {
  test.skip(!mountSmallDisk(world.data))
  try {
    const app = await launch()
    const notice = app.page.locator('[data-notices]').getByRole('status', { includeHidden: true })
    await app.addProject(world.repository())
    await app.newShellTask('Explore')
    const client = socketClient(world)
    const makeRoom = await fillDisk(world.path('data/ballast'), client)
    await app.run('echo still-$((1 + 1))')
    await expect(app.screen()).toContainText('still-2')
    await app.shortcut('N')
    await app.page.getByLabel('Prompt').fill('Add cache')
    await app.press('Enter')
    await expect(app.page.getByRole('dialog').getByRole('alert')).toContainText('the disk is full')
    await expect(notice).toContainText('Muster cannot save anything: the disk is full.')
    await app.review('disk-full')

    makeRoom()
    await expect(notice).toHaveCount(0)
    await expect
      .poll(async () => (await client.call('client.load', { key: 'window.draft' })).value)
      .toContain('Add cache')
    await app.press('Enter')
    await expect(app.row('Add cache')).toBeVisible()
    await app.quit()
  } finally {
    unmount(world.data)
  }
})
