import { randomUUID } from 'node:crypto'
import { existsSync, rmSync } from 'node:fs'
import { expect } from '@playwright/test'
import { spawn } from 'node-pty'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'
import type { App } from '../support/app'
import { Chat } from '../support/chat'
import { claude, codex, store, zot } from '../support/written-transcripts'

const listed = (app: App, list = 'Conversations') =>
  app.page.getByRole('listbox', { name: list }).getByRole('option')

test(
  'a Claude Code from another terminal is mirrored, resumed and handed to Codex',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    const cwd = world.repository()
    installClaude(world, model, [cwd])
    installCodex(world, model, [cwd])
    const app = await launch()
    const chat = new Chat(app)
    const live = listed(app).locator('[data-live]')
    await app.button('History').click()
    await expect(app.page.getByText('No conversations yet')).toBeVisible()

    await test.step('it appears by itself, with its state, and cannot be given a second writer', async () => {
      const outside = spawn('claude', ['--permission-mode', 'manual', 'Mind the walrus [[say Noted]]'], {
        cwd,
        env: world.env,
        cols: 100,
        rows: 30,
      })
      outside.onData(() => undefined)
      await expect(live).toHaveText('Idle', { timeout: 20_000 })
      await listed(app).click()
      await expect(chat.items('assistant')).toHaveText(['Noted'])
      outside.write('\x1b[200~Think [[hold]]\x1b[201~\r')
      await expect(live).toHaveText('Working')
      await expect.poll(() => model.holding).toBe(1)
      model.release()
      await expect(live).toHaveText('Idle')
      await expect(chat.items('assistant').last()).toContainText('Thinking it over.')
      outside.write('\x1b[200~[[shell touch made]]\x1b[201~\r')
      await expect(live).toHaveText('Needs you')
      await expect(app.button('Resume…')).toBeDisabled()
      await expect(chat.items('tool')).toContainText('Waiting for you')
      await app.review('history-live')
      await app.shortcut('R')
      await expect(app.page.getByRole('alert')).toContainText('two agents must not write')
      process.kill(outside.pid, 'SIGKILL')
      await expect(live).toHaveCount(0)
    })

    await test.step('once it has ended it resumes, here as a chat', async () => {
      await app.button('Resume…').click()
      await app.choose('Mode', 'Chat')
      await app.button('Resume').click()
      await chat.send('Back [[say Resumed]]')
      await expect(chat.items('assistant').last()).toHaveText('Resumed')
      expect(JSON.stringify(model.turns.at(-1)?.body)).toContain('Mind the walrus')
    })

    await test.step('an edited brief outlasts a failed start and a closed dialog, and reaches Codex', async () => {
      const brief = app.page.getByLabel('Brief')
      await app.palette('Hand Off')
      await expect(brief).toHaveValue(/Mind the walrus/)
      const edited = 'Take over from <b>Claude</b> [[say Taken over]]'
      await brief.fill(edited + 'x'.repeat(120_000))
      await app.button('Start Codex').click()
      await expect(app.page.getByRole('dialog').getByRole('alert')).toContainText('prompt')
      await app.press('Escape')
      await app.palette('Hand Off')
      await expect(brief).toHaveValue(/^Take over/)
      await brief.fill(edited)
      await app.review('history-hand-off')
      await app.press('Control+Enter')
      await expect.poll(() => model.turns.at(-1)?.prompt).toBe(edited)
      expect(model.turns.at(-1)?.body.model).toBe('scripted-model')
      await expect(app.page.locator('[data-tab]')).toHaveCount(2)
    })

    await test.step('usage equals what the model server sent', async () => {
      await app.palette('Usage')
      const total = app.page
        .getByRole('row', { name: /^Total/ })
        .getByRole('cell')
        .nth(3)
      const sent = () => (model.sent.inputTokens + model.sent.outputTokens).toLocaleString('en')
      await expect.poll(async () => (await total.textContent()) === sent()).toBe(true)
      await app.review('usage-days')
    })

    await test.step('it forks into another task, and a usage limit says when it resets', async () => {
      await app.newShellTask('Another way')
      await app.shortcut('Y')
      await listed(app).filter({ hasText: 'Codex' }).click()
      await expect(app.button('Go to session')).toBeVisible()
      await app.button('Fork…').click()
      await app.choose('Task', 'Another way')
      await app.choose('Mode', 'Chat')
      await app.button('Fork').click()
      await expect(app.page.getByRole('heading', { level: 1 })).toContainText('Another way')
      await expect(chat.items('user').first()).toContainText('Take over from <b>Claude</b>')
      await chat.send('[[limit 7200]]')
      const continues = app.page.getByRole('switch', { name: 'Continue then' })
      await continues.click()
      await expect(continues).toBeChecked()
      await app.review('usage-limit')
    })
  },
)

