import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import type { Window } from '../support/app'
import { PHONE, test } from '../support/browser'
import { muster, serveSocket } from '../support/cli'
import { socketClient } from '../support/peers'
import { commandHost } from '../support/ssh'

const promptOf = ({ page }: Window) => page.getByLabel('Prompt', { exact: true })
const waitingPage = ({ page }: Window) => page.getByRole('region', { name: 'Waiting task' })
const said = ({ page }: Window, text: string) => page.getByRole('status').filter({ hasText: text })

async function openForm(app: Window, prompt: string): Promise<void> {
  await app.shortcut('N')
  await app.choose('Agent', 'Stub')
  await app.choose('Mode', 'Chat')
  await promptOf(app).fill(prompt)
}

async function menuOf(app: Window): Promise<string[]> {
  await app.button('Task options').click()
  await app.page.getByRole('menuitem').first().waitFor()
  const entries = await app.page.getByRole('menuitem').allTextContents()
  await app.press('Escape')
  await expect(app.page.getByRole('menu')).toBeHidden()
  return entries
}

test(
  'tasks are held and queued from the form, changed on their page, and land in order',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    test.slow()
    const repository = world.repository()
    installStub(world, model)
    const app = await launch()
    const [prompt, page] = [promptOf(app), waitingPage(app)]
    await app.addProject(repository)

    await test.step('landing needs a check, and the form comes back once there is one', async () => {
      await openForm(app, 'Make one [[shell echo 1 > one]]')
      await app.page.getByLabel('Title').fill('First')
      await app.button(/^When finished:/).click()
      await expect(app.page.getByRole('option', { name: /^Land/ })).toBeDisabled()
      await expect(app.page.getByRole('option', { name: /Pull request/ })).toHaveCount(0)
      await app.review('backlog-form-no-check')
      await app.page.getByRole('option', { name: 'Add a check…' }).click()
      await app.page.getByLabel('Check commands').fill('true')
      await app.page.getByLabel('Keep it out of the repository').check()
      await app.button('Save').click()
      await app.choose('When finished', 'Land')
      await expect(app.page.getByRole('dialog')).toContainText('still stops and waits for you')
      await prompt.press('Alt+Shift+Enter')
      await expect(said(app, 'Held “First” in the backlog.')).toBeVisible()
      await expect(app.page.getByRole('main')).toContainText('Start a task')
    })

    await test.step('a task that has not started offers nothing that needs files', async () => {
      await app.button('Open').click()
      await expect(page).toContainText('Held until you release it.')
      await expect(prompt).toHaveValue(/^Make one/)
      const entries = await menuOf(app)
      expect(entries).toEqual(expect.arrayContaining(['Start Now', 'Queue', 'Remove…']))
      expect(entries.join()).not.toMatch(/Review|Files|Preview|Shell|Path|Folder|Grid|Beside|Base|Push|Land/)
      await app.shortcut('K')
      for (const query of [
        'New Shell',
        'Session in This',
        'Run Command',
        'Set-up',
        'Preview',
        'Commit',
        'Task to Grid',
      ]) {
        await app.page.getByRole('combobox').fill(query)
        await expect(app.page.getByRole('option', { name: query, disabled: false })).toHaveCount(0)
      }
      await app.press('Escape')
    })

    await test.step('Enter queues what comes after another, and the draft lasts through a reload', async () => {
      await app.palette('New Task After This One')
      await app.page.getByLabel('Title').fill('Second')
      await app.page.getByRole('dialog').getByLabel('Prompt').fill('Wrong')
      await app.page
        .getByRole('dialog')
        .getByRole('button', { name: /^When finished:/ })
        .click()
      await app.page.getByRole('option', { name: /^Land/ }).click()
      await app.page.reload()
      await page.waitFor()
      await app.shortcut('N')
      await expect(app.button('After: First')).toBeVisible()
      await expect(app.button('When finished: Land')).toBeVisible()
      await app.review('backlog-form-after')
      await app.page.getByRole('dialog').getByLabel('Prompt').press('Enter')
      await expect(said(app, 'Queued “Second”.')).toBeVisible()
      await expect(app.page.getByRole('heading', { level: 1 })).toContainText('First')
    })

    await test.step('a circle is refused, and an edit lasts until it is saved', async () => {
      await app.choose('After', 'Second')
      await expect(app.page.getByRole('alert')).toContainText('in a circle')
      await app.button('Open').click()
      await expect(page).toContainText('It waits for "First", which is held.')
      await expect(prompt).toHaveValue('Wrong')
      await prompt.fill('Copy it [[shell cp one two]]')
      await app.page.reload()
      await expect(prompt).toHaveValue(/^Copy it/)
      await app.review('backlog-waiting')
      await prompt.press('Control+Enter')
      await expect(app.button('Save')).toBeHidden()
      await app.choose('Mode', 'Terminal')
      await app.choose('Mode', 'Chat')
      await expect(app.button('Mode: Chat')).toBeVisible()
      await prompt.fill('A late thought')
      await page.getByRole('button', { name: 'First Held' }).click()
      await app.button('Queue').click()
      await expect(app.state('Second')).toHaveText('Landed', { timeout: 30_000 })
      expect(world.git(repository, 'show', 'main:two')).toBe('1')
      await app.row('Second').click()
      await expect(said(app, 'It started before you saved')).toContainText('A late thought')
      await app.review('backlog-left-edit')
      await app.button('Discard').click()
      await expect(said(app, 'It started before you saved')).toBeHidden()
    })

    await test.step('a task that has started is given a finish, and shows it', async () => {
      await openForm(app, 'Third')
      await prompt.press('Enter')
      await app.expectSession('Done')
      await app.palette('When the Task Is Finished')
      await app.review('backlog-finish-dialog')
      await app.page.getByRole('option', { name: /^Land/ }).click()
      await expect(app.button('When finished: Land')).toBeVisible()
      await app.review('backlog-finish-mark')
    })
  },
)

