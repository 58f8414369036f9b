import { rmSync } from 'node:fs'
import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import type { Window } from '../support/app'
import { PHONE, test } from '../support/browser'
import { muster, serveSocket } from '../support/cli'
import type { ModelServer } from '../support/model-server'
import { socketClient } from '../support/peers'
import { commandHost } from '../support/ssh'
import type { World } from '../support/world'

const SLOW = { tag: '@slow' }
const CHECK = 'echo "42 tests passed" && test ! -e bad'

/** A title, a prompt, and the places in the list of what it waits for. */
type Item = [string, string?, ...number[]]

async function backlogOf(world: World, name = 'api') {
  const client = socketClient(world)
  const path = world.repository(name, { 'muster.json': JSON.stringify({ check: CHECK }) })
  const projectId = (await client.call('projects.add', { path, trust: true })).project.id
  async function add(items: Item[], more: object = {}) {
    const tasks = items.map(([title, prompt = 'Do it', ...afterItems]) => ({ title, prompt, afterItems }))
    const choices = { provider: 'stub', mode: 'chat', finish: 'land', fixRounds: 0, ...more } as const
    return (await client.call('backlog.add', { projectId, tasks, ...choices })).tasks
  }
  return { client, path, add }
}

const writes = (file: string, lines: number, first = 'true') =>
  `[[shell ${first}; seq -f 'export const step%g = true' ${lines} > ${file}]]`
const status = ({ page }: Window) => page.getByRole('contentinfo')
const waiting = (app: Window) => app.column('Backlog').getByRole('option')
const section = ({ page }: Window, name: string) => page.getByRole('region', { name, exact: true })
const line = ({ page }: Window, title: string) =>
  page.getByRole('listitem').filter({ has: page.getByRole('button', { name: title, exact: true }) })

async function expectOrder(app: Window, ...titles: string[]): Promise<void> {
  await expect(waiting(app)).toHaveText(titles.map((title) => new RegExp(title)))
}

function prepare(world: World, model: ModelServer, maxWorking: number): void {
  installStub(world, model)
  world.settings({ maxWorking, notifications: false })
}

test(
  'the backlog is ordered, released, paused and thinned out on the board',
  SLOW,
  async ({ world, model, launch }) => {
    prepare(world, model, 1)
    const app = await launch()
    const { page } = app
    const { add } = await backlogOf(world)
    await app.palette('Graph of What')
    await expect(page.getByRole('main')).toContainText('No task waits for another')
    await app.review('backlog-graph-empty')
    await app.palette('While You Were Away')
    await expect(page.getByRole('main')).toContainText('Nothing new')
    await app.review('report-empty')

    await add([['One', '[[hold]]'], ['Two', '[[hold]]'], ['Three']], { when: 'held' })
    await app.shortcut('B')
    await expectOrder(app, 'One', 'Two', 'Three')
    await app.press('ArrowDown')
    await app.press('Alt+ArrowDown')
    await expectOrder(app, 'Two', 'One', 'Three')
    await app.press('Alt+End')
    await expectOrder(app, 'Two', 'Three', 'One')
    await app.card('One').dragTo(app.card('Two'), { targetPosition: { x: 40, y: 10 } })
    await expectOrder(app, 'One', 'Two', 'Three')

    await app.button('Pause the backlog').click()
    await expect(status(app)).toContainText('Paused')
    for (const title of ['Two', 'One']) await app.card(title).getByText('Release', { exact: true }).click()
    await expect(app.card('One')).toContainText('The backlog is paused.')
    await app.palette('Resume the Backlog')
    await expect(app.state('One')).toHaveText('Working')
    await expect(app.card('Two')).toContainText(/Stub.*It waits for a free slot.*Lands.*Hold/)
    await expect(status(app)).toContainText('2 in the backlog1/1 slot in use')

    await app.press('Home')
    await app.press('ArrowLeft')
    await app.press('End')
    await expect(app.card('Three')).toHaveAttribute('aria-selected', 'true')
    await app.press('Delete')
    await page
      .getByRole('dialog')
      .getByRole('button', { name: /^(Delete|Remove)/ })
      .click()
    await expectOrder(app, 'Two')

    await app.button('Quitting pauses the backlog').click()
    await expect(page.getByRole('switch', { name: 'Keep agents running when Muster quits' })).toBeFocused()
    await app.press('Escape')
    await app.palette('Stop Everything')
    await page.getByRole('dialog').getByRole('button', { name: 'Stop everything' }).click()
    const banner = page.getByRole('status').filter({ hasText: 'The backlog is paused' })
    await expect(banner).toContainText(/stop/i)
    await banner.getByRole('button', { name: 'Resume' }).click()
    await expect(app.state('Two')).toHaveText('Working')
  },
)

