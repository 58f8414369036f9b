import { expect } from '@playwright/test'
import { test as base } from '../support/app'
import type { App } from '../support/app'
import { socketClient } from '../support/peers'

const test = base.extend<{ app: App }>({
  async app({ world, launch }, provide) {
    const app = await launch()
    await app.addProject(world.repository())
    await app.newShellTask('Work')
    await provide(app)
  },
})

/** Records every byte that the pane sends. */
const RECORDER = `stty raw -echo; printf 'recording\\r\\n'; exec cat > ~/typed`

test('keys, IME text, pastes and dropped files reach the program as they should', async ({ app, world }) => {
  await app.run(`printf '\\033[?2004h'; ${RECORDER}`)
  await expect.poll(() => app.lines()).toContain('recording')
  let expected = ''
  const sends = (bytes: string) => expect.poll(() => world.read('home/typed')).toBe((expected += bytes))

  for (const key of ['Control+k', 'Control+n', 'Control+w', 'Control+r', 'Control+c', 'Shift+Enter', 'Enter'])
    await app.press(key)
  await sends('\x0b\x0e\x17\x12\x03\x1b\r\r')

  const devtools = await app.page.context().newCDPSession(app.page)
  await devtools.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 })
  await expect(app.pane().locator('.composition-view')).toContainText('にほん')
  await devtools.send('Input.insertText', { text: '日本' })
  await sends('日本')

  await app.electron.evaluate(({ clipboard }) => clipboard.writeText('one\ntwo\x1b[201~🎉'))
  await app.shortcut('V')
  await sends('\x1b[200~one\rtwo[201~🎉\x1b[201~')

  const data = { items: [], files: [world.write("home/it's $a file.png", '')], dragOperationsMask: 1 }
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
    await devtools.send('Input.dispatchDragEvent', { type, x: 700, y: 400, data })
  await sends(`\x1b[200~'${world.home}/it'\\''s $a file.png' \x1b[201~`)
})

test('text can be found and copied, and only web links open', async ({ app }) => {
  await app.run(
    `clear; echo needle-one; seq 300; echo needle-two; echo https://example.com/a; printf '\\033]8;;file:///etc/passwd\\007local\\033]8;;\\007\\n'`,
  )
  await expect.poll(() => app.lines()).toContain('local')

  await app.electron.evaluate(({ shell }) => {
    const opened: string[] = (globalThis.opened = [])
    shell.openExternal = async (url) => void opened.push(url)
  })
  for (const [text, hint] of [
    ['local', /Only web/],
    ['https://example.com/a', /click to open/],
  ] as const) {
    const row = app
      .screen()
      .locator('> div')
      .nth((await app.lines()).indexOf(text))
    const { x = 0, y = 0 } = (await row.boundingBox()) ?? {}
    await app.page.mouse.move(x + 12, y + 8)
    await expect(app.pane().locator('.xterm')).toHaveAttribute('title', hint)
    await app.page.keyboard.down('Control')
    await app.page.mouse.click(x + 12, y + 8)
    await app.page.keyboard.up('Control')
  }
  await app.page.evaluate(() => window.desktop.openLink('file:///etc/passwd'))
  await expect.poll(() => app.electron.evaluate(() => globalThis.opened)).toEqual(['https://example.com/a'])

  await app.shortcut('F')
  await app.page.keyboard.type('needle-')
  await expect(app.page.getByRole('search')).toContainText('2 of 2')
  await app.review('find')
  await app.page.getByLabel('Find in terminal').fill('needle-one')
  await expect(app.screen()).toContainText('needle-one')
  await app.press('Escape')
  await app.shortcut('C')
  await expect.poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe('needle-one')
})

test('a terminal that opens under a menu leaves it open, and takes the keyboard after it', async ({
  app,
  world,
}) => {
  const client = socketClient(world)
  const projectId = (await client.call('projects.list', {})).projects[0]?.id ?? ''
  const { task } = await client.call('tasks.create', { projectId, title: 'Empty' })
  await app.row('Empty').click()
  await expect(app.pane()).toBeHidden()
  await app.row('Empty').click({ button: 'right' })
  const menu = app.page.getByRole('menu')
  await expect(menu).toBeFocused()

  await client.call('sessions.create', { taskId: task.id, provider: 'shell' })
  await expect(app.screen()).toContainText('$')
  await app.press('ArrowDown')
  await expect(menu.getByRole('menuitem').first()).toBeFocused()
  await app.press('Escape')
  await expect(app.pane().locator('textarea')).toBeFocused()
})

test(
  'a review whose first frame is late leaves the keyboard with a menu that was opened meanwhile',
  { tag: '@slow' },
  async ({ app }) => {
    const drawFrames = await app.page.evaluateHandle(() => {
      const [request, held] = [window.requestAnimationFrame, []]
      window.requestAnimationFrame = (callback) => held.push(callback)
      return async () => {
        window.requestAnimationFrame = request
        for (const callback of held) callback(performance.now())
        await new Promise((resolve) => setTimeout(resolve))
      }
    })
    await app.shortcut('/')
    await expect(app.page.getByRole('complementary', { name: 'Review' })).toBeVisible()
    await app.tab().click({ button: 'right' })
    await expect(app.page.getByRole('menu')).toBeFocused()
    await drawFrames.evaluate((draw) => draw())
    await expect(app.page.getByRole('menu')).toBeFocused()
  },
)

test('a shell that is opened by its key takes the keyboard from a menu', async ({ app }) => {
  await app.page.locator('[data-task]').first().click({ button: 'right' })
  await expect(app.page.getByRole('menu')).toBeFocused()
  await app.shortcut('T')
  await expect(app.page.getByRole('menu')).toBeHidden()
  await expect(app.pane().locator('textarea')).toBeFocused()
})