test(
  'a list and several issues are shown before they become tasks',
  { tag: '@slow' },
  async ({ world, model, github, launch }) => {
    const repository = world.repository()
    installStub(world, model)
    const origin = github.publish(repository)
    origin.openIssue('Add a licence', 'Any will do.')
    origin.openIssue('Fix the footer', 'It overlaps.')
    github.signIn('github.com')
    const app = await launch()
    const rows = app.page.getByRole('list', { name: 'Tasks to make' }).getByRole('listitem')
    await app.addProject(repository)

    await openForm(
      app,
      'Use tabs.\n\n- Schema\n  - Routes\n    With paging.\n    - Screens\n- [x] Plan\n- Docs',
    )
    await expect(app.button('Start task')).toBeVisible()
    await app.review('backlog-list-offer')
    await app.button('Make 4 tasks').click()
    await expect(rows).toHaveText(['1Schema', '2Routesafter 1With paging.', '3Screensafter 2', '4Docs'])
    await expect(app.page.getByRole('dialog')).toContainText(
      'also says “Use tabs”. 1 ticked item is left out.',
    )
    await app.review('backlog-list')
    await app.button('Hold').click()
    await expect(said(app, 'Held 4 tasks in the backlog.')).toBeVisible()

    await app.shortcut('N')
    await app.choose('Issue or pull request', 'Add a licence')
    await expect(promptOf(app)).toHaveValue(/Any will do/)
    await app.choose('Issue or pull request', 'Fix the footer')
    await expect(promptOf(app)).toHaveValue('')
    await app.press('Escape')
    await expect(rows).toHaveText([/> Any will do/, /> It overlaps/])
    await app.review('backlog-issues')
    await app.button('Hold').click()
    await expect(said(app, 'Held 2 tasks in the backlog.')).toBeVisible()

    await app.palette('Routes')
    await expect(promptOf(app)).toHaveValue('Routes\nWith paging.\n\nUse tabs.')
    await app.button('Remove…').click()
    await expect(app.page.getByRole('dialog')).toContainText('“Screens” waits for it')
    await app.review('backlog-remove')
    await app.button('Remove').click()
    await expect(app.page.getByRole('dialog')).toBeHidden()
    await app.palette('Screens')
    await expect(app.button('Routes Deleted')).toBeDisabled()
    await app.button('Do not wait for “Routes”').click()
    await expect(app.button('Routes Deleted')).toBeHidden()
    await app.palette('Archive Task')
    await app.button('Archive').click()
    await expect(app.page.getByRole('dialog')).toBeHidden()
    await app.palette('Screens')
    await app.button('Restore').click()
    await expect(waitingPage(app)).toContainText('Held until you release it.')

    await app.palette('Pause')
    await expect(app.page.getByRole('dialog')).toBeHidden()
    for (const title of ['Docs', 'Schema']) await app.row(title).click({ modifiers: ['Control'] })
    await app.button('Actions').click()
    await expect(app.page.getByRole('menu')).not.toContainText(/Grid|Prompt|Hold/)
    await app.page.getByRole('menuitem', { name: /^Choose a Finish/ }).click()
    await app.page.getByRole('option', { name: /^Pull request/ }).click()
    await expect(app.page.getByRole('dialog')).toBeHidden()
    for (const [action, word] of [
      [/^Queue \d/, 'Queued'],
      [/^Hold \d/, 'Held'],
    ] as const) {
      await app.button('Actions').click()
      await app.page.getByRole('menuitem', { name: action }).click()
      for (const title of ['Docs', 'Schema']) await expect(app.state(title)).toHaveText(word)
    }
    await app.row('Docs').click()
    await expect(app.button('When finished: Pull request')).toBeVisible()

    const quick = await app.openQuickLaunch()
    await promptOf(quick).fill('From afar')
    await promptOf(quick).press('Alt+Shift+Enter')
    await expect(said(quick, 'Held “From afar” in the backlog.')).toBeVisible()
    await expect(promptOf(quick)).toBeFocused()
    await quick.review('backlog-quick-launch')
    expect(model.turns).toEqual([])
  },
)

