import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { test } from '../support/app'
import type { App } from '../support/app'
import { Chat } from '../support/chat'
import { socketClient } from '../support/peers'
import { ROOT } from '../support/world'
import type { World } from '../support/world'

const SCRIPTED = ['node', join(ROOT, 'e2e/support/scripted-acp.cjs')]

/** A trusted project, and a way to start tasks in it as a script would. */
async function projectOf(world: World, config: object = {}) {
  const client = socketClient(world)
  const path = world.repository('api', { 'muster.json': JSON.stringify(config) })
  const projectId = (await client.call('projects.add', { path, trust: true })).project.id
  const start = async (title: string, prompt: string) =>
    (await client.call('tasks.start', { projectId, title, prompt, command: SCRIPTED, mode: 'chat' })).task
  return { client, start }
}

async function expectCount(app: App, count: number): Promise<void> {
  await expect(app.page.locator('#sidebar').getByRole('button', { name: /^Needs you/ })).toHaveAccessibleName(
    count ? `Needs you ${count}` : 'Needs you',
  )
  await expect(app.page.getByRole('contentinfo')).toContainText(`${count} need`)
}

test('a failed turn pauses its queue, an edit outlasts a reload, and cut-off work goes on', async ({
  world,
  launch,
}) => {
  let app = await launch()
  const chat = new Chat(app)
  const queue = app.page.getByRole('list', { name: 'Queued prompts' })
  const { start } = await projectOf(world)
  const [hold, down] = [world.write('home/hold', ''), world.write('home/down', '')]

  await test.step('a prompt that is being edited is still being edited after a reload', async () => {
    await start('Flaky', 'try First')
    await app.row('Flaky').click()
    await app.expectSession('Working')
    await chat.send('say Second')
    await queue.getByRole('button', { name: 'Edit prompt' }).click()
    const field = app.page.getByRole('textbox', { name: 'Prompt' })
    await field.fill('say Edited')
    await app.page.reload()
    await expect(field).toHaveValue('say Edited')
    await app.button('Save and queue').click()
    await expect(queue).toContainText(/say Edited.*Waits for this turn/)
  })

  await test.step('the queue waits behind a failure, and Retry sends both', async () => {
    rmSync(hold)
    await expect(app.state('Flaky')).toHaveText('Needs you')
    await expect(app.page.getByRole('status').filter({ hasText: 'The turn failed' })).toContainText(
      'The model is down',
    )
    await expect(queue.getByRole('button', { name: 'Queue' })).toBeVisible()
    await expectCount(app, 1)
    await app.review('failed-turn')
    rmSync(down)
    await app.button('Retry').click()
    await expect(chat.items('assistant')).toHaveText(['First', 'Edited'])
    await expectCount(app, 0)
  })

  await test.step('what a quit cut off needs the user, and is dismissed or continued', async () => {
    world.write(hold, '')
    for (const title of ['One', 'Two', 'Three']) {
      await start(title, 'try Never')
      await app.row(title).click()
      await app.expectSession('Working')
    }
    await app.quit()
    app = await launch()
    await expectCount(app, 3)
    await app.shortcut('I')
    await expect(app.page.locator('[data-need=cut-off]')).toHaveCount(3)
    await expect(app.button('Dismiss')).toBeEnabled()
    await app.review('needs-you')
    await app.press('2')
    await expectCount(app, 2)
    await app.button(/^Continue all/).click()
    await expect(app.page.getByRole('heading', { name: 'Nothing needs you' })).toBeVisible()
    await expect(app.page.locator('[data-state-word]')).toHaveText(['Idle', 'Idle', 'Idle', 'Idle'])
  })
})

