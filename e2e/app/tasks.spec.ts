import { existsSync, renameSync } from 'node:fs'
import { expect } from '@playwright/test'
import { test } from '../support/app'
import type { App } from '../support/app'
import { TestEngine } from '../support/engine'

const column = (app: App, name: string) => app.page.getByRole('group', { name })
const card = (app: App, title: string) => app.page.getByRole('option').filter({ hasText: title })

test('from the first run, through the demo, to the board and the grid', async ({ world, launch }) => {
  const app = await launch()
  const { page } = app
  await app.button('Try a demo').click()
  await expect(page.getByRole('heading', { name: 'Board' })).toBeVisible()
  await expect(page.getByRole('navigation')).toContainText('demo-shopDemo')
  await expect(column(app, 'Needs you')).toContainText(
    /Demo agent.*Fix the cart total.*Edit cart\.js.*Answer/,
  )
  await expect(column(app, 'Working')).toContainText(/Add search.*\+6 −0/)
  await expect(column(app, 'To review')).toContainText(/getting-started.*\+4 −0/)
  await expect(column(app, 'Landed').getByRole('option')).toHaveCount(2, { timeout: 60_000 })
  await expect(column(app, 'Backlog')).toContainText('Print a receipt')

  for (const key of [
    'ArrowDown',
    'ArrowRight',
    'Space',
    'ArrowRight',
    'Space',
    'ArrowRight',
    'Space',
    'ArrowLeft',
  ])
    await app.press(key)
  await app.review('board')
  await app.shortcut('G')
  await expect(app.screen(0)).toContainText('Edit cart.js to multiply by the quantity?')
  await expect(app.screen(2)).toContainText('The guide is in GUIDE.md')
  await app.review('grid')
  await app.press('y')
  await expect(app.state('cart total')).toHaveText('To review')
  expect(world.read('data/demo/worktrees/demo-shop/fix-the-cart-total/cart.js')).toContain('quantity')
  await app.run('And now?')
  await expect(app.screen(0)).toContainText('I only follow a script')
  await app.shortcut('P')
  await app.press('Escape')
  await expect(app.state('Add search')).toHaveText('To review')

  await app.shortcut('B')
  await expect(column(app, 'To review').getByRole('option')).toHaveCount(3)
  await app.press('/')
  await app.run('cart')
  await expect(page.getByRole('option')).toHaveText([/Fix the cart total.*\+1 −1/])
  await app.press('Enter')
  await expect(page.getByRole('heading', { level: 1 })).toContainText('Fix the cart total')
  expect(existsSync(world.path('home/muster'))).toBe(false)
})

test('set-up is trusted first, shows its output, can be mended in the project’s settings and retried', async ({
  world,
  launch,
}) => {
  const repository = world.repository('api', {
    '.gitignore': '.env',
    'muster.json': '{\n  // Shared\n  "copy": [".env"],\n  "setup": "echo cannot install; exit 3"\n}\n',
  })
  world.write('home/api/.env', 'SECRET=1')
  world.script('claude', 'echo "9.9.9 account=$ACCOUNT port=$MUSTER_PORT $(cat .env) ${*: -4}"')
  const app = await launch()
  const { page } = app
  await app.addProject(repository)

  await app.shortcut('Comma')
  await page.getByRole('tab', { name: 'Profiles' }).click()
  await app.button('New profile').click()
  await page.getByLabel('Name', { exact: true }).fill('Second account')
  await page.getByLabel('Permissions').selectOption('Plan only')
  await page.getByLabel('Environment').fill('# mine\nexport ACCOUNT="two"')
  await app.review('profile')
  await app.button('Save profile').click()
  await expect(page.getByRole('tabpanel')).toContainText('Claude Code · Plan only')
  await app.press('Escape')

  await app.shortcut('N')
  await app.choose('Agent', 'Second account')
  await page.getByLabel('Prompt').fill('Go')
  await app.press('Enter')
  await expect(page.getByRole('dialog')).toContainText('echo cannot install; exit 3')
  await app.review('trust')
  await app.button('Trust and start').click()
  await expect(app.screen()).toContainText('cannot install')
  await expect(app.state('Go')).toHaveText('Needs you')
  await app.review('setup-failed')

  await app.palette('project settings')
  await page.getByLabel('Set-up commands').fill('echo installed')
  await app.review('project-settings')
  await app.button('Save').click()
  await expect.poll(() => world.read('home/api/muster.json')).toMatch(/\/\/ Shared[^]*echo installed/)
  await app.button('Retry').click()
  await expect(app.screen()).toContainText(/account=two port=\d+ SECRET=1 --permission-mode plan -- Go/)
})

