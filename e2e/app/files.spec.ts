import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import type { Window } from '../support/app'
import { PHONE, test } from '../support/browser'
import { Chat } from '../support/chat'
import { socketClient } from '../support/peers'
import { lines } from '../support/projects'
import { installMuster, startSshHost } from '../support/ssh'
import { ROOT } from '../support/world'
import type { World } from '../support/world'

const AUTH = `import { redirect } from './http'

/** Where a user goes once signed in. */
export function afterLogin(next: string, tries = 3): Response {
  if (tries === 0) throw new Error('Too many tries')
  return redirect(next)
}
`
const FILES = {
  '.gitignore': '.env\n',
  'README.md': `# Login service\n\nIt starts in [the handler](src/auth.ts#L4), and has [limits](#rate-limits).\n\n![Overview](docs/overview.png)\n\n${'More.\n\n'.repeat(30)}## Rate limits\n`,
  'limits.json': '{}\n',
  'src/auth.ts': AUTH,
  'src/http.ts': 'export const redirect = (to: string) => Response.redirect(to)\r\n',
  'src/old.ts': '',
  'notes.txt': lines(300),
}
const TASK = 'home/muster/api/fix-login'

function editorOf(window: Window) {
  const { page } = window
  const text = page.locator('.cm-content')
  return {
    text,
    position: page.locator('[data-position]'),
    banner: page.locator('[data-file] [role=status]'),
    row: (name: string) => page.getByRole('treeitem').filter({ has: page.getByText(name, { exact: true }) }),
    open: async (query: string, name = query.split(':')[0] ?? '') => {
      await window.shortcut('A')
      await page.getByRole('combobox').fill(query)
      await expect(page.getByRole('option', { selected: true })).toContainText(name)
      await window.press('Enter')
      await expect(window.tab()).toContainText(name)
    },
    type: async (typed: string) => {
      await expect(text).toBeFocused()
      await page.keyboard.type(typed)
    },
  }
}

async function startTask(world: World, window: Window): Promise<void> {
  await window.addProject(world.repository('api', FILES))
  await window.newShellTask('Fix login')
}

test('a file is found, edited and saved beside an agent, and what is unsaved is never lost', async ({
  world,
  launch,
}) => {
  const app = await launch()
  const { text, position, banner, open, type } = editorOf(app)
  const path = `${TASK}/src/auth.ts`
  await startTask(world, app)

  await test.step('untouched, it follows the disk', async () => {
    await open('sauth:6:3', 'auth.ts')
    await expect(position).toHaveText('6:3')
    world.write(path, `// By the agent\n${AUTH}`)
    await expect(text).toContainText('By the agent')
    await expect(position).toHaveText('7:3')
  })

  await test.step('an edit outlasts its tab and a reload', async () => {
    await type('void ')
    await app.shortcut('W')
    await app.button('1 unsaved').click()
    await app.page.getByRole('menuitem', { name: 'src/auth.ts' }).click()
    await type('0; ')
    await app.page.reload()
    await expect(text).toContainText('void 0; return')
    await expect(app.tab()).toHaveAccessibleName('auth.ts, unsaved')
  })

  await test.step('an agent’s newer edit is shown beside it, and not overwritten', async () => {
    world.write(path, `// By the agent, again\n${AUTH}`)
    await app.press('Control+s')
    await expect(banner).toContainText('This file changed while you were editing it')
    await expect(app.page.locator('.cm-deletedChunk').first()).toContainText('By the agent, again')
    expect(world.read(path)).not.toContain('void')
    await app.button('Keep both').click()
    await expect(app.tab()).toHaveAccessibleName('auth.ts')
    await expect
      .poll(() => world.read(path))
      .toBe(`// By the agent, again\n${AUTH.replace('return', 'void 0; return')}`)
  })
})

test('“Keep both” works the instant after a change', { tag: '@slow' }, async ({ world, launch }) => {
  const app = await launch()
  const { open, type } = editorOf(app)
  const path = `${TASK}/src/auth.ts`
  await startTask(world, app)
  await open('auth.ts')
  await type('// Mine')
  world.write(path, `${AUTH}// By the agent\n`)
  await app.button('Keep both').evaluate((button: HTMLElement) => {
    const clipboardData = new DataTransfer()
    clipboardData.setData('text/plain', '\n')
    document.querySelector('.cm-content').dispatchEvent(new ClipboardEvent('paste', { clipboardData }))
    button.click()
  })
  await expect.poll(() => world.read(path)).toBe(`// Mine\n${AUTH}// By the agent\n`)
})