test(
  'a phone queues a task, and starts one that waits',
  { tag: '@slow' },
  async ({ world, model, openBrowser }) => {
    const repository = world.repository()
    installStub(world, model)
    await serveSocket(world, ['--web', '--port', '0'])
    const client = socketClient(world)
    const { project } = await client.call('projects.add', { path: repository })
    await client.call('tasks.start', {
      projectId: project.id,
      prompt: 'Lay the ground',
      provider: 'stub',
      mode: 'chat',
      when: 'held',
    })
    const phone = await openBrowser(PHONE)
    await phone.page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await phone.page.getByRole('main').waitFor()
    await phone.palette('New Task…')
    await phone.choose('Agent', 'Stub')
    await promptOf(phone).fill('- Walls\n  - Roof')
    await phone.button('Make 2 tasks').tap()
    await phone.choose('After', 'Lay the ground')
    await phone.review('backlog-phone-form')
    await phone.button('Queue 2 tasks').tap()
    await expect(said(phone, 'Queued 2 tasks.')).toBeVisible()
    await phone.button('Dismiss').tap()
    await phone.palette('Roof')
    await expect(promptOf(phone)).toHaveValue('Roof')
    await phone.review('backlog-phone-waiting')
    await expect(phone.button('Start now')).toBeHidden()
    await waitingPage(phone).getByRole('button', { name: 'Lay the ground Held' }).tap()
    await phone.button('Start now').tap()
    await phone.expectSession('Done')
  },
)

test(
  'a host’s backlog is written from the form, past a trust, a failed start and a late edit',
  { tag: '@slow' },
  async ({ world, remote, model, launch }) => {
    test.slow()
    const config = { setup: 'true', check: 'test -e one' }
    const repository = remote.repository('api', { 'muster.json': JSON.stringify(config) })
    installStub(remote, model)
    world.settings({ hosts: [commandHost(remote, 'box')] })
    await serveSocket(remote)
    const client = socketClient(remote)
    const { project } = await client.call('projects.add', { path: repository })
    const app = await launch()
    const timesSent = (text: string) => model.turns.filter(({ prompt }) => prompt?.includes(text)).length
    await expect(app.page.getByText('box').first()).toBeVisible()

    await test.step('trust is asked before it is queued, and Enter does not turn that into a start', async () => {
      await client.call('backlog.pause', {})
      await openForm(app, 'First [[shell touch one]]')
      await app.page.getByLabel('Title').fill('First')
      await promptOf(app).press('Alt+Enter')
      await expect(app.button('Trust and queue')).toBeVisible()
      await promptOf(app).press('Enter')
      await expect(app.button('When finished: Review')).toBeVisible()
      await app.review('backlog-trust')
      await app.button('Trust and queue').click()
      await app.button('Open').click()
      await expect(waitingPage(app)).toContainText('The backlog is paused.')
      await app.choose('When finished', 'Land')
      await promptOf(app).fill('A late thought')
      const after = (await client.call('tasks.list', {})).tasks.map(({ id }) => id)
      const agent = { provider: 'stub', mode: 'chat', prompt: 'The old words' } as const
      await client.call('tasks.start', {
        projectId: project.id,
        title: 'Second',
        when: 'held',
        after,
        ...agent,
      })
      await client.call('backlog.resume', {})
      await expect(app.state('First')).toHaveText('Landed', { timeout: 30_000 })
      await app.button('Send to agent').dblclick()
      await expect(said(app, 'It started before you saved')).toBeHidden()
      await expect.poll(() => timesSent('A late thought')).toBe(1)
      await app.expectSession('Done')
      await app.review('backlog-left-edit-sent')
      expect(timesSent('A late thought')).toBe(1)
    })

    await test.step('a start that has failed is tried again with the prompt that is shown', async () => {
      const landed = remote.git(repository, 'rev-parse', 'main')
      remote.git(repository, 'reset', '--hard', 'main~')
      await app.row('Second').click()
      await app.button('Queue').click()
      await expect(app.state('Second')).toHaveText('Needs you')
      await app.review('backlog-failed-start')
      await promptOf(app).fill('The new words')
      remote.git(repository, 'reset', '--hard', landed)
      await app.button('Retry').click()
      await app.expectSession('Done')
      expect([timesSent('The old words'), timesSent('The new words')]).toEqual([0, 1])
    })
  },
)
