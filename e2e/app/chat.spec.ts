import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { installClaude } from '../support/agents'
import { test } from '../support/app'
import { Chat } from '../support/chat'
import { ROOT } from '../support/world'

const PICTURE = readFileSync(join(ROOT, 'resources/icons/64x64.png'))

test('a chat with real Claude Code, through every part of the composer', async ({ world, model, launch }) => {
  const repository = world.repository('api', { 'README.md': '# Example\n', 'src/auth.ts': '' })
  installClaude(world, model, [repository])
  let app = await launch()
  let chat = new Chat(app)
  const lastRequest = () => JSON.stringify(model.turns.at(-1)?.body)
  await app.addProject(repository)
  await chat.start('Claude Code', 'Fix login')
  await expect(app.page.getByRole('heading', { name: 'What should Claude Code do?' })).toBeVisible()
  await app.review('chat-empty')

  await test.step('a draft with a mention and an image outlasts a restart, and reaches the model', async () => {
    await expect(chat.field).toBeFocused()
    await app.page.keyboard.type('Look at @auth')
    await expect(app.page.getByRole('option')).toHaveText(['src/auth.ts'])
    await app.press('Enter')
    await chat.give('paste', 'shot.png', 'image/png', PICTURE)
    await chat.give('drop', 'shot.tiff', 'image/tiff', PICTURE)
    await expect(app.page.getByRole('alert')).toContainText('shot.tiff is not a PNG')
    await app.quit()

    app = await launch()
    chat = new Chat(app)
    await expect(chat.field).toHaveValue('Look at @src/auth.ts ')
    await expect(app.page.getByAltText('Attached image 1')).toBeVisible()
    await app.palette('Stop Session')
    await app.expectSession('Exited')
    await app.press('Enter')
    await expect(app.page.getByRole('alert')).toContainText('Not sent. Claude Code is not running.')
    await app.shortcut('R')
    await app.expectSession('Idle')
    await app.press('Enter')
    await expect(chat.items('assistant')).toHaveText(['Scripted reply.'])
    await expect(chat.items('user').getByAltText('Image 1')).toHaveJSProperty('naturalWidth', 64)
    expect(lastRequest()).toMatch(/@src\/auth\.ts/)
    expect(lastRequest()).toContain('"media_type":"image/png"')
    await expect(app.page.locator('[data-usage]')).toContainText(/\d+ in · \d+ out/)
  })

  await test.step('while it works, controls say why not, a prompt waits, and Esc stops it', async () => {
    await chat.send('Ponder [[hold]]')
    await expect(chat.items('assistant').last()).toHaveText('Thinking it over.')
    await expect(app.button('Clear conversation')).toBeDisabled()
    await expect(app.button(/^Model:/)).toBeDisabled()
    await app.button(/^Model:/).hover()
    await expect(app.page.getByRole('tooltip')).toContainText('The agent is in a turn.')
    await chat.send('[[say Queued one]]')
    await expect(app.page.getByRole('list', { name: 'Queued prompts' })).toContainText('Queued one')
    await chat.field.fill('[[say Steered]]')
    await app.review('chat-busy')
    await app.press('Control+Enter')
    await expect(chat.items('user').last()).toHaveText('[[say Steered]]Waits to join the turn…')
    await app.review('chat-steered')
    model.release()
    await expect(chat.items('assistant').last()).toHaveText('Queued one')
    await expect(chat.items('user').filter({ hasText: 'Steered' })).toHaveText('[[say Steered]]')

    await chat.send('Again [[hold]]')
    await expect.poll(() => model.holding).toBe(1)
    await app.press('Escape')
    await app.expectSession('Interrupted')
  })

  await test.step('the model changes, and a bypass takes more than Enter', async () => {
    await app.choose('Model', 'Haiku')
    await expect(app.button(/^Model: Haiku/)).toBeEnabled()
    await app.choose('Permissions', 'Bypass')
    await expect(app.page.getByRole('dialog', { name: 'Bypass permissions?' })).toBeVisible()
    await app.review('chat-bypass')
    await app.press('Enter')
    await expect(chat.field).toBeFocused()
    await chat.send('[[shell touch approved]]')
    await expect(app.page.getByRole('region', { name: 'Request' })).toContainText('touch approved')
    expect(model.turns.at(-1)?.body.model).toContain('haiku')
    await expect(chat.items('tool').last()).toContainText('Waiting for you')
    await app.review('chat-approval')
    await app.button('Allow').click()
    await expect(app.state('Fix login')).toHaveText('To review')
    expect(existsSync(world.path('home/muster/api/fix-login/approved'))).toBe(true)
    await expect(chat.field).toBeFocused()
  })

  await test.step('a tool call names its file from the worktree, and a request in full', async () => {
    const path = world.path('home/muster/api/fix-login/src/login.ts')
    model.scripts.set('Add a file', () => ({
      text: 'Adding it.',
      call: { name: 'Write', input: { file_path: path, content: 'export {}\n' } },
    }))
    await chat.send('Add a file')
    await expect(app.page.getByRole('region', { name: 'Request' })).toContainText(path)
    await app.review('chat-write')
    await app.button('Allow').click()
    await expect(app.button('Write src/login.ts Done')).toBeVisible()
    await expect(chat.items('tool').last().locator('figcaption').getByRole('link')).toHaveText('src/login.ts')
    await app.expectSession('Done')
    await app.review('chat-written')
  })

  await test.step('a question takes several options and words of one’s own', async () => {
    const options = ['Red', 'Green', 'Blue'].map((label) => ({ label, description: `The colour ${label}` }))
    const questions = [{ header: 'Colour', question: 'Which colours?', options, multiSelect: true }]
    model.scripts.set('Paint', () => ({
      text: 'First:',
      call: { name: 'AskUserQuestion', input: { questions } },
    }))
    await chat.send('Paint it')
    await app.button(/^Red/).click()
    await app.press('3')
    await app.page.getByLabel('Your answer').fill('Mauve')
    await app.review('chat-question')
    await app.press('Enter')
    await expect.poll(lastRequest).toContain('Red, Blue, Mauve')
    await app.expectSession('Done')
  })

  await test.step('the conversation goes to the terminal and back, and is cleared', async () => {
    await app.button('Switch to terminal').click()
    await expect(app.screen()).toContainText('Paint it')
    await app.palette('Queue a Prompt')
    await app.page.getByLabel('Prompt', { exact: true }).fill('[[say From the terminal]]')
    await app.press('Enter')
    await expect(app.screen()).toContainText('● From the terminal')
    await app.expectSession('Done')
    await app.palette('Switch Between Chat')
    await expect(chat.items('assistant').last()).toHaveText('From the terminal')
    await app.button('Clear conversation').click()
    await app.button('Clear').click()
    await expect(app.page.getByRole('heading', { name: 'What should Claude Code do?' })).toBeVisible()
  })

  await app.button('New session').click()
  await app.page.getByRole('menuitem', { name: 'Claude Code Chat' }).click()
  await expect(app.page.locator('[data-tab]')).toHaveCount(2)
  await expect(chat.field).toBeFocused()
})