test('the tree, search, previews and messages', { tag: '@slow' }, async ({ world, launch }) => {
  const app = await launch()
  const { page } = app
  const { text, position, banner, row, open, type } = editorOf(app)
  await startTask(world, app)
  world.write(`${TASK}/docs/overview.png`, readFileSync(join(ROOT, 'docs/images/overview.png')))
  world.write(`${TASK}/.env`, 'KEY=1\n')
  world.write(`${TASK}/data.bin`, '\0')
  world.write(`${TASK}/huge.txt`, 'x'.repeat(5_000_000))
  rmSync(world.path(TASK, 'src/old.ts'))

  await test.step('the tree marks changes, and works from the keyboard', async () => {
    await app.shortcut('.')
    await expect(page.getByRole('tree')).toBeFocused()
    await expect(row('data.bin')).toHaveAccessibleName(/added/)
    for (const key of ['s', 'ArrowRight']) await app.press(key)
    await expect(row('old.ts')).toHaveAccessibleName(/deleted/)
    for (const key of ['ArrowDown', 'Space']) await app.press(key)
    await expect(text).toContainText('afterLogin')
    for (const key of ['ArrowDown', 'Space']) await app.press(key)
    await expect(page.locator('[data-tab]')).toHaveText([/Shell/, 'http.ts'])
    await expect(page.getByRole('tree')).toBeFocused()
    await app.press('Enter')
    await type('// Web')
    await app.press('Enter')
    await app.press('Control+s')
    await expect.poll(() => world.read(`${TASK}/src/http.ts`)).toBe(`// Web\r\n${FILES['src/http.ts']}`)
    await expect(row('http.ts')).toHaveAccessibleName(/modified/)
  })

  await test.step('find, replace, go to line, and taking the agent’s version', async () => {
    await row('auth.ts').dblclick()
    await expect(text).toContainText('afterLogin')
    await app.press('Control+f')
    await page.keyboard.type('tries')
    await app.press('Enter')
    await expect(page.getByRole('search')).toContainText('2 of 3')
    await app.button('Replace').click()
    await page.keyboard.type('attempts')
    await app.review('files-editor')
    await app.button('All').click()
    await app.button('Close search').click()
    await app.press('Control+g')
    await app.run('4')
    await expect(position).toHaveText('4:1')

    world.write(`${TASK}/src/auth.ts`, AUTH.replace('= 3', '= 5'))
    await expect(banner).toContainText('changed')
    await expect(app.button('Keep both')).toBeHidden()
    await app.review('files-conflict')
    await app.button('Take theirs').click()
    await expect(text).not.toContainText('attempts')
    await app.press('Control+z')
    await expect(text).toContainText('attempts = 3')
    rmSync(world.path(TASK, 'src/auth.ts'))
    await app.button('Save it again').click()
    await expect.poll(() => world.read(`${TASK}/src/auth.ts`)).toContain('attempts = 3')
  })

  await test.step('an ignored file follows the disk too', async () => {
    await open('.env')
    await expect(text).toHaveText('KEY=1')
    world.write(`${TASK}/.env`, 'KEY=2\n')
    await expect(text).toHaveText('KEY=2')
  })

  await test.step('Markdown and images are shown, and what cannot be says why', async () => {
    await row('README.md').click()
    await expect(page.getByRole('heading', { name: 'Login service' })).toBeVisible()
    await expect(page.getByRole('img', { name: 'Overview' })).toHaveJSProperty('complete', true)
    await app.review('files-markdown')
    await page.getByRole('link', { name: 'limits' }).click()
    await expect(page.getByRole('heading', { name: 'Rate limits' })).toBeInViewport()
    await page.getByRole('link', { name: 'the handler' }).click()
    await expect(position).toHaveText('4:1')
    await open('overview')
    await expect(page.locator('[data-file]')).toContainText(/\d+ × \d+/)
    await app.review('files-image')
    await row('data.bin').click()
    await expect(page.locator('[data-file]')).toContainText('data.bin is a binary file')
    await row('huge.txt').click()
    await expect(page.locator('[data-file]')).toContainText('it has 4.8 MB, and the limit is 4 MB')
    await app.review('files-huge')
  })

  await test.step('a file near the limit is edited', async () => {
    const long = lines(300_000)
    world.write(`${TASK}/long.txt`, long)
    await open('long.txt:300000')
    await expect(position).toHaveText('300000:1')
    await type('last ')
    await app.press('Control+s')
    await expect.poll(() => world.read(`${TASK}/long.txt`).slice(-17)).toBe('last line 299999\n')
  })

  await test.step('search opens each line, and the main palette finds files', async () => {
    await app.shortcut('H')
    await expect(page.getByLabel('Search in files')).toBeFocused()
    await page.keyboard.type('redirect')
    await expect(page.getByRole('search')).toContainText('3 lines in 2 files')
    for (const key of ['Enter', 'ArrowDown']) await app.press(key)
    await expect(position).toHaveText('6:18')
    await app.review('files-search')
    await app.press('Enter')
    await expect(text).toBeFocused()
    for (const key of ['Home', 'Control+Shift+ArrowRight']) await app.press(key)
    await app.shortcut('H')
    await expect(page.getByLabel('Search in files')).toHaveValue('return')
    await app.shortcut('A')
    await page.keyboard.type('st')
    await app.review('files-quick-open')
    await app.shortcut('K')
    await page.getByRole('combobox').fill('notes.txt:250')
    await page.getByRole('option', { name: 'notes.txt' }).click()
    await expect(page.getByText('line 249', { exact: true })).toBeInViewport()
    await expect(text).toBeFocused()
  })

  await test.step('deleting the task names what is unsaved', async () => {
    await type('lost')
    await app.palette('Delete Task')
    await expect(page.getByRole('dialog')).toContainText('unsaved edits to notes.txt')
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^Delete/ })
      .click()
    await expect(page.getByRole('heading', { name: 'Start a task' })).toBeVisible()
  })
})

