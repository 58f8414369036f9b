import { existsSync } from 'node:fs'
import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import type { Window } from '../support/app'
import { PHONE, startTunnel, test } from '../support/browser'
import { Chat } from '../support/chat'

/** Nothing sticks out sideways, no target is too small for a thumb, and no field makes iOS zoom in. */
async function expectFitsThumb(phone: Window, name: string): Promise<void> {
  const misfits = await phone.page
    .locator('button, [role=option], input, textarea:not(.xterm-helper-textarea)')
    .filter({ visible: true })
    .evaluateAll((all) =>
      all.flatMap((one) => {
        const { width, height, left, right } = one.getBoundingClientRect()
        const zooms = one.matches('input, textarea') && parseFloat(getComputedStyle(one).fontSize) < 16
        return Math.min(width, height) < 44 || left < 0 || right > innerWidth || zooms ? one.outerHTML : []
      }),
    )
  expect(misfits).toEqual([])
  expect(await phone.page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width)
  await phone.review(name)
}

test('a phone is paired, answers an approval, chats, keeps a terminal through a drop, and is revoked', async ({
  world,
  model,
  launch,
  openBrowser,
}) => {
  const repository = world.repository()
  installClaude(world, model, [repository])
  world.settings({ webPort: 0, gpu: false })
  let port = 0
  const tunnel = await startTunnel(() => port)
  const app = await launch()
  await app.addProject(repository)
  await app.newShellTask('Explore')
  await new Chat(app).start('Claude Code', 'Fix login', 'Write [[shell touch from-phone]]')
  const phone = await openBrowser(PHONE)
  const { page } = phone
  const chat = new Chat(phone)
  const pairingPage = page.getByRole('heading', { name: 'Pair this browser with Muster' })
  const openTask = async (title: string) => {
    await phone.button('Board').tap()
    await page.getByRole('option', { name: title }).tap()
  }

  await test.step('the link from the settings pairs it', async () => {
    const link = app.page.getByLabel('Pairing link', { exact: true })
    await app.palette('Pair a Phone')
    await app.page.getByRole('switch', { name: 'Browser access' }).click()
    await app.button('Pair a device').click()
    port = Number(new URL(await link.inputValue()).port)
    await app.page.getByLabel('Origins').fill(tunnel.origin)
    await app.press('Enter')
    await expect(link).toHaveValue(new RegExp(`^${tunnel.origin}/pair#`))
    await app.review('devices')
    await page.goto(await link.inputValue())
    await expect(link).toBeHidden()
    await expect(page.getByRole('group', { name: 'Needs you' })).toContainText('Fix login')
    expect(await page.evaluate(() => isSecureContext)).toBe(false)
    await expectFitsThumb(phone, 'phone-board')
  })

  await test.step('an approval is answered by touch', async () => {
    await phone.button(/^Needs you/).tap()
    const card = page.getByRole('region', { name: 'Request' })
    await expect(card).toContainText('touch from-phone')
    await expect(card.getByRole('button').first()).toBeEnabled()
    await expectFitsThumb(phone, 'phone-inbox')
    await card.getByRole('button').first().tap()
    await expect.poll(() => existsSync(world.path('home/muster/api/fix-login/from-phone'))).toBe(true)
  })

  await test.step('Enter adds a line, and Send sends', async () => {
    await openTask('Fix login')
    await expect(chat.items('assistant').last()).toBeVisible()
    await expect(chat.field).not.toBeFocused()
    await chat.field.tap()
    await page.keyboard.type('From the train\n[[say Safe journey]]')
    await expect(chat.field).toHaveValue('From the train\n[[say Safe journey]]')
    await expectFitsThumb(phone, 'phone-chat')

    // What a keyboard leaves of the screen.
    await page.setViewportSize({ width: 390, height: 500 })
    await expect(phone.button('Board')).toBeHidden()
    await expect(phone.button('Send')).toBeInViewport({ ratio: 1 })
    await phone.button('Send').tap()
    await expect(chat.items('assistant').last()).toHaveText('Safe journey')
    await page.setViewportSize(PHONE.viewport)
  })

  await test.step('a terminal comes back after a dropped socket, and after a silent one', async () => {
    await openTask('Explore')
    await phone.pane().tap()
    await phone.run('echo é-$((1+1))')
    await expect(phone.screen()).toContainText('é-2')
    const lost = page.locator('[data-lost]')
    const wake = () => page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')))
    for (const lose of [async () => tunnel.drop(), () => (tunnel.silence(), wake())]) {
      const next = page.waitForEvent('websocket')
      await lose()
      await (await next).waitForEvent('framereceived', ({ payload }) => payload.includes('terminal.opened'))
      await expect(lost).toBeHidden()
      await expect(phone.screen()).toContainText('é-2')
    }
    await phone.button('Up').tap()
    await phone.button('Enter').tap()
    await expect.poll(async () => (await phone.lines()).filter((line) => line === 'é-2')).toHaveLength(2)
    await expectFitsThumb(phone, 'phone-terminal')
  })

  await app.button('Revoke…').click()
  await app.button('Revoke').click()
  await expect(pairingPage).toBeVisible()
  await page.goto(tunnel.origin)
  await expect(pairingPage).toBeVisible()
})
