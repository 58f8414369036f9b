import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import type { Window } from '../support/app'
import { backlogIn } from '../support/backlog'
import { PHONE, test } from '../support/browser'
import { muster, serveSocket } from '../support/cli'
import type { ModelServer } from '../support/model-server'
import { socketClient } from '../support/peers'
import { farOff, rewriteSchedule, runIsOver, scheduleChat } from '../support/schedules'
import type { World } from '../support/world'

const SLOW = { tag: '@slow' }
const DAY_MS = 86_400_000
const row = ({ page }: Window, title: string) =>
  page.getByRole('listitem').filter({ has: page.getByRole('button', { name: title, exact: true }) })

/** Leaves a run that changed nothing, and a schedule whose last three runs fell due with no engine there. */
async function sleepThrough(world: World, model: ModelServer): Promise<void> {
  world.settings({ notifications: false })
  const { engine, projectId } = await backlogIn(world, model)
  const prompt = '[[say No dependency is out of date, and the audit has found nothing.]]'
  const audit = await scheduleChat(engine, farOff(), { projectId, prompt, title: 'Audit the dependencies' })
  await runIsOver(engine, (await engine.call('schedules.run', { id: audit.id })).task)
  const cron = `0 ${(new Date().getUTCHours() + 12) % 24} * * *`
  const task = { projectId, prompt: '[[shell echo fixed > flaky]]', title: 'Look for flaky tests' }
  const { id, nextRuns } = await scheduleChat(engine, cron, task, { timeZone: 'UTC' })
  await engine.stop()
  rewriteSchedule(world, { id }, { nextAt: (nextRuns[0] ?? 0) - 3 * DAY_MS })
}

test('a schedule is written in plain words, run, paused by Stop Everything, changed and removed', async ({
  world,
  model,
  launch,
}) => {
  installStub(world, model)
  world.env.TZ = 'Europe/Berlin'
  const app = await launch()
  const { page } = app
  const client = socketClient(world)
  await client.call('projects.add', { path: world.repository('api') })
  const stored = async () => (await client.call('schedules.list', {})).schedules
  const [dialog, when] = [page.getByRole('dialog'), page.getByRole('textbox', { name: 'When' })]
  await app.button('Schedules').click()
  await app.review('schedules-empty')

  await app.button('New schedule').click()
  await page.getByLabel('Prompt').fill('[[say All is well]]')
  await page.getByLabel('Title').fill('Audit')
  await app.choose('Agent', 'Stub')
  await app.choose('Mode', 'Chat')
  await when.fill('every 45 minutes')
  await expect(dialog).toContainText('45 does not divide 60')
  await when.fill('the last friday of the month at 6:30pm')
  await expect(dialog.getByRole('listitem')).toHaveText(Array(5).fill(/^Fri.*6:30\sPM$/))
  await app.review('schedule-form')
  // What was written outlives the dialog.
  await app.press('Escape')
  await app.palette('New Schedule')
  await when.press('Enter')
  await expect(row(app, 'Audit')).toContainText('Every month on the last Friday at 18:30')
  expect(await stored()).toMatchObject([{ cron: '30 18 * * 5L', timeZone: 'Europe/Berlin' }])

  await app.button('More').click()
  await page.getByRole('menuitem', { name: 'Run Now' }).click()
  await expect(row(app, 'Audit')).toContainText('Last: Changed nothing')
  await app.button('Audit').click()
  await expect(page.getByRole('list', { name: 'Earlier runs' })).toContainText('All is well')

  await app.palette('Stop Everything')
  const banner = page.getByRole('status').filter({ hasText: '1 schedule is paused' })
  await expect(row(app, 'Audit')).toContainText('Stop Everything has paused it.')
  await app.review('schedules-stopped')
  await banner.getByRole('button', { name: 'Resume' }).click()
  await expect(banner).toBeHidden()

  await app.button('Edit').click()
  await expect(when).toHaveValue('Every month on the last Friday at 18:30')
  await app.button(/^Time zone:/).click()
  await page.keyboard.type('tokyo')
  await page.getByRole('option', { name: 'Asia/Tokyo' }).click()
  await expect(dialog.getByRole('listitem')).toHaveText(Array(5).fill(/^Fri.*1[01]:30\sAM$/))
  await app.button('Save').click()
  await expect(row(app, 'Audit')).toContainText('18:30 · Asia/Tokyo')

  await expect(page.getByRole('group', { name: 'Schedules' })).toBeFocused()
  await app.press('ArrowDown')
  await app.press('Delete')
  await app.button('Remove').click()
  await expect(page.getByRole('main')).toContainText('No task recurs yet')
  expect(await stored()).toEqual([])
})