test(
  'a task that an agent has proposed says so on its card and its page',
  SLOW,
  async ({ world, model, launch }) => {
    prepare(world, model, 1)
    const app = await launch()
    const { add, client } = await backlogOf(world)
    await add([['Planner']])
    await expect(app.state('Planner')).toHaveText('Idle', { timeout: 30_000 })
    const [task] = (await client.call('tasks.list', {})).tasks
    const agent = socketClient(world)
    await agent.call('initialize', { role: 'agent', sessionId: task?.sessionId })
    await agent.call('agents.propose', { tasks: [{ title: 'Add types', prompt: 'Write index.d.ts' }] })
    await app.shortcut('B')
    await expect(app.card('Add types').getByLabel('Proposed by an agent')).toBeVisible()
    await app.review('backlog-proposed')
    await app.row('Add types').click()
    await expect(section(app, 'Waiting task')).toContainText('The agent of “Planner” proposed this task.')
  },
)

test('a backlog that has paused itself says why', SLOW, async ({ world, model, launch }) => {
  prepare(world, model, 1)
  const app = await launch()
  const { add } = await backlogOf(world)
  await add([
    ['One', '[[error 400]]'],
    ['Two', '[[error 400]]'],
    ['Three', '[[error 400]]'],
    ['Four', writes('a', 1)],
  ])
  const banner = app.page.getByRole('status').filter({ hasText: 'has paused itself' })
  await expect(banner).toContainText('The last was "Three"', { timeout: 30_000 })
  await app.shortcut('B')
  await app.review('backlog-paused')
  await banner.getByRole('button', { name: 'Resume' }).click()
  await expect(app.state('Four')).toHaveText('Landed')
  await expect(banner).toBeHidden()
  await expect(app.page.locator('[data-announcer]')).not.toContainText('has landed')
})

test(
  'the report is offered only for news that the user has missed',
  SLOW,
  async ({ world, model, launch }) => {
    prepare(world, model, 1)
    const app = await launch()
    const { page } = app
    const { add, client } = await backlogOf(world)
    const offer = app.button('Show report')
    async function land(title: string): Promise<void> {
      await add([[title, writes(title, 1)]])
      await expect(app.state(title)).toHaveText('Landed', { timeout: 30_000 })
      // Once the window shows a later change of the status, it has heard the news.
      await client.call('backlog.pause', {})
      await expect(status(app)).toContainText('Paused')
      await client.call('backlog.resume', {})
      await expect(status(app)).not.toContainText('Paused')
    }

    await app.focusWindow('Muster')
    await land('Watched')
    await expect(offer).toBeHidden()
    await page.reload()
    await land('Seen')
    await expect(offer).toBeHidden()

    await app.read(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0]?.emit('blur'))
    await land('Missed')
    await app.focusWindow('Muster')
    await land('Following')
    await expect(offer).toBeVisible()

    await test.step('a toast covers no banner, and a narrow title bar names its tools', async () => {
      const [unlanded] = await add([['Unlanded', writes('unlanded', 1)]], { finish: 'review' })
      await expect(app.state('Unlanded')).toHaveText('To review', { timeout: 30_000 })
      await app.row('Unlanded').click()
      await app.resize(700, 600)
      for (const name of ['Review', 'Land', 'Run']) {
        await page
          .locator('header')
          .getByRole('button', { name: new RegExp(`^${name}…?$`) })
          .hover()
        await expect(page.getByRole('tooltip', { name })).toBeAttached()
      }
      await add([['Waiting']], { after: [unlanded?.id] })
      await client.call('engine.stopEverything', {})
      const paused = page.getByRole('status').filter({ hasText: 'The backlog is paused' })
      await expect(paused).toBeVisible()
      await app.palette('Copy Link to Task')
      const toast = await page.locator('.floating[role=status]').boundingBox()
      const banner = await paused.boundingBox()
      expect(toast && toast.y + toast.height).toBeLessThan(banner?.y ?? 0)
      await app.review('backlog-toast')
    })

    await page.reload()
    await offer.click()
    await expect(section(app, 'Landed').getByRole('listitem')).toHaveCount(4)
    await app.shortcut('B')
    await expect(app.column('Landed')).toBeVisible()
    await expect(offer).toBeHidden()
  },
)

