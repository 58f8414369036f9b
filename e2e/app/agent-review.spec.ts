import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import type { App, Window } from '../support/app'
import { PHONE, test } from '../support/browser'
import { Chat } from '../support/chat'
import { Review } from '../support/review'

const AUTH = `/** Where to go after signing in. */
export function destination(next: string | undefined): string {
  return '/'
}
`
const CHANGED = AUTH.replace("return '/'", "return next ?? '/'")
const FINDINGS = [
  {
    path: 'src/auth.ts',
    line: 3,
    severity: 'high',
    text: 'Any address is followed, such as <img src=x>. Allow only local paths.',
  },
  { path: 'src/long.ts', line: 300, severity: 'low', text: 'This constant is never used.' },
  { path: 'README.md', line: 1, severity: 'medium', text: 'The manual does not mention the redirect.' },
  { text: 'Nothing tests the new path.' },
]
const LONG = Array.from({ length: 400 }, (_, at) => `export const limit${at + 1} = ${at}\n`).join('')

const finding = (window: Window, place: string) =>
  window.page.getByRole('group', { name: `Finding on ${place}` })

async function pairingLink(app: App): Promise<string> {
  await app.palette('Pair a Phone')
  await app.button('Pair a device').click()
  const link = await app.page.getByLabel('Pairing link', { exact: true }).inputValue()
  await app.press('Escape')
  return link
}

test(
  'Codex reviews Claude Code’s work, and the kept findings go back to it',
  { tag: '@slow' },
  async ({ world, model, launch, openBrowser }) => {
    const repository = world.repository('api', { 'src/auth.ts': AUTH, 'README.md': '# Example\n' })
    installClaude(world, model, [repository])
    installCodex(world, model, [repository])
    world.settings({ web: true, webPort: 0 })
    const summary = 'The redirect works, but trusts its input.'
    model.scripts.set('Look at redirects', () => ({ text: JSON.stringify({ summary, findings: FINDINGS }) }))
    const app = await launch()
    const [chat, review] = [new Chat(app), new Review(app)]
    const dialog = app.page.getByRole('dialog')
    const bar = review.panel.getByRole('group', { name: 'Review by Codex' }).first()
    const inTask = (path: string) => `home/muster/api/fix-login/${path}`
    await app.addProject(repository)
    await chat.start('Claude Code', 'Fix login', 'Fix it')
    await expect(chat.items('assistant')).toHaveText(['Scripted reply.'])
    world.write(inTask('src/auth.ts'), CHANGED)
    world.write(inTask('src/long.ts'), LONG)
    await app.shortcut('/')
    await expect(review.files).toHaveCount(2)
    async function ask(focus: string): Promise<void> {
      await dialog.getByLabel('Focus').fill(focus)
      await app.button('Start review').click()
      await expect(dialog).toBeHidden()
    }

    await test.step('it shows its progress, can be cancelled, and says why it failed', async () => {
      await app.button('Ask for a review…').click()
      await expect(app.button('Reviewer: Codex')).toBeVisible()
      await app.review('review-ask')
      await ask('[[hold]]')
      await expect(bar).toContainText(/Codex is reviewing.*Writing/)
      await app.review('review-running')
      await app.palette('Stop Everything')
      await expect(dialog).toContainText(/Stop 1 agent\?.*Codex/)
      await app.page.keyboard.press('Escape')
      await app.button('Cancel').click()
      await expect(bar).toContainText('You cancelled it.')
      await app.button('Try again…').click()
      await expect(dialog.getByLabel('Focus')).toHaveValue('[[hold]]')
      await ask('[[error 400]]')
      await expect(bar).toContainText('review failedScripted error 400')
      await app.review('review-failed')
      await app.palette('Ask for a Review')
      await ask('[[say {"findings": []}]]')
      await expect(bar).toContainText('Codex: no findings')
    })

    await test.step('findings sit under their lines, follow them, and can be kept or dropped', async () => {
      await app.button('Ask for a review…').click()
      await ask('Look at redirects')
      await expect(bar).toContainText(/4 findings.*2 outside these files/)
      await expect(finding(app, 'src/auth.ts:3')).toContainText('<img src=x>')
      await app.review('review-findings')
      world.write(inTask('src/auth.ts'), `import { isLocal } from './links'\n\n${CHANGED}`)
      await finding(app, 'src/auth.ts:5').getByRole('button', { name: 'Keep' }).click()
      await finding(app, 'src/auth.ts:5').getByRole('textbox').fill('Allow only local paths.')
      await app.button('Show all…').click()
      await expect(dialog).toContainText(summary)
      await app.review('review-all')
      await dialog.getByRole('button', { name: 'src/long.ts:300' }).click()
      await expect(dialog).toBeHidden()
      await expect(finding(app, 'src/long.ts:300')).toBeInViewport()
      await app.button('Drop').click()
      await app.button('Undo').click()
      await app.button('Drop').click()
      await expect(bar).toContainText('2 to decide, 1 kept, 1 dropped')
    })

    await test.step('a phone sees the same, and keeps the rest', async () => {
      const phone = await openBrowser(PHONE)
      await phone.page.goto(await pairingLink(app))
      await phone.page.getByRole('option', { name: 'Fix login' }).tap()
      await phone.button('Task options').tap()
      await phone.page
        .getByRole('menuitem', { name: /Review/ })
        .first()
        .tap()
      await expect(finding(phone, 'src/auth.ts:5').getByRole('textbox')).toHaveValue(
        'Allow only local paths.',
      )
      expect(await phone.page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width)
      await phone.review('review-phone')
      await phone.button('Show all…').tap()
      await phone.review('review-phone-all')
      await phone.button('Keep the rest').tap()
    })

    await test.step('they go out with the user’s own comment', async () => {
      await review.file('auth.ts').click()
      await review.comment(1, 'Use this.')
      await app.button('Send 4 comments…').click()
      await app.review('review-send')
      await app.button('Send').click()
      await expect.poll(() => model.turns.at(-1)?.path).toContain('/messages')
      expect(model.turns.at(-1)?.prompt?.split('\n\n').slice(1)).toEqual([
        'README.md:1\n> # Example\nFrom Codex’s review: The manual does not mention the redirect.',
        "src/auth.ts:1\n> import { isLocal } from './links'\nUse this.",
        "src/auth.ts:5\n> return next ?? '/'\nFrom Codex’s review: Allow only local paths.",
        'The whole change\nFrom Codex’s review: Nothing tests the new path.',
      ])
      await expect(bar).toContainText('3 sent, 1 dropped')
      await app.button('Dismiss this review').click()
      await expect(bar).toBeHidden()
    })
  },
)