test(
  'New Task hands its task to a schedule, and keeps it until that is saved',
  SLOW,
  async ({ world, model, launch }) => {
    installStub(world, model)
    const app = await launch()
    const { page } = app
    const client = socketClient(world)
    const path = world.repository('api', { 'muster.json': JSON.stringify({ setup: 'true' }) })
    const { project } = await client.call('projects.add', { path })
    await expect(page.getByRole('navigation')).toContainText('api')
    await app.shortcut('N')
    await page.getByLabel('Prompt').fill('Tidy up')
    await app.choose('Agent', 'Stub')
    await app.review('new-task-repeat')
    await app.button('Repeat…').click()
    await app.button('Cancel').click()
    await app.shortcut('N')
    await app.button('Repeat…').click()
    await app.review('schedule-form-untrusted')
    await app.button('Trust muster.json').click()
    await expect(app.button('Trust muster.json')).toBeHidden()
    await app.button('Create schedule').click()
    await expect(row(app, 'Tidy up')).toContainText('Every weekday at 09:00')
    expect((await client.call('schedules.list', {})).schedules).toMatchObject([
      { task: { provider: 'stub' } },
    ])
    await app.shortcut('N')
    await expect(page.getByLabel('Prompt')).toHaveValue('')
    await app.press('Escape')

    await client.call('projects.remove', { id: project.id })
    await client.call('projects.add', { path })
    await app.palette('Schedules')
    await expect(row(app, 'Tidy up')).toContainText('Paused')
  },
)

test(
  'the report tells of missed runs, and has the reply of one that archived itself',
  SLOW,
  async ({ world, model, launch }) => {
    await sleepThrough(world, model)
    const app = await launch()
    const { page } = app
    const section = (name: string) => page.getByRole('region', { name, exact: true })
    await app.button('Show report').click()
    await expect(section('Schedules')).toContainText(/3 runs from .* were missed: Muster was not running/)
    await expect(section('Ready to review')).toContainText('This run makes up for that, once.')
    await expect(section('Changed nothing').getByRole('blockquote')).toContainText(
      'No dependency is out of date',
    )
    await app.review('report-schedules')

    await section('Schedules').getByRole('button').click()
    await expect(page.getByRole('list', { name: 'Earlier runs' }).getByRole('listitem')).toHaveText([
      /^To review/,
      /^Missed/,
    ])
    await app.review('schedules')
    await page.getByRole('button', { name: /^To review/ }).click()
    await expect(page.getByRole('list', { name: 'Events' })).toContainText('Queued by its schedule')
    await app.review('schedule-run')
    await app.button('Show its schedule').click()
    await expect(page.getByRole('heading', { name: 'Schedules' })).toBeVisible()
  },
)

test(
  'a phone shows schedules in its own time zone, and can change one',
  SLOW,
  async ({ world, model, openBrowser }) => {
    await sleepThrough(world, model)
    await serveSocket(world, ['--web', '--port', '0'])
    const phone = await openBrowser({ ...PHONE, timezoneId: 'Asia/Kolkata' })
    const { page } = phone
    async function look(name: string): Promise<void> {
      await phone.review(`schedules-phone-${name}`)
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(PHONE.viewport.width)
    }
    await page.goto(JSON.parse((await muster(world, ['pair', '--json'])).stdout).link)
    await phone.button('Show report').tap()
    await expect(page.getByRole('region', { name: 'Ready to review' })).toBeVisible()
    await look('report')
    await page.getByRole('region', { name: 'Schedules' }).getByRole('button').tap()
    const next = page.getByRole('list', { name: 'Next runs, in your time' })
    await expect(next.getByRole('listitem')).toHaveText(Array(5).fill(/:30\s[AP]M$/))
    await look('list')
    await row(phone, 'Look for flaky tests').getByRole('button', { name: 'More' }).tap()
    await page.getByRole('menuitem', { name: 'Edit' }).tap()
    await page.getByRole('textbox', { name: 'When' }).fill('sundays at 7')
    await look('form')
    await phone.button('Save').tap()
    await expect(row(phone, 'Look for flaky tests')).toContainText('Every Sunday at 07:00')
  },
)
