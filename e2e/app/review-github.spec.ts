import { expect } from '@playwright/test'
import { installZotStandIn } from '../support/agents'
import { test } from '../support/app'
import { checkRun, installGitHub } from '../support/gh'
import { Review } from '../support/review'

test('an issue becomes a task and a pull request, whose feedback reaches the agent before it is merged', async ({
  world,
  model,
  launch,
}) => {
  const repository = world.repository()
  installZotStandIn(world, model)
  const github = installGitHub(world, repository)
  github.change((state) => {
    state.issues.push({
      number: 1,
      title: 'Add a licence',
      body: 'Any will do. [[shell echo MIT > LICENCE]]',
    })
    state.isSignedOut = true
  })
  const app = await launch()
  const review = new Review(app)
  const prompt = app.page.getByLabel('Prompt', { exact: true })
  const picker = 'Issue or pull request'
  await app.addProject(repository)

  await test.step('a signed-out gh says so, and an issue is shown before it is sent', async () => {
    await app.shortcut('N')
    await app.button(`${picker}: GitHub`).click()
    await expect(app.page.getByRole('dialog', { name: picker })).toContainText('gh auth login')
    await app.press('Escape')
    await expect(app.page.getByRole('dialog', { name: picker })).toBeHidden()
    await app.press('Escape')
    github.change((state) => (state.isSignedOut = false))
    await app.palette('New Task from an Issue')
    await app.page.getByRole('option', { name: '#1 Add a licence' }).click()
    await expect(prompt).toHaveValue(/Resolve this issue.*> Any will do/s)
    await expect(app.page.getByRole('alert')).toContainText('someone wrote the quoted text')
    await app.choose('Agent', 'zot')
    await app.choose('Mode', 'Chat')
    await app.review('github-issue')
    expect(model.turns).toEqual([])
    await app.button('Start task').click()
    await app.expectSession('Done')
  })

  await test.step('its work is committed, pushed and proposed', async () => {
    await app.palette('Show Pull Request')
    await app.button('Open pull request…').click()
    await app.page.getByLabel('Description').fill('Closes #1')
    await expect(app.page.getByLabel('Commit 1 uncommitted file first')).toBeChecked()
    await app.review('github-open')
    await app.button('Push and open').click()
    await expect(review.panel).toContainText('Pull request #2')
    expect(github.read().pulls).toMatchObject([{ title: 'Add a licence', body: 'Closes #1' }])
  })

  await test.step('failed checks and comments are shown, and edited on their way to the agent', async () => {
    github.change((state) => {
      state.log = 'LICENCE has no year'
      Object.assign(state.pulls[0], {
        statusCheckRollup: [checkRun('lint', 'FAILURE'), checkRun('test', 'SUCCESS')],
        reviewDecision: 'CHANGES_REQUESTED',
        reviews: [{ author: { login: 'ada' }, state: 'CHANGES_REQUESTED', body: 'Nearly <b>there</b>.' }],
        lineComments: [{ user: { login: 'ada' }, path: 'LICENCE', line: 1, body: 'Spell it out.' }],
      })
    })
    await app.button('Refresh').click()
    await expect(review.panel).toContainText(/Checks failed.*lintfailed.*Nearly <b>there<\/b>.*LICENCE:1/)
    await app.review('github-pull')
    await app.button('Send failures to agent…').click()
    await expect(prompt).toHaveValue(/> LICENCE has no year/)
    await app.review('github-failures')
    await prompt.fill(`${await prompt.inputValue()}\nUse this year.`)
    await app.press('Enter')
    await expect.poll(() => model.turns.at(-1)?.prompt).toMatch(/has no year\nUse this year/)
    await app.button('Send comments to agent…').click()
    await expect(prompt).toHaveValue(/Address these comments/)
    await app.press('Enter')
    await expect.poll(() => model.turns.at(-1)?.prompt).toContain('ada on LICENCE:1:\n> Spell it out.')
  })

  await test.step('it is merged, after a warning', async () => {
    await app.button('Merge…').click()
    await expect(app.page.getByRole('dialog')).toContainText('Checks failed. Changes requested.')
    await app.review('github-merge')
    await app.button('Merge').click()
    await expect(app.page.getByLabel('Pull request #2: Merged')).toBeVisible()
    expect(world.git(github.remote, 'show', 'main:LICENCE')).toBe('MIT')
  })

  await test.step('a task from a pull request works on its branch', async () => {
    world.git(github.remote, 'branch', 'theirs', 'main')
    github.change((state) => state.pulls.push({ number: 3, title: 'Their idea', headRefName: 'theirs' }))
    await app.shortcut('N')
    await app.choose(picker, 'Their idea')
    await expect(prompt).toHaveValue(/Continue this pull request/)
    await app.page.reload()
    await review.panel.waitFor()
    await app.shortcut('N')
    await expect(app.button(`${picker}: #3 Their idea`)).toBeVisible()
    await app.button('Start task').click()
    await expect(app.page.getByRole('main').locator('header')).toContainText(/Their ideatheirs.*#3/)
  })
})