test(
  'a deleted task’s conversation resumes in a new task, and Usage is in the browser’s days',
  { tag: '@slow' },
  async ({ world, model, launch, openBrowser }) => {
    const repository = world.repository()
    installClaude(world, model, [repository])
    world.settings({ web: true, webPort: 0 })
    world.env.TZ = 'Etc/GMT+12'
    const app = await launch()
    const chat = new Chat(app)
    await app.addProject(repository)
    await chat.start('Claude Code', 'Fix login', 'Mind the walrus')
    await expect(chat.items('assistant')).toHaveText(['Scripted reply.'])
    await app.palette('Delete Task')
    await app.page
      .getByRole('dialog')
      .getByRole('button', { name: /^Delete/ })
      .click()
    await expect(app.row('Fix login')).toBeHidden()

    // Twenty-six hours ahead of the engine, so never on the same day.
    const browser = await openBrowser({ timezoneId: 'Pacific/Kiritimati' })
    await browser.page.goto(await pairingLink(app))
    await browser.button('History').click()
    await browser.page.getByText('Usage', { exact: true }).click()
    await browser.page.getByRole('radio', { name: 'Today' }).click()
    await expect(browser.page.getByRole('img', { name: /Tokens by day. The most on/ })).toBeVisible()

    await app.button('History').click()
    await app.page.getByRole('listbox', { name: 'Conversations' }).getByRole('option').click()
    await app.button('Resume…').click()
    await expect(app.page.getByRole('dialog')).toContainText(/no longer exists.*a new task of api/)
    await app.review('history-homeless')
    await app.button('Resume').click()
    await expect(chat.items('user')).toHaveText(['Mind the walrus'])
  },
)