test(
  'a path in a terminal or a chat opens at its line, and a selection goes to the agent',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const { page } = app
    const chat = new Chat(app)
    const { text, position } = editorOf(app)
    await app.addProject(world.repository('api', FILES))
    await chat.startScripted(
      world,
      'Fix login',
      'say See `auth.ts:4:8`, not missing.ts:3, and [this](notes.txt:9).',
    )

    await expect(chat.items('assistant').getByRole('link')).toHaveText(['auth.ts:4:8', 'this'])
    await app.review('files-chat')
    await chat.items('assistant').getByRole('link').first().click()
    await expect(position).toHaveText('4:8')
    await expect(text).toBeFocused()
    for (const key of ['Home', 'Shift+ArrowDown', 'Shift+ArrowDown', 'Control+Enter']) await app.press(key)
    await page.keyboard.type('Why three?')
    await app.review('files-send')
    await app.press('Enter')
    await expect(page.getByRole('dialog')).toBeHidden()
    await page.locator('[data-tab]').first().click()
    await expect(chat.items('user').last()).toContainText(
      /In src\/auth.ts:4-5:\s+```\s+export function.*tries'\)\s+```\s+Why three\?/s,
    )

    await app.shortcut('T')
    await expect(app.screen()).toContainText('$')
    await app.run(`clear; echo "漢字 $PWD/notes.txt:$((40 + 2))"`)
    await expect(app.screen()).toContainText('notes.txt:42')
    const box = await app.screen().boundingBox()
    await page.mouse.move((box?.x ?? 0) + 120, (box?.y ?? 0) + 8)
    await expect(page.locator('.xterm')).toHaveAttribute('title', /^notes.txt\n/)
    await page.keyboard.down('Control')
    await page.mouse.down()
    await page.mouse.up()
    await page.keyboard.up('Control')
    await expect(position).toHaveText('42:1')
    await expect(text).toBeFocused()
  },
)

test(
  'a chat’s edit leads to its line, once the file is there',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const chat = new Chat(app)
    await app.addProject(world.repository())
    await chat.startScripted(world, 'Fix login', 'work')
    const caption = chat.conversation.locator('figcaption').filter({ hasText: 'src/auth.ts' })
    await expect(caption).toBeVisible()
    await expect(app.state('Fix login')).toHaveText('Idle')
    await expect(caption.getByRole('link')).toBeHidden()
    world.write(`${TASK}/src/auth.ts`, AUTH)
    await caption.getByRole('link').click()
    await expect(app.tab()).toHaveAccessibleName('auth.ts')
    await expect(editorOf(app).position).toHaveText('2:1')
  },
)

test(
  'a commit and a landing name unsaved edits, and can save them first',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const app = await launch()
    const { open, type } = editorOf(app)
    const dialog = app.page.getByRole('dialog')
    await startTask(world, app)
    for (const name of ['auth.ts', 'notes.txt']) {
      await open(name)
      await type('// Mine ')
      await app.shortcut('W')
    }
    world.write(`${TASK}/notes.txt`, 'Theirs\n')
    await expect(app.button('Land…')).toBeVisible()
    // So that the edits are only the engine's.
    await app.page.reload()
    await expect(app.button('2 unsaved')).toBeVisible()

    await app.palette('Commit')
    await expect(dialog).toContainText(/Your unsaved edits to src\/auth.ts.*notes.txt are left out/)
    await app.press('Escape')
    await app.button('Land…').click()
    await expect(dialog.getByRole('listitem')).toHaveText([/notes.txt/])
    await app.review('files-land')
    await app.button('Save and include').click()
    await expect(dialog.getByRole('listitem')).toHaveText([/notes.txt/, /src\/auth.ts/])
    await expect(dialog.getByRole('alert')).toHaveText([
      /edits to notes.txt are left out. notes.txt changed while/,
    ])
    await app.review('files-land-contested')
    await app.button('Land').click()
    await expect(app.state('Fix login')).toHaveText('Landed')
    expect([world.read('home/api/src/auth.ts'), world.read('home/api/notes.txt')]).toEqual([
      `// Mine ${AUTH}`,
      'Theirs\n',
    ])

    await open('limits.json')
    await type(' ')
    await app.palette('Save All Files')
    await expect.poll(() => world.read(`${TASK}/limits.json`)).toBe(' {}\n')
  },
)