test('work is shown in full, hostile Markdown stays text, and a crash keeps the conversation', async ({
  world,
  launch,
}) => {
  const app = await launch()
  const chat = new Chat(app)
  const clipboard = () => app.read(({ clipboard: own }) => own.readText())
  await app.addProject(world.repository())
  await chat.startScripted(world, 'Fix login', 'work on the login redirect')

  await expect(chat.conversation.locator('.hljs-keyword').first()).toHaveText('export')
  await expect(chat.items('plan')).toContainText('1 of 3 done')
  await expect(chat.items('tool').nth(1)).toContainText('No result reported')
  await expect(chat.conversation.locator('[data-line=removed]')).toHaveText("2−  return redirect('/')")
  await expect(app.page.locator('[data-usage]')).toHaveText(/^\$0\.42\s*25% of context$/)
  await app.button('Copy code').click()
  await expect.poll(clipboard).toMatch(/^export function retry[^]*\}$/)
  await expect(chat.items('reasoning')).toHaveText('Reasoning')
  await app.button('Reasoning').click()
  await expect(chat.items('reasoning')).toContainText('The redirect ignores')
  await app.button(/npm test/).click()
  await expect(chat.conversation.locator('samp')).toHaveText('12 passed')
  await app.review('chat-work')

  await app.electron.evaluate(({ shell }) => {
    globalThis.opened = []
    shell.openExternal = async (url) => void (globalThis.opened as string[]).push(url)
  })
  const html = '<img src=x onerror="injected = true"><script>injected = true</script>'
  const links =
    '[script](javascript:injected=true) [file](file:///etc/hosts) [app](muster://new) [web](https://example.com/a)'
  await chat.send(`say ${html}\n\n${links} ![pixel](https://example.com/pixel.png)`)
  const reply = chat.items('assistant').last()
  await expect(reply.getByRole('link')).toHaveText(['web', '[Image: pixel]'])
  await expect(reply).toContainText(html)
  await expect(chat.conversation.locator('img, script')).toHaveCount(0)
  for (const name of ['script', 'file', 'app', 'web']) await reply.getByText(name, { exact: true }).click()
  await expect.poll(() => app.read(() => globalThis.opened)).toEqual(['https://example.com/a'])
  expect(await app.page.evaluate(() => globalThis.injected)).toBeUndefined()

  await reply.getByText('file', { exact: true }).selectText()
  await app.shortcut('C')
  await expect.poll(clipboard).toBe('file')
  await app.clickMenu('terminal.paste')
  await expect(chat.field).toHaveValue('file')

  // Asking for a new port makes the app close the old one.
  const reconnecting = app.page.getByText('Reconnecting')
  await Promise.all([reconnecting.waitFor(), app.page.evaluate(() => desktop.requestPort('local'))])
  await expect(reconnecting).toBeHidden()

  await chat.send('crash')
  await expect(chat.items('notice').last()).toContainText('Out of cheese')
  await app.review('chat-exited')
  await app.button('Resume').click()
  await expect(app.button('Resume')).toBeHidden()
  await chat.send('say Back again')
  await expect(chat.items('assistant').last()).toHaveText('Back again')
  await expect(chat.items('user').filter({ hasText: 'crash' })).toBeVisible()
})

