import { rmSync } from 'node:fs'
import { expect } from '@playwright/test'
import type { Locator } from '@playwright/test'
import { installStub } from '../support/agents'
import type { App } from '../support/app'
import { PHONE, test } from '../support/browser'
import { Chat } from '../support/chat'
import { disc } from '../support/pictures'
import { Review } from '../support/review'
import { installMuster, startSshHost } from '../support/ssh'

const SLOW = { tag: '@slow' }
const inTask = (path: string) => `home/muster/api/tune/${path}`
const setting = (number: number) => `export const limit${number} = ${number} // in seconds\n`
const LIMITS = Array.from({ length: 120 }, (_, at) => setting(at + 1)).join('')
const raised = (text: string, ...numbers: number[]) =>
  numbers.reduce((all, number) => all.replace(`= ${number} //`, `= ${number}000 //`), text)
const indented = (text: string, ...numbers: number[]) =>
  numbers.reduce((all, number) => all.replace(`export const limit${number} `, '  $&'), text)
const top = async (locator: Locator) => Math.round((await locator.boundingBox())?.y ?? NaN)

async function pairingLink(app: App): Promise<string> {
  await app.palette('Pair a Phone')
  await app.button('Pair a device').click()
  const link = await app.page.getByLabel('Pairing link', { exact: true }).inputValue()
  await app.press('Escape')
  return link
}

test('two discards in one file are told apart, and each can be undone', async ({ world, launch }) => {
  const app = await launch()
  const review = new Review(app)
  const text = () => world.read(inTask('limits.ts'))
  await app.addProject(world.repository('api', { 'limits.ts': LIMITS }))
  await app.newShellTask('Tune')
  world.write(inTask('limits.ts'), raised(LIMITS, 10, 20, 30, 40))
  await app.shortcut('/')
  await expect(review.diff.locator('mark')).toHaveText([
    '10',
    '10000',
    '20',
    '20000',
    '30',
    '30000',
    '40',
    '40000',
  ])
  for (const line of [10, 20, 30]) {
    await app.button('Discard hunk').first().click()
    await expect(review.status(`a hunk of limits.ts, at line ${line}.`)).toContainText('Undo')
    await expect(review.lines('hunk')).toHaveCount(4 - line / 10)
  }
  await app.palette('Undo the Last')
  await expect.poll(text).toBe(raised(LIMITS, 30, 40))
  await expect(review.status('line 30')).toBeHidden()
  await app.palette('Undo the Last')
  await expect.poll(text).toBe(raised(LIMITS, 20, 30, 40))

  await app.page.reload()
  await review.tab('Checkpoints')
  const rows = review.panel.getByRole('option')
  await expect(rows).toHaveText([
    /^Before bringing back limits.ts:20/,
    /^Before bringing back limits.ts:30/,
    /^Before discarding limits.ts:30undone/,
    /^Before discarding limits.ts:20undone/,
    /^Before discarding limits.ts:10export const limit10 = 10000/,
  ])
  await rows.last().click()
  await expect(review.diff.locator('mark')).toHaveText(['10', '10000'])
  await app.review('diff-discards')
  await app.button('Undo discard').click()
  await expect.poll(text).toBe(raised(LIMITS, 10, 20, 30, 40))
  await expect(app.button('Undo discard')).toBeDisabled()
})

