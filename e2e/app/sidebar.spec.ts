import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { test } from '../support/app'
import type { App } from '../support/app'
import { socketClient } from '../support/peers'
import { ROOT } from '../support/world'

const SCRIPTED = ['node', join(ROOT, 'e2e/support/scripted-acp.cjs')]
const VERBS = ['Fix', 'Speed up', 'Document', 'Test', 'Simplify']
const PARTS = ['the login redirect', 'search', 'invoice export', 'rate limits', 'the image cache', 'webhooks']

async function act(app: App, name: string): Promise<void> {
  await app.button('Actions').click()
  await app.page.getByRole('menuitem', { name }).click()
}

test(
  'thirty tasks are a line each, by project or by stage, and a selection holds only what is listed',
  { tag: '@slow' },
  async ({ world, launch }) => {
    test.slow()
    const first = await launch()
    const client = socketClient(world)
    const projects = []
    for (const name of ['api', 'web'])
      projects.push((await client.call('projects.add', { path: world.repository(name) })).project)
    for (const [index, title] of PARTS.flatMap((part) => VERBS.map((verb) => `${verb} ${part}`)).entries()) {
      const projectId = projects[index % 2].id
      const prompt = { 3: 'run make', 8: 'run make', 13: 'stream' }[index]
      const { task } = await (prompt
        ? client.call('tasks.start', {
            projectId,
            title,
            prompt,
            provider: 'custom',
            mode: 'chat',
            command: SCRIPTED,
          })
        : client.call('tasks.create', { projectId, title }))
      if (index % 5 === 0) world.write(join(task.path, `${index}.txt`), 'x\n')
    }
    await first.resize(1200, 1200)
    const rows = first.page.locator('[data-task]')
    await expect(rows).toHaveCount(30)
    await expect(rows.last()).toBeInViewport({ ratio: 1 })
    await first.resize(1200, 800)
    await expect(first.state('Test search')).toHaveText('Needs you')
    await first.row('Test search').click()
    await first.review('sidebar-projects')

    await first.button('Group by stage').click()
    await expect(first.button('Needs you 2').last()).toBeVisible()
    await expect(first.button('To review 6')).toBeVisible()
    await expect(rows.first()).toHaveText(/Test the login redirect.*web/)
    await rows.first().click()
    await rows.nth(4).click({ modifiers: ['Shift'] })
    await expect(first.page.getByText('5 selected')).toBeVisible()
    await first.press('Shift+ArrowDown')
    await rows.nth(1).click({ modifiers: ['Control'] })
    await expect(first.page.locator('[data-task][aria-pressed=true]')).toHaveCount(5)
    await first.button('Actions').click()
    await first.review('sidebar-selection')
    await first.press('Escape')
    await first.button('To review 6').click()
    await expect(first.page.getByText('2 selected')).toBeVisible()
    await rows.first().press('Control+a')
    await expect(first.page.getByText('24 selected')).toBeVisible()
    await first.press('Escape')
    await expect(first.button('Actions')).toBeHidden()

    await first.page.reload()
    await expect(first.button('To review 6')).toHaveAttribute('aria-expanded', 'false')
  },
)

test(
  'several tasks are prompted, landed, archived and deleted at once, and nothing unlisted is lost',
  { tag: '@slow' },
  async ({ world, launch }) => {
    test.slow()
    const app = await launch()
    const { page } = app
    const client = socketClient(world)
    const repository = world.repository()
    const { project } = await client.call('projects.add', { path: repository })
    const tasks = {}
    for (const title of ['Alpha', 'Beta', 'Gamma', 'Delta']) {
      const agent = { provider: 'custom', mode: 'chat', command: SCRIPTED, prompt: 'say Ready' } as const
      const params = { projectId: project.id, title }
      tasks[title] = (
        await (title === 'Delta'
          ? client.call('tasks.create', params)
          : client.call('tasks.start', { ...params, ...agent }))
      ).task
      await expect(app.state(title)).toHaveText('Idle')
    }
    const select = async (...titles) => {
      await app.row(titles[0]).press('Escape')
      for (const title of titles) await app.row(title).click({ modifiers: ['Control'] })
    }
    const listed = page.getByRole('list', { name: 'Tasks' }).locator('> li')
    const replies = async () => (await client.call('tasks.list', {})).tasks.map(({ lastReply }) => lastReply)

    await test.step('a prompt reaches each agent once, and a task without one is named', async () => {
      await select('Alpha', 'Beta', 'Delta')
      await act(app, 'Send a Prompt to 3 Tasks…')
      await page.getByRole('textbox', { name: 'Prompt' }).fill('say Again')
      await app.press('Enter')
      await expect(page.getByRole('dialog')).toContainText(/Delta.* has no agent.*The rest went through\./)
      await expect(listed).toHaveText(['Delta'])
      await app.review('several-prompt')
      await expect.poll(replies).toEqual(['Again', 'Again', 'Ready', undefined])
      await app.press('Escape')
    })

    await test.step('only those with changes land', async () => {
      for (const title of ['Alpha', 'Beta']) {
        world.write(join(tasks[title].path, `${title}.txt`), 'x\n')
        await expect(app.state(title)).toHaveText('To review')
      }
      const draft = { revision: 'first', text: 'Later' }
      await client.call('drafts.set', { taskId: tasks['Alpha'].id, path: 'todo.md', draft, replaces: [] })
      await select('Alpha', 'Beta', 'Gamma')
      await app.palette('Land 2 Tasks')
      await expect(listed).toHaveText([/Beta\.txt$/, /Alpha\.txt.*unsaved edits to todo\.md are left out/])
      await app.review('several-land')
      await app.button('Land').click()
      for (const title of ['Alpha', 'Beta']) {
        await expect(app.state(title)).toHaveText('Landed')
        expect(existsSync(join(repository, `${title}.txt`))).toBe(true)
      }
    })

    await test.step('a file that comes after the list was read is asked about, for that task alone', async () => {
      await select('Gamma', 'Delta')
      await app.row('Gamma').click({ button: 'right' })
      await page.getByRole('menuitem', { name: 'Delete 2 Tasks…' }).click()
      await expect(listed).toHaveText([/Nothing is lost/, /Nothing is lost/])
      const late = world.write(join(tasks['Gamma'].path, 'late.txt'), 'x\n')
      await app.button('Delete').click()
      await expect(listed).toHaveText([/Gamma.*late\.txt/])
      expect(existsSync(late)).toBe(true)
      await expect(app.row('Delta')).toBeHidden()
      await app.review('several-delete')
      await app.button('Delete').click()
      await expect(app.row('Gamma')).toBeHidden()
    })

    await select('Alpha', 'Beta')
    await act(app, 'Archive 2 Tasks…')
    await expect(listed).toHaveText([/Beta.*Nothing is lost$/, /Alpha.*unsaved edits to todo\.md are kept/])
    await app.review('several-archive')
    await app.button('Archive').click()
    await expect(page.locator('[data-task]')).toHaveCount(0)
    expect((await client.call('tasks.list', {})).tasks.map(({ archived }) => archived)).toEqual([true, true])
  },
)