test(
  'a task is renamed, pinned, archived, restored, mended and deleted, and its project removed',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const repository = world.repository('api', { '.gitignore': 'node_modules\n*.log\n.env\n' })
    world.git(repository, 'branch', 'old-work')
    world.settings({ archiveIgnoredMb: 1 })
    const app = await launch()
    const { page } = app
    const dialog = page.getByRole('dialog')
    const fromMenu = async (name: string) => {
      await app.row('Spike').click({ button: 'right' })
      await page.getByRole('menuitem', { name }).click()
    }
    await app.addProject(repository)
    await app.newShellTask('Draft')
    await app.run('echo notes > notes.txt; mkdir node_modules; head -c 3000000 /dev/zero > node_modules/big')
    await expect(page.getByRole('main')).toContainText('+1 −0')
    await app.palette('rename task')
    await dialog.getByRole('textbox').fill('Spike')
    await app.press('Enter')
    await expect(dialog).toBeHidden()

    await app.shortcut('N')
    await app.choose('Work in', 'Existing branch')
    await app.choose('Branch', 'old-work')
    await app.button('Start task').click()
    await expect(page.locator('[data-task]')).toHaveText([/old-work/, /Spike/])
    await fromMenu('Pin')
    await expect(page.locator('[data-task]')).toHaveText([/Spike/, /old-work/])

    world.write('home/muster/api/draft/.env', 'SECRET=1')
    world.write('home/muster/api/draft/server.log', 'Started')
    await fromMenu('Archive')
    await expect(dialog).toContainText(/stops 1 session.*will be dropped:node_modules2.9 MBCancel/)
    // An ignored file outgrows the limit while the dialog is open.
    world.write('home/muster/api/draft/server.log', new Uint8Array(2_000_000))
    await expect(app.button('Archive')).toBeEnabled()
    await app.press('Enter')
    await expect(dialog).toContainText(/files changed.*dropped:node_modules2.9 MBserver.log1.9 MB/)
    // A second Enter confirms nothing, however late it comes.
    await expect(app.button('Archive')).toBeEnabled()
    await app.press('Enter')
    await app.review('archive')
    expect(existsSync(world.path('home/muster/api/draft/server.log'))).toBe(true)
    await app.button('Archive').click()
    await expect(dialog).toBeHidden()
    await expect(app.row('Spike')).toBeHidden()
    await app.button('Clean up and archived tasks').click()
    await expect(column(app, 'Spike')).toContainText(/Archived.*\d K?B/)
    await app.review('clean-up')
    await app.button('Restore').click()
    await expect(app.screen()).toContainText('echo notes')
    expect(world.read('home/muster/api/draft/notes.txt')).toBe('notes\n')

    renameSync(world.path('home/muster/api/draft'), world.path('home/moved'))
    await expect(app.state('Spike')).toHaveText('Needs you')
    await app.review('missing')
    await app.button('Locate…').click()
    await app.run('~/moved')
    await expect(app.state('Spike')).toHaveText('To review')

    await fromMenu('Delete')
    await expect(dialog).toContainText(/its checkpoints.*1 uncommitted file: notes.txt.*\.env/)
    world.write('home/moved/late.txt', 'Written while the dialog is open')
    // Its second click must not confirm the new list.
    await app.button('Delete').dblclick({ delay: 100 })
    await expect(dialog).toContainText(/files changed.*2 uncommitted files: late.txt, notes.txt/)
    await app.review('delete')
    expect(existsSync(world.path('home/moved/late.txt'))).toBe(true)
    await app.button('Delete').click()
    await expect(dialog).toBeHidden()
    expect(existsSync(world.path('home/moved'))).toBe(false)

    await app.palette('remove project')
    await expect(dialog).toContainText('checkpoints and archives stay')
    await app.button('Remove project').click()
    await expect(page.getByRole('heading', { name: 'Welcome to Muster' })).toBeVisible()
    expect(existsSync(world.path('home/muster/api/old-work/.gitignore'))).toBe(true)
  },
)

test(
  'with 500 tasks only what is in view is drawn, and every one can be reached',
  { tag: '@slow' },
  async ({ world, launch }) => {
    const engine = await TestEngine.start(world)
    const { project } = await engine.call('projects.add', { path: world.bin })
    for (let number = 0; number < 500; number++)
      await engine.call('tasks.create', { projectId: project.id, title: `Task ${number}.` })
    await engine.stop()

    const app = await launch()
    await app.shortcut('B')
    await expect(column(app, 'Idle')).toContainText('Idle500')
    expect(await app.page.locator('[role=option], [data-task]').count()).toBeLessThan(50)
    await app.press('ArrowDown')
    await app.press('End')
    await expect(card(app, 'Task 0.')).toBeInViewport()
    await app.page.getByLabel('Filter tasks').fill('task 250')
    await expect(app.page.getByRole('option')).toHaveText([/Task 250/])
  },
)