test(
  'stored conversations are linked to, paged, searched, exported and counted',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const [long, other] = [randomUUID(), randomUUID()]
    const turns = Array.from({ length: 3000 }, (_, turn) => [
      claude.user(
        turn === 300 ? 'Why does <img src=x> break parse_header in the walrus module?' : `Question ${turn}`,
      ),
      claude.assistant(`Answer ${turn}`),
    ])
    const { append } = store(world, 'claude', long, turns.flat())
    append('{damaged\n')
    store(
      world,
      'codex',
      other,
      [codex.meta(other, { cwd: '/work/web' }), codex.user('Draw a walrus'), codex.tokens(12)],
      60,
    )
    const paid = randomUUID()
    store(
      world,
      'zot',
      paid,
      [zot.meta(paid, '/work/web'), zot.message('user', { type: 'text', text: 'Pay' }), zot.usage(1)],
      90,
    )
    const chores = Array.from({ length: 230 }, (_, age) =>
      store(world, 'claude', randomUUID(), [claude.user(`Chore ${age}`)], 3600 * (age + 1)),
    )
    world.write('home/.local/share/opencode/opencode.db', 'This is no database, whatever its name says.')
    const link = `muster://transcript/claude/${long}`
    const app = await launch([link])
    const chat = new Chat(app)
    const search = app.page.getByLabel('Search conversations')
    const found = app.page.locator('[data-found]')
    const list = app.page.getByRole('listbox', { name: 'Conversations' })

    await test.step('a link opens it at its end on a cold start, and it is followed, also after a reconnect', async () => {
      await expect(chat.items('assistant').last()).toHaveText('Answer 2999')
      await expect(app.page.getByText('Skipped 1 record')).toBeVisible()
      await expect(app.page.locator('[data-project]')).toHaveText([/^api/, /^web/])
      await expect(listed(app).first()).toContainText('51K tokens')
      await app.page.getByText('1 problem while reading').click()
      await expect(app.page.getByText(/opencode\.db/)).toBeVisible()
      await app.review('history')
      // Asking for a new port makes the app close the old one.
      const reconnecting = app.page.getByText('Reconnecting')
      await Promise.all([reconnecting.waitFor(), app.page.evaluate(() => desktop.requestPort('local'))])
      await expect(reconnecting).toBeHidden()
      append([claude.assistant('One more')])
      await expect(chat.items('assistant').last()).toHaveText('One more')
    })

    await test.step('the palette jumps to a message far before the last page', async () => {
      await app.shortcut('K')
      await app.page.getByRole('combobox').fill('parse_header')
      await expect(app.page.getByRole('option')).toContainText(['<img src=x> break parse_header'])
      await app.review('history-palette')
      await app.press('Enter')
      await expect(found).toContainText('walrus module')
      await expect(found).toBeInViewport()
      await expect(listed(app, 'Search results').locator('mark').first()).toContainText('parse')
      await app.review('history-search')
      await chat.conversation.hover()
      const drawn = async () =>
        (await chat.items('assistant').allTextContents()).map((text) => Number(text.slice(7)))
      await expect(async () => {
        await app.page.mouse.wheel(0, -100_000)
        expect(await drawn()).toContain(0)
      }).toPass({ intervals: [100], timeout: 10_000 })
      // The next page arrives below the reader, who stays where they are.
      const height = () => chat.conversation.evaluate((own) => own.scrollHeight)
      const before = await height()
      await app.page.mouse.wheel(0, 1_000_000)
      await expect.poll(height).toBeGreaterThan(2 * before)
      expect(await drawn()).toContain(1245)
      const reconnecting = app.page.getByText('Reconnecting')
      await Promise.all([reconnecting.waitFor(), app.page.evaluate(() => desktop.requestPort('local'))])
      await expect(reconnecting).toBeHidden()
      // The warning shows that the new link has been read from.
      append('damaged\n')
      await expect(app.page.getByText('Skipped 2 records')).toBeVisible()
      expect(await drawn()).toContain(1245)
      await app.button('Latest').click()
      await expect(chat.items('assistant').last()).toHaveText('One more')
    })

    await test.step('search, filters and paging work from the keyboard', async () => {
      await app.shortcut('F')
      await app.page.keyboard.type('walrus')
      await expect(listed(app, 'Search results').filter({ hasText: 'Claude Code' })).toHaveCount(1)
      await app.choose('Agent', 'Codex')
      await expect(listed(app, 'Search results').filter({ hasText: 'Claude Code' })).toHaveCount(0)
      await search.press('Enter')
      await expect(chat.items('user')).toHaveText(['Draw a walrus'])
      await app.choose('Agent', 'All agents')
      await search.press('Escape')
      await expect(list).toBeFocused()
      await app.press('ArrowUp')
      await expect(list.getByRole('option', { selected: true })).toHaveText('Show all in api')
      await app.press('Enter')
      await expect(async () => {
        await app.press('End')
        await expect(chat.items('user')).toHaveText(['Chore 229'], { timeout: 500 })
      }).toPass({ intervals: [0], timeout: 10_000 })
      expect(await listed(app).count()).toBeLessThan(40)

      const row = listed(app).filter({ hasText: 'Chore 222' })
      const [place, top] = [await row.boundingBox(), await list.evaluate((own) => own.scrollTop)]
      rmSync(chores[0]?.path ?? '')
      for (const text of ['New', 'Newer']) store(world, 'claude', randomUUID(), [claude.user(text)])
      await expect.poll(() => list.evaluate((own) => own.scrollTop)).toBe(top + 50)
      await expect.poll(() => row.boundingBox()).toEqual(place)
      await app.press('Enter')
      await expect(chat.conversation).toBeFocused()
    })

    await test.step('a warm link, its copy, and an export', async () => {
      const codexLink = `muster://transcript/codex/${other}`
      await app.electron.evaluate(
        ({ app: own }, url) => own.emit('open-url', { preventDefault() {} }, url),
        codexLink,
      )
      await expect(chat.items('user')).toHaveText(['Draw a walrus'])
      await app.button('Copy link').click()
      await expect.poll(() => app.read(({ clipboard }) => clipboard.readText())).toBe(codexLink)
      await app.electron.evaluate(({ dialog }, folder) => {
        dialog.showSaveDialog = async (...given: any[]) => ({
          canceled: false,
          filePath: `${folder}/${given[1].defaultPath.split('/').at(-1)}`,
        })
      }, world.root)
      await app.button('Export as Markdown').click()
      await expect.poll(() => world.read('Draw a walrus.md')).toContain('Draw a walrus')
    })

    await test.step('usage shows a cost only where one was reported, and needs the index', async () => {
      await app.page.getByRole('radio', { name: 'Usage' }).click()
      await app.page.getByRole('radio', { name: 'All time' }).click()
      await app.page.getByRole('radio', { name: 'Project' }).click()
      await expect(app.page.getByRole('row', { name: /^api/ }).getByRole('cell')).toHaveText([
        '45,015',
        '15,005',
        '6,002',
        '51,017',
        '–',
      ])
      await expect(app.page.getByRole('row', { name: /^web/ })).toContainText('$0.50')
      await app.review('usage-projects')
      await app.shortcut(',')
      await app.page.getByRole('tab', { name: 'History' }).click()
      await app.page.getByRole('switch', { name: 'Index conversations' }).click()
      await expect(app.page.getByRole('switch', { name: 'Index conversations' })).not.toBeChecked()
      expect(existsSync(world.path('data/index.db'))).toBe(true)
      await app.button('Delete index').click()
      await expect.poll(() => existsSync(world.path('data/index.db'))).toBe(false)
      await app.press('Escape')
      await app.button('Switch it on').click()
      await expect(app.page.getByRole('row', { name: /^api/ })).toContainText('51,017')
    })
  },
)