test(
  'a pull request that could not be opened is tried again from Needs you',
  SLOW,
  async ({ world, model, github, launch }) => {
    prepare(world, model, 1)
    const repository = world.repository()
    github.publish(repository)
    world.commit(repository, { unpushed: '' })
    const app = await launch()
    const client = socketClient(world)
    const projectId = (await client.call('projects.add', { path: repository })).project.id
    const agent = { provider: 'stub', mode: 'chat', prompt: writes('a', 1) } as const
    await client.call('tasks.start', {
      projectId,
      title: 'Propose',
      when: 'queued',
      finish: 'pull-request',
      ...agent,
    })
    await app.row('Propose').click()
    await expect(app.page.getByRole('status').filter({ hasText: 'would also carry 1 commit' })).toContainText(
      'Retry',
    )
    await app.shortcut('I')
    await expect(section(app, 'Need')).toContainText(/Failed pull request.*Retry.*Dismiss/)
    world.git(repository, 'push', '--quiet', 'origin', 'main')
    await section(app, 'Need').getByRole('button', { name: 'Retry' }).click()
    await app.shortcut('B')
    await expect(app.card('Propose').getByLabel('Pull request #1')).toBeVisible()
  },
)

// The README's pictures come from here.
test(
  'a night’s work is followed in the graph, and read and reverted in the morning',
  SLOW,
  async ({ world, model, launch }) => {
    test.slow()
    prepare(world, model, 3)
    const app = await launch()
    const { page } = app
    const { add, path } = await backlogOf(world, 'shop')
    const hold = world.write('home/hold', '')
    const pause = `while [ -e ${hold} ]; do sleep 0.1; done`
    await add([['Tidy the checkout’s error messages', writes('errors.ts', 23)]], { finish: 'review' })
    await add([
      ['Add a subscriptions table', writes('schema.ts', 48)],
      ['Wrap the payment provider’s client', writes('payments.ts', 131)],
      ['Create and cancel subscriptions', writes('subscriptions.ts', 214), 0, 1],
      ['Verify webhook signatures', writes('webhooks.ts', 67), 1],
      ['Import the old plans', writes('bad', 35), 0],
      ['Look for unused feature flags', '[[say Every flag is in use.]]'],
      ['Build the billing page', writes('billing.tsx', 186, pause), 2],
      ['Prorate plan changes', writes('prorate.ts', 92, pause), 2],
      ['Retry failed payments', writes('retries.ts', 74, pause), 2, 3],
      ['Move customers to the new plans', undefined, 4],
      ['Test billing from end to end', writes('billing.test.ts', 158), 6, 7],
      ['Email a receipt for each payment', writes('receipts.ts', 59), 8],
      ['Drop the old billing code', undefined, 9],
    ])
    const node = (title: string) => page.getByRole('option', { name: title })

    await test.step('the board fits, and the graph shows the stages as they change', async () => {
      await app.shortcut('B')
      await expect(app.column('Landed').getByRole('option')).toHaveCount(4, { timeout: 60_000 })
      await expect(app.column('Working').getByRole('option')).toHaveText(Array(3).fill(/Stub is working/))
      await expect(app.card('Tidy the checkout’s error messages').getByLabel('Check passed')).toBeVisible()
      await expect(app.card('Import the old plans').getByLabel('Check failed')).toBeVisible()
      for (const name of ['Backlog', 'Idle', 'Landed'])
        await expect(app.column(name)).toBeInViewport({ ratio: 0.99 })
      await app.review('backlog-board')

      await app.button('Graph').click()
      await expect(node('Move customers')).toContainText('Stuck')
      await expect(node('Email a receipt')).toContainText('Queued')
      await app.review('backlog-graph')
      await app.resize(1280, 710)
      await app.review('backlog')
      await app.resize(1200, 800)
      await app.press('Home')
      await expect(node('Add a subscriptions table')).toHaveAttribute('aria-selected', 'true')
      await app.press('ArrowRight')
      await expect(page.getByRole('option', { selected: true })).toHaveAccessibleDescription(
        /Comes after Add a sub/,
      )
      await app.review('backlog-graph-selected')
      rmSync(hold)
      for (const title of ['Test billing', 'Email a receipt'])
        await expect(node(title)).toContainText('Landed', { timeout: 60_000 })
      await node('Prorate').click()
      await expect(page.locator('header')).toContainText('Prorate plan changes')
    })

    await test.step('the report has every task, and each line opens its evidence', async () => {
      await app.palette('While You Were Away')
      await expect(section(app, 'Landed').getByRole('listitem')).toHaveCount(9)
      await expect(section(app, 'Needs you')).toContainText(/Import the old plans.*did not land.*Retry/)
      await expect(section(app, 'Ready to review')).toContainText('Tidy')
      await expect(section(app, 'Changed nothing')).toContainText('feature flags')
      await expect(section(app, 'Never started')).toContainText('"Import the old plans", which needs you')
      await app.resize(1280, 1020)
      await page.mouse.move(0, 0)
      await app.review('report')
      await app.resize(1200, 800)
      await section(app, 'Never started').scrollIntoViewIfNeeded()
      await app.review('report-end')
      await app.press('ArrowDown')
      await app.press('Enter')
      await expect(page.getByRole('complementary', { name: 'Timeline' })).toContainText('Needs you')

      await app.palette('While You Were Away')
      await line(app, 'Verify webhook signatures').click()
      await expect(page.getByRole('dialog')).toContainText(
        /1 commit.*\+67.*42 tests passed.*webhooks\.ts.*step67/s,
      )
      await app.review('report-landing')
      await app.press('Escape')
    })

    await test.step('a landing is reverted from the report, and another from its timeline', async () => {
      const receipts = line(app, 'Email a receipt for each payment')
      await receipts.getByRole('button', { name: 'Revert', exact: true }).click()
      await expect(receipts).toContainText(/Reverted as \w{7}/, { timeout: 30_000 })
      await app.review('report-reverted')
      await line(app, 'Prorate plan changes').click()
      await app.button('Open task').click()
      const timeline = page.getByRole('complementary', { name: 'Timeline' })
      await expect(timeline.getByRole('button', { name: 'What landed' })).toBeVisible()
      await app.review('report-timeline')
      await timeline.getByRole('button', { name: 'Revert' }).click()
      await expect(timeline).toContainText(/Reverted as \w{7}/, { timeout: 30_000 })
      expect(world.git(path, 'ls-tree', '--name-only', 'main')).not.toMatch(/receipts|prorate/)

      await app.openLink('muster://report')
      await expect(line(app, 'Prorate plan changes')).toContainText('Reverted')
      await app.button('Mark as read').click()
      await expect(section(app, 'Landed')).toBeHidden()
      await expect(app.row('Build the billing').getByLabel('Unread')).toBeHidden()
      await page.getByRole('radio', { name: '24 hours' }).click()
      await expect(section(app, 'Landed')).toBeVisible()
    })
  },
)

