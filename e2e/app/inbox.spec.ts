import { existsSync } from 'node:fs'
import { expect } from '@playwright/test'
import { installClaude, installCodex, installOpenCode } from '../support/agents'
import { test } from '../support/app'
import type { App } from '../support/app'
import { Chat } from '../support/chat'
import { status } from '../support/stubs'

const rows = (app: App) => app.page.locator('[data-request]')
const card = (app: App) => app.page.getByRole('region', { name: 'Request' })

async function isReadyFor(app: App, text: string): Promise<void> {
  await expect(card(app)).toContainText(text)
  await expect(card(app).getByRole('button').first()).toBeEnabled()
}

/** Clicks an item under a request in the tray, once the menu has it. */
async function clickUnder(app: App, request: string, label: string): Promise<string[]> {
  await expect.poll(() => app.trayMenu()).toContain(request)
  return app.electron.evaluate(
    (_, wanted) => {
      const find = (menu: any, name: string) => menu.items.find((item: any) => item.label === name)
      const { submenu } = find(globalThis.tray.setContextMenu, wanted.request)
      find(submenu, wanted.label).click()
      return submenu.items.flatMap((item: any) => (item.enabled && item.label) || [])
    },
    { request, label },
  )
}

test('the approvals of three agents, one in terminal mode, are cleared by keyboard alone', async ({
  world,
  model,
  launch,
}) => {
  test.slow()
  const hasOpenCode = Boolean(process.env.MUSTER_TEST_FULL)
  const repository = world.repository()
  installClaude(world, model, [repository])
  installCodex(world, model, [repository])
  if (hasOpenCode) installOpenCode(world, model, 2)
  const made = (task: string) => existsSync(world.path('home/muster/api', task, `from-${task}`))
  const app = await launch()
  const chat = new Chat(app)
  await app.addProject(repository)

  await app.newTask('Claude Code', 'Write [[shell touch from-first]]', 'First')
  await expect(app.screen()).toContainText('Do you want to proceed?')
  await chat.start('Codex', 'Second', 'Write [[shell touch from-second]]')
  await expect(app.state('Second')).toHaveText('Needs you')
  if (hasOpenCode) await chat.start('OpenCode', 'Third', 'Write [[shell touch from-third]]')
  else await chat.startScripted(world, 'Third', 'run touch from-third')
  await expect(app.state('Third')).toHaveText('Needs you')

  await app.shortcut('I')
  await expect(rows(app)).toHaveText([/First.*from-first/, /Second.*from-second/, /Third.*from-third/])
  await isReadyFor(app, 'touch from-first')
  await app.review('inbox')
  await app.press('y')
  await isReadyFor(app, 'touch from-second')
  await app.press('1')
  await isReadyFor(app, 'touch from-third')
  await app.press('n')
  await expect(app.page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible()

  await expect(app.state('First')).toHaveText('To review')
  await expect(app.state('Second')).toHaveText('To review')
  await expect(app.state('Third')).toHaveText('Idle')
  expect(['first', 'second', 'third'].map(made)).toEqual([true, true, false])

  await app.page.getByRole('radio', { name: 'Answered' }).click()
  await expect(app.page.getByRole('list', { name: 'Answers' }).getByRole('listitem')).toHaveText([
    /from-third(Deny|Reject).*Window/,
    /from-second.*Allow/,
    /from-firstAllow/,
  ])
  await app.review('inbox-log')
})

test(
  'no key lands on a request that has not been seen, and the tray allows only what it shows',
  { tag: '@slow' },
  async ({ world, launch }) => {
    world.script(
      'claude',
      `[ "$1" = --version ] && exec echo 9.9.9; echo Sign in; ${status('state=blocked')} sleep 600`,
    )
    const app = await launch()
    const chat = new Chat(app)
    const { keyboard } = app.page
    await app.addProject(world.repository())
    await app.watchTray()
    const prompts = {
      Held: 'run one',
      Short: 'run make',
      Edit: 'edit',
      Hidden: `run echo \u202eko${'\n'.repeat(50)}rm x`,
    }
    for (const [title, prompt] of Object.entries(prompts)) {
      await chat.startScripted(world, title, prompt)
      await expect(app.state(title)).toHaveText('Needs you')
    }
    await app.shortcut('I')

    await test.step('a key that is pressed twice, or held, answers once', async () => {
      await isReadyFor(app, 'one')
      await keyboard.press('y')
      await keyboard.down('y')
      await isReadyFor(app, 'make')
      await keyboard.down('y')
      await keyboard.up('y')
      await isReadyFor(app, 'make')
      await expect(rows(app)).toHaveCount(3)
    })

    await test.step('a request that is answered elsewhere leaves a gap', async () => {
      expect(await clickUnder(app, 'Approval: Short · scripted', 'Allow')).toEqual([
        'Allow',
        'Deny',
        'Open in Muster…',
      ])
      await expect(app.page.getByRole('heading', { name: 'That no longer needs you' })).toBeVisible()
      await app.press('y')
      await app.press('ArrowDown')
      await isReadyFor(app, 'const to = isLocal(next)')
      await expect(rows(app)).toHaveCount(2)
      await app.review('inbox-diff')
    })

    await test.step('hidden characters are spelled out, and a long command is read to its end', async () => {
      await app.row('Short').click()
      await expect(chat.items('assistant')).toHaveText('I was told yes.')
      expect(await clickUnder(app, 'Approval: Hidden · scripted', 'Open in Muster…')).toEqual([
        'Deny',
        'Open in Muster…',
      ])
      await isReadyFor(app, 'echo \\u{202e}ko')
      await app.press('y')
      await expect(card(app)).toContainText('Read to its end first.')
      await isReadyFor(app, 'rm x')
      await app.press('n')
      await isReadyFor(app, 'src/auth.ts')
      await app.press('2')
      await expect(rows(app)).toHaveCount(0)
    })

    await test.step('an agent without a channel is answered in its pane', async () => {
      await app.shortcut('N')
      await app.choose('Mode', 'Terminal')
      await app.review('new-task-mode')
      await app.press('Escape')
      await app.newTask('Claude Code', 'Blocked')
      await app.shortcut('I')
      await expect(card(app)).toContainText('only in the agent’s pane')
      await app.press('Enter')
      await expect(app.screen()).toContainText('Sign in')
    })
  },
)