test('a pane never answers a query, live or replayed', async ({ app, world }) => {
  await app.run(`stty raw -echo; printf '\\033]11;?\\007\\033[6n\\033[c\\033[>q'; ${RECORDER}`)
  await expect(app.screen()).toContainText(/recording\s*$/)
  await app.page.reload()
  await expect(app.screen()).toContainText(/recording\s*$/)
  await app.press('z')
  await expect
    .poll(() => world.read('home/typed'))
    .toMatch(/^\x1b\]11;rgb:[\w/]+\x1b\\\x1b\[\d+;\d+R\x1b\[\?1;2c\x1bP>\|xterm[^\x1b]+\x1b\\z$/)
})

test('a full-screen program is redrawn cleanly when the window returns at another size', async ({
  app,
  world,
}) => {
  world.nodeScript(
    'ruler',
    `const out = process.stdout, draw = () => { const [cols, rows] = out.getWindowSize()
    for (let row = 1; row <= rows; row++) out.write('\\x1b[' + row + 'H' + (process.pid + ':' + cols).padEnd(cols - 1, '.') + '|') }
    out.write('\\x1b[?1049h'); draw(); out.on('resize', draw); setInterval(() => {}, 1e6)`,
  )
  const frame = async () => [...new Set(await app.lines())].join('\n')
  const width = async () => Number(/^\d+:(\d+)\.+\|$/.exec(await frame())?.[1])
  await app.resize(1600, 900)
  await app.run('ruler')
  await expect.poll(width).toBeGreaterThan(155)
  const [pid] = (await frame()).split(':')

  await app.newShellTask('Elsewhere')
  await app.resize(1000, 700)
  await app.page.reload()
  await app.row('Work').click()
  await expect.poll(width).toBeLessThan(95)
  expect(await frame()).toMatch(new RegExp(`^${pid}:`))
  expect(await frame()).toHaveLength(await width())
})

test('a live program keeps its mouse mode through a reload, and a dead one leaves none', async ({
  app,
  world,
}) => {
  world.script(
    'mouse',
    `printf '\\033[?1003h\\033[?1006h'; stty -icanon -echo; echo tracking; exec cat > ~/typed`,
  )
  await app.run('mouse')
  await expect(app.screen()).toContainText('tracking')
  await app.page.reload()
  await expect(app.screen()).toContainText('tracking')
  await app.page.mouse.move(700, 400, { steps: 3 })
  await expect.poll(() => world.read('home/typed')).toMatch(/^(\x1b\[<35;\d+;\d+M)+$/)

  process.kill(world.pidOf('cat') ?? NaN, 'SIGKILL')
  await app.expectSession('Idle')
  await app.page.reload()
  await expect(app.screen()).toContainText('Killed')
  await app.page.mouse.move(500, 300, { steps: 5 })
  await app.run('echo clean')
  await expect
    .poll(async () => (await app.lines()).filter(Boolean).slice(-3))
    .toEqual(['$ echo clean', 'clean', '$'])
})

test('CJK and emoji keep their cells through a reload', async ({ app, world }) => {
  world.script(
    'wide',
    `clear; printf '漢字漢字|\\n한국어말|\\n🎉🎉🎉🎉|\\n12345678|\\n%*s漢|' $(($(tput cols) - 1)) ''; read -r`,
  )
  await app.run('wide')
  await expect.poll(() => app.lines()).toContain('漢|')
  const cells = () =>
    app.screen().evaluate(async (rows) => {
      // Between a fresh screen and the frame that draws it, the rows are empty.
      while (!rows.textContent?.includes('漢|')) await new Promise(requestAnimationFrame)
      const left = (element: Element | null) => Math.round(element?.getBoundingClientRect().left ?? -1)
      const bars = [...rows.children].slice(0, 4).map((row) => {
        const text = row.lastElementChild?.firstChild as Text
        const range = new Range()
        range.setStart(text, text.length - 1)
        range.setEnd(text, text.length)
        return Math.round(range.getBoundingClientRect().left)
      })
      return {
        text: [...rows.children].map((row) => row.textContent),
        bars,
        cursor: left(rows.querySelector('.xterm-cursor')),
      }
    })
  const before = await cells()
  expect(Math.max(...before.bars) - Math.min(...before.bars)).toBeLessThanOrEqual(2)
  await app.page.reload()
  await expect.poll(() => app.lines()).toContain('漢|')
  await expect.poll(cells).toEqual(before)
})

test('the view follows new output after the scrollback is erased', async ({ app, world }) => {
  await app.run(`seq 500; sleep 7001; printf '\\033[3J'; seq 1001 1200`)
  await expect.poll(() => app.lines()).toContain('500')
  for (let page = 0; page < 3; page++) await app.press('Shift+PageUp')
  await expect.poll(() => app.lines()).not.toContain('500')
  // Not by a key, which would scroll to the bottom by itself.
  process.kill(world.pidOf('sleep 7001') ?? NaN)
  await expect.poll(() => app.lines()).toContain('1200')
})

test(
  'a flood can be interrupted, and its scrollback is right afterwards',
  { tag: '@slow' },
  async ({ app }) => {
    await app.run('yes flooding')
    await expect(app.screen()).toContainText(/(flooding\s*){20}/)
    await app.press('Control+c')
    await app.expectSession('Idle')
    await app.run('seq 2000000')
    await expect.poll(() => app.lines()).toContain('2000000')
    await app.shortcut('F')
    await expect(async () => {
      await app.page.getByLabel('Find in terminal').fill('')
      await app.page.getByLabel('Find in terminal').fill('1996000')
      await expect(app.page.getByRole('search')).toContainText('1 of 1', { timeout: 500 })
    }).toPass()
  },
)