test(
  'a thousand waiting tasks leave the window quick, and a graph of 200 can be walked',
  SLOW,
  async ({ world, model, launch }) => {
    prepare(world, model, 1)
    const app = await launch()
    const { page } = app
    const { add } = await backlogOf(world)
    await add([['Live', '[[hold]]']])
    await app.shortcut('B')
    await expect(app.state('Live')).toHaveText('Working')
    const parentsOf = (index: number) => (index < 5 || index >= 200 ? [] : [index % 5, Math.floor(index / 3)])
    await add(
      Array.from({ length: 1000 }, (_, index): Item => [
        `Task ${index}.`,
        undefined,
        ...new Set(parentsOf(index)),
      ]),
    )
    await expect(status(app)).toContainText('1,000 in the backlog', { timeout: 5000 })
    await expect(app.button('995 more in the backlog')).toBeVisible()
    await expect(app.row('Live')).toBeInViewport()
    expect(await waiting(app).count()).toBeLessThan(20)
    await app.press('ArrowDown')
    await app.press('End')
    await app.button('Pause the backlog').click()
    await expect(app.card('Task 999.')).toContainText('The backlog is paused.', { timeout: 5000 })
    await page.getByRole('listbox').press('Alt+Home')
    await expect(waiting(app).first()).toContainText('Task 999.')
    await expect(waiting(app).nth(1)).toContainText('Task 0.')

    await app.button('Graph').click()
    await expect(page.getByRole('option')).toHaveCount(200)
    await app.press('Home')
    await app.press('End')
    await expect(page.getByRole('option', { selected: true })).toBeInViewport()
    await app.review('backlog-graph-large')
    for (const key of '---') await app.press(key)
    await expect(page.getByRole('main')).toContainText('40%')
    await expect(page.getByRole('option', { selected: true })).toBeInViewport()
    await app.review('backlog-graph-zoomed')
  },
)

