import { existsSync } from 'node:fs'
import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { test } from '../support/app'
import type { App } from '../support/app'
import { Chat } from '../support/chat'
import { muster } from '../support/cli'
import { installMuster, startSshHost } from '../support/ssh'

const lostBar = (app: App) => app.page.locator('[data-lost]')

test(
  'a host over ssh: its agents go on through a cut link, and nothing is shown wrong or sent twice',
  { tag: '@slow' },
  async ({ world, remote, model, launch }) => {
    test.slow()
    const repository = remote.repository()
    installClaude(remote, model, [repository])
    const ssh = await startSshHost(world, remote)
    let app = await launch()
    let chat = new Chat(app)
    const timesSent = (text: string) => model.turns.filter(({ prompt }) => prompt?.includes(text)).length
    async function mend(): Promise<void> {
      ssh.mend()
      // It may have tried again by itself already.
      await app.button('Retry').evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click())
      await expect(lostBar(app)).toHaveCount(0)
    }

    await test.step('it is added by its name, with a project and an agent that only it has', async () => {
      const card = app.page.getByRole('listitem', { name: ssh.name })
      await app.palette('Manage Hosts')
      await app.button('New host').click()
      await app.page.getByLabel('SSH name').first().fill(ssh.name)
      await app.review('host-form')
      await app.press('Enter')
      await expect(card.getByRole('button', { name: 'Install Muster' })).toBeVisible()
      await app.review('host-bare')
      installMuster(remote)
      await app.button('Retry').click()
      await app.button('Add project…').click()
      await expect(app.button('Browse…')).toBeHidden()
      await app.page.getByLabel('Folder', { exact: true }).fill('~/api')
      await app.press('Enter')
      await expect(app.page.getByRole('dialog')).toBeHidden()
      await app.newTask('Claude Code', 'Write [[shell touch approved]]', 'Fix login')
      await expect(app.page.locator('header')).toContainText(ssh.name)
    })

    await test.step('its approval is out of reach while the link is down, and then answered from the inbox', async () => {
      const row = app.page.locator('[data-request]')
      await expect(app.state('Fix login')).toHaveText('Needs you')
      await app.shortcut('I')
      await expect(row).toContainText(ssh.name)
      ssh.cut()
      await expect(lostBar(app)).toContainText(/build-box is not connected.*Trying again in \d+ s/)
      await expect(row).toHaveCount(0)
      await expect(app.button('Needs you')).toBeVisible()
      await mend()
      await expect(
        app.page.getByRole('region', { name: 'Request' }).getByRole('button').first(),
      ).toBeEnabled()
      await app.press('y')
      await expect(app.state('Fix login')).toHaveText('To review')
      expect(existsSync(remote.path('home/muster/api/fix-login/approved'))).toBe(true)
    })

    await test.step('cut mid-turn, a terminal is out of date, takes no keys, and catches up', async () => {
      await app.row('Fix login').click()
      await app.prompt('Mind the walrus [[hold]]')
      await expect.poll(() => model.holding).toBe(1)
      await expect(app.state('Fix login')).toHaveText('Working')
      ssh.cut()
      await expect(app.state('Fix login')).toHaveText('Out of date')
      await expect(app.row('Fix login').locator('time')).toHaveCount(0)
      await expect(app.page.getByRole('contentinfo')).toContainText('0 working')
      await expect(lostBar(app)).toContainText('keys are not being sent')
      await app.run('Typed into the void')
      await app.review('host-lost')
      model.release()
      await mend()
      await expect(app.state('Fix login')).toHaveText('To review')
      const tidy = (text: string) => text.replaceAll('\u00a0', ' ').replace(/ +$/gm, '').trimEnd()
      await expect(async () => {
        const there = tidy((await muster(remote, ['read', 'Fix login'])).stdout)
        expect(tidy((await app.lines()).join('\n'))).toBe(there)
        expect(there).toContain('Mind the walrus')
        expect(there).not.toContain('void')
      }).toPass()
    })

    await test.step('a prompt whose answer was lost arrives once, and the next one is kept', async () => {
      await chat.start('Claude Code', 'Add cache')
      await app.expectSession('Idle')
      ssh.cable.losesAnswers = true
      await chat.send('Only once [[hold]]')
      await expect.poll(() => model.holding).toBe(1)
      ssh.cut()
      await expect(app.page.getByRole('main').getByRole('alert')).toContainText('was on its way')
      await chat.send('For later')
      await expect(chat.field).toHaveValue('For later')
      await app.review('host-chat-lost')
      model.release()
      await mend()
      await app.expectSession('Done')
      await expect(chat.items('user')).toHaveText(['Only once [[hold]]'])
      await expect(chat.field).toHaveValue('For later')
    })

    await test.step('a port is forwarded with one click', async () => {
      await app.electron.evaluate(({ shell }) => {
        shell.openExternal = async (url) => void (globalThis.opened = url)
      })
      await app.shortcut('D')
      await expect(app.screen()).toContainText('$')
      await app.run(`node -e "http.createServer((_, r) => r.end('Served there')).listen(0, '127.0.0.1')"`)
      await app.shortcut('M')
      await app.button(/^Forward port \d+/).click()
      await expect(app.button(/→ localhost:\d+/)).toBeVisible()
      await expect.poll(() => app.read(() => globalThis.opened)).toMatch(/^http:\/\/localhost:\d+/)
      expect(await (await fetch(String(await app.read(() => globalThis.opened)))).text()).toBe('Served there')
      await app.shortcut('M')
    })

    await test.step('unreachable at the next start, it keeps its tasks, layout and drafts', async () => {
      await app.quit()
      ssh.cut()
      app = await launch()
      chat = new Chat(app)
      await expect(app.page.locator('[data-host]')).toContainText('Not connected')
      await expect(app.state('Fix login')).toHaveText('Out of date')
      await expect(lostBar(app)).toHaveCount(2)
      await app.shortcut('B')
      await expect(app.page.getByRole('group', { name: 'Out of date' }).getByRole('option')).toHaveCount(2)
      await app.review('host-board')
      await app.row('Add cache').click()
      await mend()
      await expect(app.screen()).toContainText('createServer')
      await expect(chat.field).toHaveValue('For later')
      expect(['Mind the walrus', 'Only once', 'For later', 'void'].map(timesSent)).toEqual([1, 1, 0, 0])
    })

    await test.step('its links and history name it, and Stop Everything reaches it', async () => {
      await app.palette('Copy Link to Task')
      await expect.poll(() => app.read(({ clipboard }) => clipboard.readText())).toMatch(/\?host=build-box$/)
      await app.shortcut('Y')
      await app.choose('Host', ssh.name)
      await expect(app.page.getByRole('main')).toContainText('~/api')
      await app.button('Stop everything').click()
      await expect(app.page.getByText('Everything has stopped.')).toBeVisible()
      await expect(app.state('Fix login')).toHaveText('To review')
      expect(remote.pidOf(/createServer/)).toBeUndefined()

      await app.palette('Manage Hosts')
      await app.button(`Options for ${ssh.name}`).click()
      await app.page.getByRole('menuitem', { name: 'Remove' }).click()
      await expect(app.row('Fix login')).toHaveCount(0)
    })
  },
)