test(
  'context opens, whitespace is ignored, and comments span lines',
  SLOW,
  async ({ world, model, launch }) => {
    installStub(world, model)
    const app = await launch()
    const review = new Review(app)
    const selected = review.diff.locator('[data-selected]')
    const edited = indented(raised(LIMITS, 30, 90), 5, 31)
    await app.addProject(world.repository('api', { 'limits.ts': LIMITS, 'spaces.ts': setting(1) }))
    await new Chat(app).start('Stub', 'Tune')
    world.write(inTask('limits.ts'), edited)
    world.write(inTask('spaces.ts'), `\t${setting(1)}`)
    await app.shortcut('/')
    await expect(review.lines('hunk')).toHaveCount(3)
    await app.review('diff-words')

    await test.step('a comment on a line that was only indented stays under it', async () => {
      await app.button('Comment on removed line 5').click()
      await app.run('Why indent?')
      await app.press('w')
      await expect(review.lines('hunk')).toHaveCount(2)
      await expect(review.diff.locator('[data-index]:has(+ * textarea)')).toContainText(
        '  export const limit5 ',
      )
      await app.review('diff-whitespace')
      await review.file('spaces.ts').click()
      await expect(review.diff).toContainText('Only whitespace changed')
      await app.press('v')
      await expect(review.file('spaces.ts').getByLabel('Viewed')).toBeVisible()
      world.write(inTask('spaces.ts'), `\t\t${setting(1)}`)
      await expect(review.file('spaces.ts').getByLabel('Viewed')).toBeHidden()
      await review.file('limits.ts').click()
    })

    await test.step('a discard takes only what is shown', async () => {
      await app.button('Discard hunk').first().click()
      await expect.poll(() => world.read(inTask('limits.ts'))).toBe(indented(raised(LIMITS, 90), 5, 31))
      await expect(review.lines('hunk')).toHaveCount(1)
      await app.button('Dismiss').click()
    })

    await test.step('hidden lines open upwards, downwards and all at once', async () => {
      await app.button('Show lines from 94 down').click()
      await expect(review.line('limit94 ')).toHaveText(/^9494/)
      await review.diff.press('End')
      await app.button('Show 7 hidden lines').click()
      await expect(review.line('limit120 ')).toBeAttached()
      await review.diff.press('Home')
      await app.button('Show lines from 86 up').click()
      await expect(review.line('limit67 ')).toBeVisible()
      await expect(app.button('Show 59 hidden lines')).toBeVisible()
      await app.press('Enter')
      await expect(review.line('limit1 ')).toBeVisible()
      await app.press('d')
      await expect(app.button('Show 39 hidden lines')).toBeAttached()
      await app.press('x')
      await expect(review.line('limit8 ')).toBeVisible()
      await expect(review.lines('gap')).toHaveCount(0)
    })

    await test.step('lines are chosen by dragging, by Shift and a click, and by keyboard', async () => {
      await app.button('Comment on line 7').hover()
      await app.page.mouse.down()
      await review.line('limit9 ').hover()
      await expect(selected).toHaveCount(3)
      await app.page.mouse.up()
      await expect(review.diff.getByRole('textbox', { name: 'limits.ts:7-9' })).toBeFocused()
      await app.run('Dragged')
      await review.line('limit11 ').click({ position: { x: 20, y: 10 } })
      await review.line('limit12 ').click({ position: { x: 20, y: 10 }, modifiers: ['Shift'] })
      await expect(review.status('Lines 11–12')).toBeVisible()
      await app.review('diff-range')
      await app.button('Comment').click()
      await app.run('Clicked')
      for (const key of ['n', 'Shift+ArrowDown', 'Shift+ArrowDown']) await app.press(key)
      await expect(selected).toHaveCount(3)
      await app.press('c')
      await app.run('Typed')
    })

    await test.step('they outlast a reload and an edit above, and the agent is told each range', async () => {
      await app.page.reload()
      world.write(inTask('limits.ts'), `// Limits\n${indented(raised(LIMITS, 90), 5, 31)}`)
      await expect(review.diff.getByRole('textbox', { name: 'limits.ts:8-10' })).toHaveValue('Dragged')
      await expect(review.diff.locator('[data-commented]').first()).toContainText('limit7 ')
      await app.button('Send 4 comments…').click()
      await app.review('diff-send')
      await app.button('Send').click()
      const quoted = (...numbers: number[]) => numbers.map((number) => `> ${setting(number)}`).join('')
      await expect
        .poll(() => model.turns.at(-1)?.prompt?.split('\n\n').slice(1))
        .toEqual([
          `limits.ts:5 (removed)\n${quoted(5)}Why indent?`,
          `limits.ts:8-10\n${quoted(7, 8, 9)}Dragged`,
          `limits.ts:12-13\n${quoted(11, 12)}Clicked`,
          `limits.ts (removed line 90 to line 92)\n> -${setting(90)}> +${raised(setting(90), 90)}>  ${setting(91)}Typed`,
        ])
    })
  },
)

