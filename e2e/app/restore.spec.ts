import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'
import { muster, startMuster } from '../support/cli'

test(
  'after SIGKILL, real Claude Code and Codex resume their own conversations, also after /clear',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    test.slow()
    const repository = world.repository()
    installClaude(world, model, [repository])
    installCodex(world, model, [repository])
    const app = await launch()
    await app.addProject(repository)

    for (const agent of ['Claude Code', 'Codex']) {
      await app.newTask(agent, `Forget the walrus`, `With ${agent}`)
      await expect(app.state(`With ${agent}`)).toHaveText('Idle')
      await app.prompt('/clear')
      await expect(app.screen()).not.toContainText('Scripted reply')
      expect(
        (await muster(world, ['send', `With ${agent}`, `Mind the otter of ${agent} [[say Noted]]`, '--wait']))
          .stdout,
      ).toBe('idle (done)\n')
    }
    await app.newTask('Claude Code', 'Ponder [[hold]]', 'Cut short')
    await expect.poll(() => model.holding).toBe(1)
    await expect(app.screen()).toContainText('Thinking it over')
    await muster(world, ['send', 'Cut short', 'Queued before the crash'])
    await app.shortcut('D')
    await expect(app.screen(1)).toContainText('$')
    await app.run('echo kept$((1+1))')
    await expect(app.screen(1)).toContainText('kept2')
    await expect.poll(() => world.savedScreens(), { timeout: 20_000 }).toContain('kept2')

    app.electron.process().kill('SIGKILL')
    await expect.poll(() => world.processes()).toEqual([])
    const turns = model.turns.length
    const again = await launch()

    await expect(again.screen(1)).toContainText('kept2')
    await expect(again.screen(0)).toContainText('Ponder')
    await expect(again.page.getByText('Cut off when Muster ended unexpectedly')).toBeVisible()
    await expect(again.page.getByRole('list', { name: 'Queued prompts' })).toContainText(
      'Queued before the crash',
    )
    for (const agent of ['Claude Code', 'Codex'])
      await expect(again.state(`With ${agent}`)).toHaveText('Idle')
    await expect(again.state('Cut short')).toHaveText('Needs you')
    await again.review('restored')
    expect(model.turns.length).toBe(turns)

    await again.button('Continue').click()
    await expect.poll(() => model.turns.at(-1)?.prompt).toContain('Queued before the crash')
    for (const agent of ['Claude Code', 'Codex']) {
      await muster(world, ['send', `With ${agent}`, 'Go on', '--wait'])
      const sent = JSON.stringify(model.turns.at(-1)?.body)
      expect(sent).toContain(`Mind the otter of ${agent}`)
      expect(sent).not.toContain('walrus')
    }
  },
)

test('a whole turn is driven from the command line while the window shows it', async ({
  world,
  model,
  launch,
}) => {
  const cwd = world.repository()
  installClaude(world, model, [cwd])
  const app = await launch()
  const run = (...args: string[]) => muster(world, args, { cwd })
  const title = 'From a script'

  const id = (await run('new', '--title', title, 'Think [[hold]]')).stdout.trim()
  await app.row(title).click()
  await expect(app.state(title)).toHaveText('Working')
  await expect(app.screen()).toContainText('Thinking it over')

  expect((await run('send', id, 'Then run the tests')).stdout).toBe('queued\n')
  const waiter = startMuster(world, ['send', id, 'And write the changelog [[say All done]]', '--wait'])
  const queue = app.page.getByRole('list', { name: 'Queued prompts' })
  await expect(queue.getByRole('listitem')).toHaveText([
    /Then run the tests.*Waits for this turn to end/,
    /And write the changelog/,
  ])
  await app.review('queue')
  await queue.getByRole('button', { name: 'Edit prompt' }).first().click()
  await app.page.getByRole('textbox', { name: 'Prompt' }).fill('Then run every test')
  await app.review('queue-edit')
  await app.press('Enter')
  await expect(queue).toContainText('Then run every test')

  model.release()
  expect(await waiter.done).toMatchObject({ code: 0, stdout: 'idle (done)\n' })
  expect(model.turns.map(({ prompt }) => prompt?.split(' [')[0])).toEqual([
    'Think',
    'Then run every test',
    'And write the changelog',
  ])
  await expect(app.screen()).toContainText('● All done')
  await expect(queue).toBeHidden()
  expect((await run('read', id)).stdout).toContain('● All done')
  expect((await run('stop', id)).stdout).toBe('clean\n')
  await app.expectSession('Exited')
})

test('what is typed or arranged just before a quit is kept', async ({ world, launch }) => {
  const app = await launch()
  await app.addProject(world.repository())
  await app.shortcut('N')
  await app.page.getByLabel('Prompt').fill('Last')
  await app.page.keyboard.type(' words')
  await app.shortcut('\\')
  await app.electron.close()

  const again = await launch()
  await expect(again.button('Show sidebar')).toBeVisible()
  await again.shortcut('N')
  await expect(again.page.getByLabel('Prompt')).toHaveValue('Last words')
})