test(
  'a phone shows, pauses and reports on the backlogs of two hosts',
  SLOW,
  async ({ world, remote, model, openBrowser }) => {
    test.slow()
    for (const one of [world, remote]) prepare(one, model, 1)
    world.settings({ hosts: [commandHost(remote, 'box')] })
    await serveSocket(remote)
    await serveSocket(world, ['--web', '--port', '0'])
    const hosts = [await backlogOf(world), await backlogOf(remote)]
    for (const [index, { add }] of hosts.entries())
      await add([
        [`Add the table ${index}`, writes('schema.ts', 12)],
        [`Fill the table ${index}`, '[[hold]]', 0],
        [`Show the table ${index}`, undefined, 1],
      ])
    const phone = await openBrowser(PHONE)
    const { page } = phone
    async function look(name: string): Promise<void> {
      await phone.review(`backlog-phone-${name}`)
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width)
    }
    const pauses = () =>
      Promise.all(hosts.map(async ({ client }) => (await client.call('backlog.status', {})).pause?.by))
    await page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await expect(waiting(phone)).toHaveText([/Show the table 0/, /box.*Show the table 1/], {
      timeout: 30_000,
    })
    await phone.button('Pause the backlog').tap()
    await expect.poll(pauses).toEqual(['user', 'user'])
    await waiting(phone).last().scrollIntoViewIfNeeded()
    await look('board')
    await phone.button('Resume the backlog').tap()
    await expect.poll(pauses).toEqual([undefined, undefined])

    await phone.button('More').tap()
    await page.getByRole('menuitem', { name: 'While You Were Away' }).tap()
    await expect(section(phone, 'Landed').getByRole('listitem')).toHaveCount(2)
    await look('report')
    await phone.button('Add the table 1').tap()
    await expect(page.getByRole('dialog')).toContainText('step12')
    await look('landing')
    await phone.button('Close').tap()
    await phone.button('Mark as read').tap()
    await expect(section(phone, 'Landed')).toBeHidden()

    await phone.button('More').tap()
    await page.getByRole('menuitem', { name: 'Graph' }).tap()
    await expect(page.getByRole('option')).toHaveCount(6)
    await look('graph')
  },
)
