import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { PHONE, test } from '../support/browser'
import { muster } from '../support/cli'
import { socketClient } from '../support/peers'

test(
  'a queued task is offered the sandbox, which says what it has blocked',
  { tag: '@slow' },
  async ({ world, model, launch, openBrowser }) => {
    const path = world.repository('api', { 'package.json': '{}', 'muster.json': '{"check": "true"}' })
    installClaude(world, model, [path])
    world.settings({ notifications: false, web: true, webPort: 0 })
    const app = await launch()
    const { page } = app
    await socketClient(world).call('projects.add', { path, trust: true })

    await app.shortcut('N')
    await app.choose('Mode', 'Chat')
    await page.getByLabel('Title').fill('Tidy the logs')
    await page
      .getByLabel('Prompt')
      .fill(`[[shell touch tidy; touch ${world.path('outside')}; curl -sS http://blocked.invalid]]`)
    await app.choose('When finished', 'Review')
    await expect(app.button('Use the sandbox')).toBeVisible()
    await app.review('sandbox-offer')
    await app.button('Use the sandbox').click()
    await expect(page.getByRole('dialog')).toContainText('reaches no host')
    await app.review('sandbox-hosts')
    await app.button('Allow registry.npmjs.org').click()
    await expect(page.getByRole('dialog')).toContainText('reaches only registry.npmjs.org')
    expect((await muster(world, ['sandbox', '-p', path])).stdout).toBe(
      'Sandboxed tasks reach registry.npmjs.org.\n',
    )
    expect((await muster(world, ['doctor'])).stdout).toMatch(/✓ Sandbox/)

    await page.getByLabel('Prompt').press('Enter')
    await expect(page.getByRole('main').getByText('Tool finished.')).toBeVisible({ timeout: 30_000 })
    await app.button('Sandbox').click()
    await page.getByRole('menuitem', { name: 'Show What It Blocked' }).click()
    await expect(
      page.getByText(/The sandbox blocked writing .*outside.* reaching blocked.invalid/),
    ).toBeVisible({ timeout: 30_000 })
    await app.review('sandbox-timeline')

    await app.button('Sandbox').click()
    await page.getByRole('menuitem', { name: 'Hosts and Keys…' }).click()
    await expect(page.getByLabel('Hosts for sandboxed tasks')).toHaveValue('registry.npmjs.org')
    await page.getByLabel('Hosts for sandboxed tasks').fill('https://example.com')
    await page.getByLabel('Fallback').fill('codex')
    await app.button('Save').click()
    await expect(page.getByRole('dialog')).toContainText('"https://example.com" is not a host')
    await app.review('sandbox-settings')
    await page.getByLabel('Hosts for sandboxed tasks').fill('example.com')
    await app.button('Save').click()
    await expect
      .poll(() => JSON.parse(world.read(`${path}/muster.json`)))
      .toMatchObject({ sandboxHosts: ['example.com'], fallback: 'codex' })

    await app.palette('While You Were Away')
    await expect(page.getByRole('main')).toContainText('reaching blocked.invalid')
    await app.review('sandbox-report')

    const phone = await openBrowser(PHONE)
    await phone.page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await phone.page.getByText('Tidy the logs').first().click()
    await phone.button('Sandbox').click()
    await phone.page.getByRole('menuitem', { name: 'Leave the Sandbox…' }).click()
    await phone.button('Leave the sandbox').click()
    await expect(phone.page.getByRole('dialog')).toContainText('Claude Code is sandboxed')
    await phone.review('sandbox-phone')
  },
)