test(
  'a long conversation follows the stream until the reader leaves, and pages back to its start',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const chat = new Chat(app)
    const height = () => chat.conversation.evaluate((own) => own.scrollHeight)
    async function grows(): Promise<void> {
      const before = await height()
      await expect.poll(height).toBeGreaterThan(before + 600)
    }
    await app.addProject(world.repository())
    await chat.startScripted(world, 'Long', 'many 1200')
    await expect(chat.conversation.getByText('Message 1200,')).toBeInViewport()
    await app.page.reload()
    await expect(chat.conversation.getByText('Message 1200,')).toBeInViewport()
    expect(await chat.conversation.locator('[data-item]').count()).toBeLessThan(40)

    await chat.send('stream')
    await grows()
    await expect.poll(() => chat.distanceFromEnd()).toBeLessThan(30)
    await chat.conversation.hover()
    await app.page.mouse.wheel(0, -400)
    await expect(app.button('Latest')).toBeVisible()
    await grows()
    expect(await chat.distanceFromEnd()).toBeGreaterThan(600)
    await app.button('Latest').click()
    await grows()
    await expect.poll(() => chat.distanceFromEnd()).toBeLessThan(30)
    await app.button('Stop').click()
    await app.expectSession('Interrupted')

    // The first page holds the latest 500.
    await chat.conversation.evaluate((own) => own.scrollTo(0, 0))
    await expect.poll(() => chat.conversation.evaluate((own) => own.scrollTop)).toBeGreaterThan(10_000)
    await expect(chat.conversation.getByText('Message 704,')).toBeInViewport()

    await app.shortcut('F')
    await app.page.getByLabel('Find in conversation').fill('message 2,')
    await expect(app.page.getByRole('search')).toContainText('1 of 1')
    await expect(chat.conversation.getByText('Message 2,')).toBeInViewport()
    await app.review('chat-find')
    await app.press('Escape')
    await expect(chat.field).toBeFocused()

    await app.palette('Add Task to Grid')
    await chat.startScripted(world, 'Short', 'work')
    await app.palette('Add Task to Grid')
    await app.shortcut('G')
    await expect(chat.field.first()).toBeFocused()
    await app.shortcut('P')
    await expect(chat.field.last()).toBeFocused()
    await app.review('chat-grid')
  },
)

test('a message waits for the set-up, and one stopped in preparation can be sent again', async ({
  world,
  launch,
}) => {
  const wait = (file: string) => `until [ -e ~/${file} ]; do sleep 0.05; done`
  const app = await launch()
  const chat = new Chat(app)
  await app.addProject(world.repository())
  await app.palette('Project Settings')
  await app.page.getByLabel('Set-up commands').fill(wait('set-up'))
  await app.page.getByLabel('Before each turn').fill(`${wait('prepared')}; echo Three tests fail`)
  await app.button('Save').click()
  await expect(app.page.getByRole('dialog')).toBeHidden()
  await chat.startScripted(world, 'Held', 'say Done')
  await app.button(/^scripted, Starting/).click()
  await expect(app.page.getByRole('heading', { name: 'Starting scripted' })).toBeVisible()
  await app.review('chat-held')

  world.write('home/set-up', '')
  await expect(chat.items('user')).toContainText('Preparing…')
  await app.press('Escape')
  await expect(chat.items('user')).toContainText('Not sent')
  await app.review('chat-not-sent')
  world.write('home/prepared', '')
  await app.button('Retry').click()
  await app.button('Added context').click()
  await expect(chat.items('user')).toContainText('Three tests fail')
  await expect(chat.items('assistant')).toContainText('Done')
})