test(
  'unsaved edits are shared with a second window and a phone, and outlast a restart and an archive',
  { tag: '@slow' },
  async ({ world, launch, openBrowser }) => {
    world.settings({ web: true, webPort: 0, gpu: false })
    let app = await launch()
    let editor = editorOf(app)
    await startTask(world, app)
    await editor.open('auth.ts')
    await editor.type('// desk ')

    const second = await app.opened(() => app.palette('New Window'))
    await second.row('Fix login').click()
    await editorOf(second).open('auth.ts')
    await expect(editorOf(second).text).toContainText('// desk import')
    await second.page.close()

    const phone = await openBrowser({ ...PHONE, viewport: { width: 320, height: 640 } })
    const small = editorOf(phone)
    await phone.page.goto((await socketClient(world).call('web.pair', {})).link)
    await phone.page.getByRole('option', { name: 'Fix login' }).tap()
    await phone.button('Task options').tap()
    await phone.page.getByRole('menuitem', { name: 'Show Files' }).tap()
    await small.row('src').tap()
    await expect(small.row('auth.ts')).toHaveAccessibleName(/Unsaved/)
    await phone.review('files-phone-tree')
    await small.row('auth.ts').tap()
    await expect(small.text).toContainText('// desk import')
    await small.text.focus()
    await small.type('// phone ')
    await expect(editor.text).toContainText('// phone // desk import')
    world.write(`${TASK}/src/auth.ts`, `${AUTH}// Agent\n`)
    await expect(small.banner).toContainText('changed')
    await phone.review('files-phone-editor')
    await phone.page.goto('about:blank')

    await editor.type('last ')
    await app.quit()
    app = await launch()
    editor = editorOf(app)
    await expect(editor.text).toContainText('// phone // desk last import')

    await app.palette('Archive Task')
    await expect(app.page.getByRole('dialog')).toContainText('Your unsaved edits to src/auth.ts are kept')
    await expect(app.button('Archive')).toBeEnabled()
    await app.button('Archive').click()
    await expect(editor.text).toBeHidden()
    await app.palette('Restore Task')
    await expect(editor.text).toContainText('// phone // desk last import')
    await app.button('Save mine').click()
    await expect.poll(() => world.read(`${TASK}/src/auth.ts`)).toBe(`// phone // desk last ${AUTH}`)
    await app.press('Control+z')
    await expect(editor.text).toContainText('// Agent')
  },
)

test(
  'a host’s file takes edits through a lost link and a restart',
  { tag: '@slow' },
  async ({ world, remote, launch }) => {
    remote.repository('api', FILES)
    installMuster(remote)
    const ssh = await startSshHost(world, remote)
    world.settings({ hosts: [{ name: ssh.name }] })
    let app = await launch()
    let editor = editorOf(app)
    await app.palette('Manage Hosts')
    await app.button('Add project…').click()
    await app.page.getByLabel('Folder', { exact: true }).fill('~/api')
    await app.press('Enter')
    await expect(app.page.getByRole('dialog')).toBeHidden()
    await app.newShellTask('Fix login')
    await editor.open('auth.ts')
    await editor.type('// linked ')

    ssh.cut()
    await expect(app.page.locator('[data-file] [data-lost]')).toContainText('Your edits are kept here')
    await editor.type('adrift ')
    await app.review('files-lost')
    await app.quit()
    app = await launch()
    editor = editorOf(app)
    await expect(editor.text).toContainText('// linked adrift import')

    ssh.mend()
    await app.button('Retry').evaluateAll((buttons: HTMLElement[]) => buttons[0]?.click())
    await expect(app.page.locator('[data-lost]')).toHaveCount(0)
    await app.button('Save').click()
    await expect.poll(() => remote.read(`${TASK}/src/auth.ts`)).toBe(`// linked adrift ${AUTH}`)
    await expect(app.tab()).toHaveAccessibleName('auth.ts')
  },
)
