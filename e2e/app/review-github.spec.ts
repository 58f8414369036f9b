import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import { test } from '../support/app'
import { Review } from '../support/review'

test(
  'an issue becomes a task and a pull request, whose feedback reaches the agent before it is merged',
  { tag: '@slow' },
  async ({ world, model, github, launch }) => {
    const repository = world.repository()
    installStub(world, model)
    const origin = github.publish(repository)
    const issue = origin.openIssue('Add a licence', 'Any will do. [[shell echo MIT > LICENCE]]')
    world.commit(repository, { 'NOTES.md': 'Notes\n' }, 'Take notes')
    github.signIn()
    const app = await launch()
    const review = new Review(app)
    const prompt = app.page.getByLabel('Prompt', { exact: true })
    const picker = 'Issue or pull request'
    const worktree = () =>
      /^worktree (.*licence)$/m.exec(world.git(repository, 'worktree', 'list', '--porcelain'))?.[1] ??
      world.root
    await app.addProject(repository)

    await test.step('a signed-out gh and an outage say so, and an issue is shown before it is sent', async () => {
      await app.shortcut('N')
      await app.button(`${picker}: GitHub`).click()
      await expect(app.page.getByRole('dialog', { name: picker })).toContainText('gh auth login')
      await app.press('Escape')
      await expect(app.page.getByRole('dialog', { name: picker })).toBeHidden()
      await app.press('Escape')
      github.signIn('github.com')
      github.outage = { status: 502, matching: /IssueList/ }
      await app.palette('New Task from an Issue')
      await expect(app.page.getByRole('dialog', { name: picker })).toContainText('HTTP 502')
      await expect(app.page.getByRole('combobox', { name: picker })).toBeFocused()
      await app.review('github-outage')
      github.outage = undefined
      await app.press('Escape')
      await app.button(`${picker}: GitHub`).click()
      await app.page.getByRole('option', { name: '#1 Add a licence' }).click()
      await expect(prompt).toHaveValue(/Resolve this issue.*> Any will do/s)
      await expect(app.page.getByRole('alert')).toContainText('someone wrote the quoted text')
      await app.choose('Agent', 'Stub')
      await app.choose('Mode', 'Chat')
      await app.review('github-issue')
      expect(model.turns).toEqual([])
      await app.button('Start task').click()
      await app.expectSession('Done')
    })

    await test.step('its work is committed, pushed and proposed', async () => {
      await app.palette('Show Pull Request')
      await app.button('Open pull request…').click()
      await app.page.getByLabel('Description').fill('As asked.')
      await expect(app.page.getByRole('alert')).toContainText(/also carry 1 commit.*Take notes/)
      await expect(app.page.getByLabel('Close issue #1')).toBeChecked()
      await expect(app.page.getByLabel('Commit 1 uncommitted file first')).toBeChecked()
      world.write(`${worktree()}/late.txt`, 'late')
      await expect(app.page.getByText('late.txt changed after you last looked')).toBeVisible()
      await expect(app.button('Push and open anyway')).toBeDisabled()
      await app.review('github-open')
      await app.button('Include').click()
      await app.button('Push and open anyway').click()
      await expect(review.panel).toContainText('Pull request #2')
      expect([origin.pull(2).title, origin.pull(2).body]).toEqual(['Add a licence', 'As asked.\n\nCloses #1'])
    })

    await test.step('failed checks and comments are shown, and edited on their way to the agent', async () => {
      const pull = origin.pull(2)
      pull.report(
        { name: 'lint', conclusion: 'FAILURE', log: 'LICENCE has no year' },
        { name: 'test', conclusion: 'SUCCESS' },
      )
      pull.reviews.push({ author: 'reviewer', state: 'CHANGES_REQUESTED', body: 'Nearly <b>there</b>.' })
      pull.threads.push({
        path: 'LICENCE',
        line: 1,
        comments: [{ author: 'reviewer', body: 'Spell it out.' }],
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
      await expect.poll(() => model.turns.at(-1)?.prompt).toContain('reviewer on LICENCE:1:\n> Spell it out.')
    })

    await test.step('a merge warns first, and offers only what the repository allows', async () => {
      world.commit(worktree(), { AUTHORS: 'Everybody\n' }, 'Name the authors')
      origin.methods = ['MERGE', 'REBASE']
      await app.button('Merge…').click()
      const dialog = app.page.getByRole('dialog')
      await expect(dialog).toContainText(
        /leaves out 1 commit.*Name the authors.*Checks failed. Changes requested./,
      )
      await expect(dialog.getByRole('radio')).toHaveText(['Merge', 'Rebase'])
      await app.review('github-merge')
    })

    await test.step('it is merged by way of a merge queue', async () => {
      await app.button('Cancel').click()
      origin.protect('main', { queue: 'REBASE' })
      await app.button('Merge…').click()
      await app.button('Add to merge queue').click()
      await expect(app.page.getByLabel('Pull request #2: In the merge queue')).toBeVisible()
      origin.pull(2).merge()
      await app.button('Refresh').click()
      await expect(app.page.getByLabel('Pull request #2: Merged')).toBeVisible()
      expect([origin.git('show', 'main:LICENCE'), issue.state]).toEqual(['MIT', 'CLOSED'])
    })

    await test.step('a task from a pull request works on its branch', async () => {
      origin.commit('theirs', { 'idea.txt': 'An idea\n' })
      origin.openPull({ branch: 'theirs', title: 'Their idea' })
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
  },
)
