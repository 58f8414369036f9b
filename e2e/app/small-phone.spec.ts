import { randomUUID } from 'node:crypto'
import { expect } from '@playwright/test'
import type { Locator } from '@playwright/test'
import { installClaude } from '../support/agents'
import { PHONE, test } from '../support/browser'
import { Chat } from '../support/chat'
import { muster, serveSocket } from '../support/cli'
import { socketClient } from '../support/peers'
import { claude, store } from '../support/written-transcripts'

const WIDTH = 320

/** The texts that stick out of the screen, or are cut to less than a word. */
const unreadable = (within: Locator) =>
  within.locator('*').evaluateAll((all) =>
    all.flatMap((one) => {
      const { right, width } = one.getBoundingClientRect()
      const isText = one.childElementCount === 0 && one.textContent && width > 1
      const isCut = one.scrollWidth > one.clientWidth + 1 && width < 90
      return isText && one.checkVisibility() && (right > innerWidth || isCut) ? one.textContent : []
    }),
  )

test(
  'at 320 px, the composer, a queued prompt, Usage and every page can be read',
  { tag: '@slow' },
  async ({ world, model, openBrowser }) => {
    test.slow()
    const repository = world.repository()
    installClaude(world, model, [repository])
    store(world, 'claude', randomUUID(), [
      claude.user('Mind the walrus', repository),
      claude.assistant('Noted'),
    ])
    await serveSocket(world, ['--web', '--port', '0'])
    const client = socketClient(world)
    const { project } = await client.call('projects.add', { path: repository })
    await client.call('tasks.start', {
      projectId: project.id,
      title: 'Fix login',
      prompt: '[[shell touch a]]',
      provider: 'claude',
      mode: 'chat',
    })
    const phone = await openBrowser({ ...PHONE, viewport: { width: WIDTH, height: 640 } })
    const { page } = phone
    const main = page.getByRole('main')
    async function look(name: string, within = main): Promise<void> {
      await phone.review(`small-phone-${name}`)
      expect(await unreadable(within)).toEqual([])
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(WIDTH)
    }
    await page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await expect(page.getByRole('option', { name: 'Fix login' })).toContainText('Answer')
    await look('board')
    await page.getByRole('option', { name: 'Fix login' }).getByText('Fix login').tap()
    const chat = new Chat(phone)
    await chat.field.fill('Then add a test for the redirect')
    await phone.button('Queue').tap()
    await expect(page.getByRole('list', { name: 'Queued prompts' })).toContainText('Then add')
    await chat.field.fill('And more')
    await expect(phone.button(/^Model:/)).toBeVisible()
    await expect(page.getByRole('region', { name: 'Request' }).locator('pre').first()).toBeInViewport({
      ratio: 0.9,
    })
    await look('chat')
    await chat.field.blur()

    await phone.palette('Usage')
    await page.getByRole('radio', { name: 'All time' }).tap()
    await expect(page.getByRole('table')).toBeVisible()
    await look('usage')
    await page.getByRole('radio', { name: 'Project' }).tap()
    await look('usage-projects')
    for (const view of ['Needs You', 'History', 'Clean Up']) {
      await phone.palette(view)
      await expect(main.locator('header').first()).toContainText(view, { ignoreCase: true })
      await look(view)
    }
    await phone.palette('Settings…')
    await expect(page.getByRole('tabpanel')).toBeVisible()
    for (const tab of await page.getByRole('tab').all()) {
      await tab.tap()
      await look(`settings-${await tab.textContent()}`, page.getByRole('tabpanel'))
    }
  },
)
