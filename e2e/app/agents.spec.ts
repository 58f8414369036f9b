import { existsSync, readdirSync } from 'node:fs'
import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'

const CLAUDE = 'Fix login'
const CODEX = 'Add cache'

test('real Claude Code and Codex work side by side, and the state shown is true throughout', async ({
  world,
  model,
  launch,
}) => {
  test.slow()
  const repository = world.repository()
  installClaude(world, model, [repository])
  installCodex(world, model, [repository])
  const worktree = (name: string, file: string) => world.path('home/muster/api', name, file)
  const app = await launch()
  const { page } = app

  await test.step('the first run shows what is installed', async () => {
    await expect(page.getByRole('listitem', { name: 'Claude Code' })).toContainText(/Installed\s*2\.1\.358/)
    await expect(page.getByRole('listitem', { name: 'Codex' })).toContainText(/Installed\s*0\.177\.3/)
    await app.addProject(repository)
  })

  await test.step('both are busy, then done, and only the hidden one is unread', async () => {
    await app.newTask('Claude Code', 'Think [[hold]]', CLAUDE)
    await app.newTask('Codex', 'Think [[hold]]', CODEX)
    await expect.poll(() => model.holding).toBe(2)
    await expect(app.state(CLAUDE)).toHaveText('Working')
    await expect(app.state(CODEX)).toHaveText('Working')
    await expect(page.getByRole('contentinfo')).toContainText('2 working')
    model.release()
    await expect(app.state(CLAUDE)).toHaveText('Idle')
    await expect(app.state(CODEX)).toHaveText('Idle')
    await expect(app.row(CLAUDE).getByLabel('Unread')).toBeVisible()
    await expect(app.row(CODEX).getByLabel('Unread')).toBeHidden()
  })

  await test.step('each asks for approval', async () => {
    await app.prompt('Write [[shell touch from-codex]]')
    await expect(app.state(CODEX)).toHaveText('Needs you')
    await app.row(CLAUDE).click()
    await expect(app.row(CLAUDE).getByLabel('Unread')).toBeHidden()
    await app.prompt('Write [[shell touch from-claude]]')
    await expect(app.state(CLAUDE)).toHaveText('Needs you')
    await app.row(CODEX).hover()
    await expect(page.getByRole('tooltip')).toContainText(/touch from-codex.*OSC 7501/)
    await app.review('approval')
  })

  await test.step('one is approved in its pane, and the other denied', async () => {
    await app.answer(CLAUDE, 'Do you want to proceed?', 'Enter')
    await expect(app.state(CLAUDE)).toHaveText('To review')
    expect(existsSync(worktree('fix-login', 'from-claude'))).toBe(true)
    expect(existsSync(worktree('add-cache', 'from-claude'))).toBe(false)
    expect(world.git(repository, 'status', '--porcelain')).toBe('')

    await expect(app.state(CODEX)).toHaveText('Needs you')
    await app.shortcut('J')
    await app.answer(CODEX, 'Would you like to run the following command?', 'Escape')
    await app.expectSession('Interrupted')
    expect(existsSync(worktree('add-cache', 'from-codex'))).toBe(false)
  })

  const atRest = { [CLAUDE]: 'To review', [CODEX]: 'Idle' }
  for (const [title, other] of [
    [CLAUDE, CODEX],
    [CODEX, CLAUDE],
  ] as const) {
    await test.step(`${title}: Esc, an API error, and a subagent that outlasts the reply`, async () => {
      await app.row(title).click()
      await app.prompt('Ponder [[hold]]')
      await expect.poll(() => model.holding).toBe(1)
      await expect(app.state(title)).toHaveText('Working')
      await expect
        .poll(async () => (await app.screen().innerText()).split('Ponder')[1])
        .toContain('Thinking it over')
      await app.press('Escape')
      await app.expectSession('Interrupted')
      await expect.poll(() => model.holding).toBe(0)

      await app.prompt('Break [[error 500]]')
      await app.expectSession('Failed')
      await expect(app.state(title)).toHaveText('Needs you')

      await app.prompt('Delegate [[agent hold]]')
      await expect.poll(() => model.holding).toBe(1)
      await expect
        .poll(async () => (await app.screen().innerText()).split('Delegate')[1])
        .toContain('Tool finished.')
      await app.pane().hover()
      await app.row(title).hover()
      if (title === CODEX) await expect(page.getByRole('tooltip')).toContainText('A subagent is running')
      expect(await app.state(title).innerText()).toBe('Working')
      model.release()
      await app.expectSession('Done')
      await expect(app.state(title)).toHaveText(atRest[title])
      await expect(app.state(other)).toHaveText(atRest[other])
    })
  }

  await test.step('a reload and a crash keep the processes and the screens', async () => {
    await app.row(CLAUDE).click({ modifiers: ['Alt'] })
    await app.prompt('[[say Left and right]]', 1)
    await expect(app.screen(1)).toContainText('● Left and right')
    await expect(app.state(CLAUDE)).toHaveText('To review')
    const agents = () => world.processes().filter(({ command }) => /bin\/(claude|codex) /.test(command))
    const running = agents()
    expect(running.length).toBeGreaterThanOrEqual(2)

    // The conversations, without the footers, whose hints come and go.
    const read = `[...document.querySelectorAll('.xterm-rows')].map((rows) => [...rows.children].map((row) => row.textContent).filter((row) => /^\\s*[●•❯›] .*(\\[\\[|finished|right)/.test(row)).map((row) => row.trim()))`
    const screens = await app.evaluateInWindow(read)
    expect(screens.map((rows: string[]) => rows.length > 1)).toEqual([true, true])
    await page.reload()
    await expect.poll(() => app.evaluateInWindow(read)).toEqual(screens)

    await app.evaluateInWindow('window.isBeforeCrash = true')
    await app.crashRenderer()
    await expect
      .poll(() => app.evaluateInWindow(`window.isBeforeCrash ? 'old page' : ${read}`))
      .toEqual(screens)
    expect(agents()).toEqual(running)
  })

  await test.step('quitting leaves no process, and nothing in the config files', async () => {
    await app.quit()
    await expect.poll(() => world.processes()).toEqual([])
    expect(world.read('home/.codex/config.toml')).not.toMatch(/hook|muster\/|\/data\//)
    const settingsFiles = [
      'home/.claude.json',
      'home/.claude/settings.json',
      'home/.claude/settings.local.json',
      'home/.codex/hooks.json',
    ]
    for (const file of settingsFiles)
      expect(world.read(file)).not.toMatch(/"hooks"|127\.0\.0\.1:\d+\/[0-9a-f]{48}|\/data\//)
    expect(readdirSync(worktree('fix-login', '')).sort()).toEqual(['.git', 'README.md', 'from-claude'])
  })
})