test('a thousand files are read in one scroll, in step with the tree', SLOW, async ({ world, launch }) => {
  const pathOf = (number: number) => `src/part${Math.floor(number / 100)}/file${number}.ts`
  const files = (edit: (text: string) => string) =>
    Array.from({ length: 1000 }, (_, number) => [pathOf(number), edit(LIMITS)] as const)
  const app = await launch()
  const review = new Review(app)
  const header = (number: number) => review.section(pathOf(number)).getByRole('heading')
  const chosen = review.panel.getByRole('treeitem', { selected: true })
  const expectAtTop = (number: number) =>
    expect.poll(async () => (await top(header(number))) - (await top(review.diff))).toBe(9)
  await app.addProject(world.repository('api', Object.fromEntries(files((text) => text))))
  await app.newShellTask('Tune')
  for (const [path, text] of files((all) => raised(all, 10, 50))) world.write(inTask(path), text)
  await app.shortcut('/')
  await expect(review.panel).toContainText('1,000 files')
  await app.button('Fill the window').click()
  await app.button('All files in one scroll').click()
  await expect(review.section(pathOf(1)).locator('mark').first()).toHaveText('10')

  await test.step('the header sticks, and the tree follows the scroll', async () => {
    await review.diff.hover()
    await app.page.mouse.wheel(0, 200)
    await expect(review.section(pathOf(0)).locator('[data-line=added]').first()).not.toBeInViewport()
    await expectAtTop(0)
    await app.review('diff-all')
    await app.page.mouse.wheel(0, 400)
    await expect(chosen).toContainText('file1.ts')
    await expectAtTop(1)
  })

  await test.step('a file that is folded from far down stays at the top', async () => {
    await review.diff.press('x')
    await expect(review.section(pathOf(1)).locator('[data-line=gap]')).toHaveCount(0)
    await expect(review.section(pathOf(2))).toBeHidden()
    await app.page.mouse.wheel(0, 1200)
    await expect(review.line('limit80 ')).toBeInViewport()
    await app.press('z')
    await expect(review.section(pathOf(2))).toBeInViewport()
    await expectAtTop(1)
  })

  await test.step('the scroll follows the tree, and holds while files load and change above', async () => {
    await review.panel.getByRole('tree').press('End')
    await expect(review.section(pathOf(999)).locator('mark').first()).toBeVisible()
    await expectAtTop(999)
    await review.file('file990.ts').click()
    const line = review.section(pathOf(990)).locator('[data-line=added]').first()
    await expect(line).toBeVisible()
    const before = await top(line)
    world.write(inTask('src/added.ts'), LIMITS)
    world.write(inTask('src/part0/added.ts'), LIMITS)
    world.write(inTask(pathOf(989)), raised(LIMITS, 10, 30, 50, 70))
    await expect(review.panel).toContainText('1,002 files')
    await expect(review.section(pathOf(989)).locator('[data-line=added]').last()).toContainText('70000')
    expect(await top(line)).toBe(before)
    await expect(chosen).toContainText('file990.ts')
    expect(await review.diff.locator('[data-line]').count()).toBeLessThan(100)
  })

  await test.step('a viewed file folds, the keys cross files, and a discarded one gives way to the next', async () => {
    await app.press('v')
    await expectAtTop(991)
    await expect(review.section(pathOf(990)).locator('[data-line]')).toHaveCount(0)
    for (const key of ['Enter', 'n', 'n']) await app.press(key)
    await expect(chosen).toContainText('file992.ts')
    await app.press('Delete')
    await expect.poll(() => world.read(inTask(pathOf(992)))).toBe(raised(LIMITS, 50))
    await expect(review.section(pathOf(992)).locator('[data-line=hunk]')).toHaveCount(1)
    await review.section(pathOf(992)).getByRole('button', { name: 'Discard file' }).click()
    await expect(chosen).toContainText('file993.ts')
    await expect(review.diff).toBeFocused()
    for (const key of ['k', 'k', 's']) await app.press(key)
    await expectAtTop(990)
    await app.review('diff-all-split')
  })
})

