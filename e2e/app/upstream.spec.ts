import { renameSync } from 'node:fs'
import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import { PHONE, test } from '../support/browser'
import { TestEngine } from '../support/engine'
import { socketClient } from '../support/peers'
import { Review } from '../support/review'
import { teamIn } from '../support/team'

test('a project and its tasks keep up with a colleague, are stacked, pushed and landed', async ({
  world,
  model,
  launch,
  openBrowser,
}) => {
  test.slow()
  installStub(world, model)
  world.settings({ webPort: 0, gpu: false })
  const engine = await TestEngine.start(world)
  const { task, colleague, git, onOrigin, origin, repository } = await teamIn(engine, world, {
    greeting: 'Hello\n',
    'muster.json': '{}',
  })
  const backup = world.path('backup.git')
  git('init', '--quiet', '--bare', backup)
  git('remote', 'add', 'backup', backup)
  const login = await task()
  world.commit(login.path, { login: 'login' })
  login.write({ draft: 'draft' })
  const typo = await task({}, { title: 'Fix a typo', base: 'origin/main' })
  world.commit(typo.path, { typo: 'typo' })
  await engine.stop()

  const app = await launch()
  const { page } = app
  const review = new Review(app)
  const dialog = page.getByRole('dialog')
  const [project, base] = [app.button(/^api: /), app.button(/^Base: /)]
  const choose = (name: string) => page.getByRole('menuitem', { name, exact: true }).click()
  async function expectToast(text: string): Promise<void> {
    await review.status(text).getByRole('button', { name: 'Dismiss' }).click()
  }
  async function pick(query: string): Promise<void> {
    await dialog.getByRole('combobox').fill(query)
    await expect(dialog.getByRole('option', { selected: true })).toContainText(query)
    await app.press('Enter')
  }

  await test.step('a task is updated from its base, and that is undone in two ways', async () => {
    colleague.push({ theirs: 'theirs' })
    await app.row('Fix login').click()
    await app.palette('Fetch Project')
    await expectToast('main is 1 commit behind origin/main.')
    await expect(base).toHaveAccessibleName('Base: main, 1 behind')
    await base.click()
    await choose('Update from Base')
    await review.status('Updated “Fix login” from main.').getByRole('button', { name: 'Undo' }).click()
    await expect(base).toHaveAccessibleName('Base: main, 1 behind')

    await app.palette('Update from Base')
    await expectToast('Updated “Fix login”')
    expect([login.read('theirs'), login.read('draft')]).toEqual(['theirs', 'draft'])
    await app.palette('Update from Base')
    await expectToast('is up to date with main.')
    await app.palette('Rewind to a Checkpoint')
    await app.button('Undo update').click()
    await expectToast('Undid the update.')
    await expect(app.button('Undo update')).toBeHidden()
    expect([login.read('theirs'), login.read('draft')]).toEqual(['', 'draft'])
    await app.button('Review').click()
  })

  await test.step('a default branch that has diverged is merged only once that is agreed', async () => {
    world.commit(repository, { mine: 'mine' })
    await expect(project).toHaveText('↓1↑1')
    await project.click()
    await expect(dialog).toContainText('Update will merge')
    await app.review('upstream-project')
    await app.button('Update').click()
    await app.button('Merge').click()
    await expectToast('main has 2 commits to push.')
  })

  await test.step('a task is pushed to the remote of choice, and another is stacked on it', async () => {
    await app.palette('Push Task To')
    await pick('backup')
    await expectToast('to backup, without what is uncommitted.')
    expect(world.git(backup, 'rev-parse', login.branch ?? '')).toBe(login.git('rev-parse', 'HEAD'))

    await app.palette('New Task on This One')
    await expect(app.button('Base branch: Fix login')).toBeVisible()
    await app.choose('Agent', 'Stub')
    await app.choose('Mode', 'Chat')
    await page.getByLabel('Title').fill('Greet warmly')
    await app.press('Enter')
    await app.started()
    await expect(base).toHaveAccessibleName('Base: “Fix login”')
    await expect(app.row('Greet warmly').getByLabel('Stands on “Fix login”.')).toBeVisible()
    world.write('home/muster/api/greet-warmly/greeting', 'Welcome\n')
    await app.shortcut('B')
    await expect(app.card('Greet warmly')).toContainText('On “Fix login”')
    await app.review('upstream-board')
  })

  await test.step('a landing pushes when it is asked to, and the stack moves down', async () => {
    await app.row('Fix login').click()
    await app.button('Land…').click()
    await expect(app.button('Land')).toBeVisible()
    await dialog.getByRole('checkbox', { name: 'Also push main' }).check()
    await expect(dialog).toContainText('2 earlier unpushed commits of main go along.')
    await app.review('upstream-land')
    await app.button('Land and push').click()
    await expect(review.status('Pushed to origin.')).toBeVisible()
    expect(onOrigin('show', 'main:login')).toBe('login')
    await app.row('Greet warmly').click()
    await expect(base).toHaveAccessibleName('Base: main')
  })

  await test.step('the radar names the remote’s branch, and an update that conflicts goes to the agent', async () => {
    colleague.push({ greeting: 'Howdy\n' })
    await app.palette('Update from Base')
    await expectToast('conflicts with main in greeting. Sent to')
    await expect(review.status('Conflicts with origin/main in greeting')).toBeVisible()
    await expect.poll(() => model.turns.at(-1)?.prompt).toContain('greeting')
  })

  await test.step('a task that cannot land says why, and has a way out', async () => {
    await app.row('Fix a typo').click()
    await expect(review.status('origin/main, is not a local branch')).toBeVisible()
    await expect(app.button('Land…')).toBeHidden()
    await app.button('Change base…').click()
    await expect(dialog.getByRole('option', { name: 'Greet warmly' })).toBeVisible()
    await app.review('upstream-change-base')
    await pick('main')
    await expectToast('is now based on main.')
    await expect(app.button('Land…')).toBeVisible()
    await expect(base).toHaveAccessibleName('Base: main')
  })

  await test.step('work that is squashed elsewhere has landed, and deleting it loses nothing', async () => {
    await app.palette('Push Task')
    await expectToast(`Pushed ${typo.branch}.`)
    colleague.squash(typo.branch)
    await project.click()
    await app.button('Fetch').click()
    await expect(app.state('Fix a typo')).toHaveText('Landed')
    await app.press('Escape')
    await app.palette('Delete Task')
    await expect(dialog).toContainText('Its changes have landed.No work will be lost.')
    await expect(dialog.getByRole('checkbox')).toBeHidden()
    await app.press('Escape')
  })

  await test.step('a phone fetches while offline, which is a note, and pushes to another remote', async () => {
    const client = socketClient(world)
    await client.call('settings.update', { values: { web: true } })
    await expect.poll(async () => (await client.call('web.status', {})).origins).not.toEqual([])
    const { link } = await client.call('web.pair', {})
    client.close()
    const phone = await openBrowser(PHONE)
    await phone.page.goto(link)
    renameSync(origin, `${origin}.away`)
    await phone.button(/^api: /).tap()
    await phone.button('Fetch').tap()
    await expect(phone.page.getByRole('dialog')).toContainText(/origin could not be fetched.*Last fetched/)
    await expect(project).toContainText('Offline')
    await expect(phone.page.getByRole('alert')).toBeHidden()
    await phone.review('upstream-phone-board')
    await phone.button('Push…').tap()
    await phone.choose('Remote', 'backup')
    await phone.button('Push').tap()
    await new Review(phone).status('Pushed main to backup.').getByRole('button', { name: 'Dismiss' }).tap()
    expect(world.git(backup, 'rev-parse', 'main')).toBe(git('rev-parse', 'main'))
    await phone.card('Greet warmly').getByTitle('Greet warmly', { exact: true }).tap()
    await expect(phone.button(/^Base: main, \d behind/)).toBeVisible()
  })
})