test('the board tells each task’s stage and next action, and a dev server is no work', async ({
  world,
  launch,
}) => {
  const app = await launch()
  const { page } = app
  const { client, start } = await projectOf(world, {
    setup: 'echo installed',
    run: 'test -e ~/serves || exit 1; echo Serving; sleep 600',
    check: '! grep -n BROKEN *.txt',
  })
  const good = await start('Greet', 'say I added a greeting.')
  const bad = await start('Break', 'say Done.')
  await start('Ask', 'run make')
  await app.shortcut('B')
  await expect(app.column('Idle').getByRole('option')).toHaveCount(2)
  const write = (task: string, name: string, text: string) =>
    world.write(join('home/muster/api', task, name), text)

  await test.step('a request and a failed landing make one count, and a failed Run is on its card', async () => {
    write('greet', 'greeting.txt', 'Hello\n')
    write('break', 'broken.txt', 'BROKEN\n')
    await expect(app.card('Greet')).toContainText(/I added a greeting\.\+1 −0Review/)
    await client.call('tasks.land', { id: bad.id })
    await client.call('tasks.run', { id: good.id })
    await expect(app.column('Needs you').getByRole('option')).toHaveText([/Ask.*Answer/, /Break.*Retry/])
    await expect(app.card('Greet')).toContainText('Run failed')
    await expectCount(app, 2)
    await app.review('board-stages')
    await app.card('Ask').getByRole('button', { name: 'Answer' }).click()
    await expect(page.getByRole('region', { name: 'Request' })).toContainText('make')
    await app.press('ArrowDown')
    await expect(page.getByRole('region', { name: 'Need' })).toContainText(/1:BROKEN.*Send to agent/s)
    await app.review('needs-you-landing')
  })

  await test.step('a task opens at its agent, and a stopped Run says so', async () => {
    await app.row('Greet').click()
    await expect(app.tab()).not.toHaveText(/Set-up|Run/)
    await app.row('Break').click({ modifiers: ['Alt'] })
    await expect(app.tab(1)).toHaveText(/^(?!Set-up).*Break/)
    await app.shortcut('W')
    world.write('home/serves', '')
    await app.button('Run').click()
    await expect(app.screen()).toContainText('Serving')
    await expect(page.getByRole('contentinfo')).toContainText('0 working')
    await app.button('Stop').click()
    await expect(page.getByRole('status')).toContainText('Stopped.')
  })

  await test.step('it is landed until it is edited, and its timeline tells of that', async () => {
    const banner = page.getByRole('status').filter({ hasText: 'Landed on main' })
    await app.button('Timeline').click()
    await client.call('tasks.land', { id: good.id })
    await expect(banner).toBeVisible()
    await expect(page.getByRole('list', { name: 'Events' })).toContainText(/Landed/)
    await app.review('timeline')
    await app.button('Stop everything').click()
    await app.button('Stop everything').last().click()
    await expect(page.getByText('Everything has stopped.')).toBeVisible()
    await expect(app.state('Greet')).toHaveText('Landed')
    write('greet', 'greeting.txt', 'Hello again\n')
    await expect(app.state('Greet')).toHaveText('To review')
    await expect(banner).toBeHidden()
  })

  await test.step('a deleted task leaves no layout behind', async () => {
    const stored = async () => (await client.call('client.load', { key: 'window.workspace' })).value
    await app.row('Ask').click()
    await expect.poll(stored).toContain(good.id)
    const { confirmations } = await client.call('tasks.inspect', { id: good.id })
    await client.call('tasks.delete', { id: good.id, confirm: confirmations.delete })
    await expect.poll(stored).not.toContain(good.id)
  })

  await test.step('a layout that the first release stored still opens', async () => {
    const released = {
      view: 'inbox',
      current: bad.id,
      layouts: {},
      grid: [],
      collapsedProjects: [],
      showsReview: true,
    }
    await client.call('client.save', { key: 'window.workspace', value: JSON.stringify(released) })
    await page.reload()
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('Needs you')
  })
})

test('with a slow checkout, the next prompt and a reload lose nothing and make no task twice', async ({
  world,
  launch,
}) => {
  const repository = world.repository()
  const hold = world.write('home/hold', '')
  world.write(
    join(repository, '.git/hooks/post-checkout'),
    `#!/bin/sh\nwhile [ -e ${hold} ]; do sleep 0.05; done\n`,
    0o755,
  )
  const app = await launch()
  const { page } = app
  const prompt = page.getByLabel('Prompt')
  await app.addProject(repository)
  await app.shortcut('N')
  await app.choose('Agent', 'Custom command')
  await page.getByLabel('Command', { exact: true }).fill('agent')
  await prompt.fill('First')
  await app.press('Enter')
  await expect(page.getByRole('alert')).toContainText('not on your PATH')
  await expect(prompt).toHaveValue('First')
  await expect(page.locator('[data-task]')).toHaveCount(0)

  world.script('agent', 'echo "got: $*"; sleep 600')
  await app.press('Enter')
  await app.press('Escape')
  await app.shortcut('N')
  await expect(prompt).toHaveValue('')
  await prompt.fill('Second')
  await expect(app.state('First')).toHaveText('Working')
  await expect(prompt).toHaveValue('Second')
  await app.press('Enter')
  await page.reload()
  await app.row('Second').click()
  await expect(page.getByRole('heading', { name: 'Getting ready' })).toBeVisible()
  await app.review('getting-ready')

  rmSync(hold)
  await expect(app.screen()).toContainText('got: Second')
  await expect(app.pane().locator('textarea')).toBeFocused()
  await expect(page.locator('[data-task]')).toHaveText([/Second/, /First/])
  await app.shortcut('N')
  await expect(prompt).toHaveValue('')
})