test('pictures are compared, and a diff’s tab outlasts a restart', SLOW, async ({ world, launch }) => {
  const repository = world.repository('api', { 'limits.ts': LIMITS })
  world.write(`${repository}/logo.png`, disc(160, 120, [80, 85, 214]))
  world.commit(repository, {})
  let app = await launch()
  const review = new Review(app)
  await app.addProject(repository)
  await app.newShellTask('Tune')
  world.write(inTask('limits.ts'), raised(LIMITS, 10))
  world.write(inTask('logo.png'), disc(200, 140, [220, 90, 60]))
  world.write(
    inTask('mark.svg'),
    '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="30"><script>document.title = "Ran"</script><rect width="40" height="30" fill="teal"/></svg>\n',
  )
  await app.shortcut('/')

  await review.file('logo.png').click()
  await expect(review.diff.getByRole('group')).toHaveText([/Before 160 × 120/, /After 200 × 140/])
  await app.review('diff-pictures')
  await review.diff.getByRole('radio', { name: 'Swipe' }).click()
  await review.diff.getByRole('slider').press('ArrowLeft')
  await expect(review.diff.getByRole('slider')).toHaveValue('49')
  await app.review('diff-swipe')
  world.write(inTask('logo.png'), disc(90, 90, [0, 0, 0]))
  await expect(review.diff).toContainText('After 90 × 90')
  rmSync(world.path(inTask('logo.png')))
  await expect(review.diff.getByRole('img')).toHaveCount(1)
  await expect(review.diff.getByRole('img')).toHaveAccessibleName('Before: logo.png')
  await review.file('mark.svg').click()
  await expect(review.diff).toContainText(/After 40 × 30.*<script>/)

  await review.file('limits.ts').dblclick()
  const pane = () => app.page.getByRole('region', { name: 'Changes to limits.ts' })
  await expect(pane().locator('[data-diff]')).toBeFocused()
  await expect(pane().locator('mark')).toHaveText(['10', '10000'])
  await app.press('c')
  await app.run('From the tab')
  await expect(review.diff.getByRole('textbox')).toHaveValue('From the tab')
  await app.button('Hide review').click()
  await app.review('diff-tab')
  await app.quit()

  app = await launch()
  await expect(app.tab()).toHaveAccessibleName('limits.ts, diff')
  await expect(pane().getByRole('textbox')).toHaveValue('From the tab')
  await app.palette('Discard Changes to File')
  await expect(pane()).toContainText('limits.ts has no changes')
  await app.button('Undo').click()
  await expect(pane().locator('mark')).toHaveText(['10', '10000'])
  await pane().locator('[data-diff]').press('o')
  await expect(app.page.locator('.cm-content')).toBeFocused()
  await expect(app.page.locator('.cm-activeLine')).toContainText('limit10 = 10000')
  await app.page.getByRole('button', { name: 'limits.ts, diff' }).click()
  await app.palette('Archive Task')
  await app.page
    .getByRole('dialog')
    .getByRole('button', { name: /^Archive/ })
    .click()
  await expect(pane()).toBeHidden()
  await app.palette('Tune')
  await app.button('Restore').click()
  await expect(pane().locator('mark')).toHaveText(['10', '10000'])
})

