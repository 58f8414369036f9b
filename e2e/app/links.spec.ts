import { execFile } from 'node:child_process'
import { promisify } from 'node:util'
import { expect } from '@playwright/test'
import { SANDBOX_FLAGS, displayEnvironment, test } from '../support/app'
import type { App } from '../support/app'
import { ELECTRON, ROOT } from '../support/world'
import type { World } from '../support/world'

const run = promisify(execFile)

const startWith = (world: World, link: string) =>
  run(ELECTRON, [ROOT, ...SANDBOX_FLAGS, link], { env: displayEnvironment(world) })

async function copied(app: App, kind: string): Promise<string> {
  const read = () => app.electron.evaluate(({ clipboard }) => clipboard.readText())
  await expect.poll(read).toMatch(new RegExp(`^muster://${kind}/[\\w-]+$`))
  return read()
}

test('a copied link opens its session through xdg-open, and on a cold start', async ({ world, launch }) => {
  world.settings({ resumeOnStart: false })
  const app = await launch()
  const heading = app.page.getByRole('heading', { level: 1 })
  await app.addProject(world.repository())
  await app.newShellTask('First')
  await app.run('echo in $(basename $PWD)')
  await app.page.locator('[data-tab]').click({ button: 'right' })
  await app.page.getByRole('menuitem', { name: 'Copy Link to Session' }).click()
  const sessionLink = await copied(app, 'session')
  await app.shortcut('T')
  await expect(app.page.locator('[data-tab]')).toHaveCount(2)
  await app.newShellTask('Second')
  await app.row('Second').click({ button: 'right' })
  await app.page.getByRole('menuitem', { name: 'Copy Link' }).click()
  const taskLink = await copied(app, 'task')

  await app.shortcut('K')
  await expect.poll(() => world.read('home/.config/mimeapps.list')).toContain('x-scheme-handler/muster=')
  // A browser knows nothing of MUSTER_HOME.
  const { MUSTER_HOME: _, ...env } = displayEnvironment(world)
  await run('xdg-open', [sessionLink], { env })
  await expect(app.screen()).toContainText('in first')
  await expect(app.pane().locator('textarea')).toBeFocused()
  await app.openLink(taskLink)
  await expect(heading).toContainText('Second')

  await app.quit()
  const again = await launch([sessionLink])
  await expect(again.screen()).toContainText('in first')
  await again.expectSession('Exited')
  await again.button('Start again').click()
  await again.expectSession('Idle')
})

test(
  'a link for a new task only fills in the form, and leaves the draft alone',
  { tag: '@slow' },
  async ({ world, launch }) => {
    world.script('codex', '[ "$1" = --version ] && exec echo codex-cli 9.9.9; echo "got ${*: -1}"; sleep 600')
    const [api, stranger] = [world.repository(), world.repository('stranger')]
    const app = await launch()
    const { page } = app
    const prompt = page.getByLabel('Prompt')
    const linkTo = (query: Record<string, string>) => `muster://new?${new URLSearchParams(query).toString()}`
    await app.openLink(linkTo({ project: api }))
    await expect(page.getByRole('alert')).toContainText('needs a project')
    await app.button('Dismiss').click()

    await app.addProject(api)
    await app.addProject(world.repository('web'))
    await app.shortcut('N')
    await app.choose('Agent', 'Shell')
    await prompt.fill('My own words')
    await startWith(world, linkTo({ project: stranger, provider: 'custom', prompt: 'One\nTwo' }))
    await expect(prompt).toHaveValue('One\nTwo')
    await expect(page.getByRole('alert')).toHaveText([/not one of your projects/, /not an installed agent/])
    await expect(page.getByText('Read all 2 lines')).toBeFocused()
    await app.review('link-new')
    await app.press('Enter')
    await app.press('Escape')
    await app.shortcut('N')
    await expect(prompt).toHaveValue('My own words')

    await app.openLink(linkTo({ prompt: 'Theirs' }))
    await expect(prompt).toHaveValue('Theirs')
    await prompt.fill('Theirs, edited')
    await startWith(world, linkTo({ project: '~/api/', provider: 'codex', prompt: '<b>$(id)</b> & "more"' }))
    await expect(app.button('Project: api')).toBeVisible()
    await expect(page.locator('[data-task]')).toHaveCount(0)
    await app.button('Start task').click()
    await expect(app.screen()).toContainText('got <b>$(id)</b> & "more"')
    await expect(page.getByRole('navigation')).not.toContainText('stranger')
    await app.shortcut('N')
    await expect(prompt).toHaveValue('My own words\n\nTheirs, edited')
  },
)

test('a link that leads nowhere gets a plain message', async ({ world, launch }) => {
  const app = await launch(['muster://launch/<b>'])
  const message = app.page.getByRole('alert')
  await expect(message).toHaveText('Muster does not know links to "launch".')
  for (const [link, text] of [
    ['muster://session/%zz', 'That link is malformed: its percent-encoding is broken.'],
    [`muster://new?prompt=${'a'.repeat(9000)}`, 'That link is too long: a link may have 8,000 characters.'],
    [
      `muster://new?prompt=${'a'.repeat(100_000)}`,
      'That link is too long: a link may have 8,000 characters.',
    ],
    ['muster://session/constructor', 'That session was not found. It may have been closed.'],
    ['muster://task/gone', 'That task was not found. It may have been deleted.'],
    ['muster://transcript/claude/abc', 'The transcript in that link was not found.'],
    [
      'muster://task/a?host=<b>x</b>',
      'That link is for the host "<b>x</b>", which Muster is not connected to.',
    ],
  ] as const) {
    await app.button('Dismiss').click()
    await startWith(world, link)
    await expect(message).toHaveText(text)
  }
})