test(
  'on a phone of 320 px, lines are commented on by touch',
  SLOW,
  async ({ world, model, launch, openBrowser }) => {
    installStub(world, model)
    world.settings({ web: true, webPort: 0 })
    const app = await launch()
    await app.addProject(world.repository('api', { 'src/limits.ts': LIMITS }))
    await new Chat(app).start('Stub', 'Tune')
    world.write(inTask('src/limits.ts'), raised(LIMITS, 30))
    world.write(inTask('logo.png'), disc(200, 140, [220, 90, 60]))
    const phone = await openBrowser({ ...PHONE, viewport: { width: 320, height: 640 } })
    const review = new Review(phone)
    async function expectFits(name: string): Promise<void> {
      await phone.review(name)
      const misfits = await review.panel
        .locator('button, textarea')
        .filter({ visible: true })
        .evaluateAll((all) =>
          all.flatMap((one) => {
            const { width, height, left, right } = one.getBoundingClientRect()
            return Math.min(width, height) < 44 || left < 0 || right > innerWidth ? one.outerHTML : []
          }),
        )
      expect(misfits).toEqual([])
    }
    await phone.page.goto(await pairingLink(app))
    await phone.page.getByRole('option', { name: 'Tune' }).tap()
    await phone.button('Task options').tap()
    await phone.page.getByRole('menuitem', { name: 'Review Changes' }).tap()

    await review.line('limit27 ').tap()
    await expect(review.status('Line 27')).toBeVisible()
    await expectFits('diff-phone-line')
    await review.line('limit28 ').tap()
    await phone.button('Comment').tap()
    await expect(review.diff.getByRole('textbox', { name: 'limits.ts:27-28' })).toBeFocused()
    await phone.page.keyboard.type('From the train')
    await expect(review.diff.getByRole('textbox')).toBeInViewport({ ratio: 1 })
    await expectFits('diff-phone-comment')
    // What a keyboard leaves of the screen.
    await phone.page.setViewportSize({ width: 320, height: 340 })
    await expect(review.diff.getByRole('textbox')).toBeInViewport({ ratio: 1 })
    await expectFits('diff-phone-typing')
    await phone.page.setViewportSize({ width: 320, height: 640 })
    await phone.button('Diff options').tap()
    await phone.page.getByRole('menuitem', { name: 'Show All Files' }).tap()
    await review.file('logo.png').tap()
    await expect(review.diff.getByRole('img', { name: 'After: logo.png' })).toBeInViewport()
    await expectFits('diff-phone-all')
    await phone.button('Send 1 comment…').tap()
    await phone.button('Send').tap()
    await expect.poll(() => model.turns.at(-1)?.prompt).toMatch(/src\/limits.ts:27-28\n.*From the train/s)
  },
)

test(
  'a host’s diff has its context and pictures, and recovers from a cut link',
  SLOW,
  async ({ world, remote, launch }) => {
    remote.repository('api', { 'limits.ts': LIMITS })
    const ssh = await startSshHost(world, remote)
    installMuster(remote)
    const app = await launch()
    const review = new Review(app)
    await app.palette('Manage Hosts')
    await app.button('New host').click()
    await app.page.getByLabel('SSH name').first().fill(ssh.name)
    await app.press('Enter')
    await app.button('Add project…').click()
    await app.page.getByLabel('Folder', { exact: true }).fill('~/api')
    await app.press('Enter')
    await expect(app.page.getByRole('dialog')).toBeHidden()
    await app.newShellTask('Tune')
    remote.write(inTask('limits.ts'), indented(raised(LIMITS, 10), 11))
    remote.write(inTask('logo.png'), disc(20, 10, [0, 0, 0]))
    await app.shortcut('/')
    await review.file('logo.png').click()
    await expect(review.diff).toContainText('After 20 × 10')
    await review.file('limits.ts').dblclick()
    await app.button('Hide review').click()
    const pane = app.page.getByRole('region', { name: 'Changes to limits.ts' })
    await app.button('Ignore whitespace').click()
    await expect(pane.locator('[data-line=added]')).toHaveCount(1)

    ssh.cut()
    await expect(pane).toContainText('This diff is out of date')
    await app.button('Show 6 hidden lines').click()
    await expect(pane.getByRole('alert')).toBeVisible()
    await app.review('diff-host-lost')
    ssh.mend()
    await expect(pane.getByText('limit1', { exact: false }).first()).toBeVisible({ timeout: 30_000 })
    await expect(pane.locator('[data-line=same]').first()).toContainText('limit1 = 1')
    await app.button('Discard hunk').click()
    await expect.poll(() => remote.read(inTask('limits.ts'))).toBe(indented(LIMITS, 11))
  },
)

test('changed words are marked in a chat and in a request', SLOW, async ({ world, launch }) => {
  const app = await launch()
  const chat = new Chat(app)
  await app.addProject(world.repository())
  await chat.startScripted(world, 'Fix login', 'work on the login redirect')
  await expect(chat.conversation.locator('mark')).toHaveText(["'/'", 'to'])
  await chat.send('edit')
  await expect(app.page.getByRole('region', { name: 'Request' }).locator('mark')).toHaveText(["'/'", 'to'])
  await app.review('diff-chat')
})
