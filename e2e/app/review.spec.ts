import { existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import { test } from '../support/app'
import { Chat } from '../support/chat'
import { Review } from '../support/review'

const numbered = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join('')

const AUTH = `import { isLocal } from './links'

/** Where to go after signing in. */
export function destination(next: string | undefined): string {
  return next ?? '/'
}
${numbered(12, (number) => `// Filler ${number}`)}
export const SESSION_MINUTES = 30
`
const SAFER = AUTH.replace(
  "  return next ?? '/'",
  "  if (next && isLocal(next)) return next\n  return '/home'",
)
const EDITED = SAFER.replace('= 30', '= 45')

test('every kind of change is reviewed, commented on, discarded and committed', async ({
  world,
  model,
  launch,
}) => {
  const repository = world.repository('api', {
    'src/auth.ts': AUTH,
    'src/old-name.ts': 'export {}\n',
    'gone.txt': 'Gone\n',
  })
  installStub(world, model)
  world.settings({ editor: `${world.script('edit', `echo "$@" > ${world.path('edited')}`)} {file}:{line}` })
  const app = await launch()
  const [chat, review] = [new Chat(app), new Review(app)]
  const inTask = (path: string) => world.path('home/muster/api/fix-login', path)
  await app.addProject(repository)
  await chat.start('Stub', 'Fix login')
  await app.shortcut('/')
  await expect(review.panel).toContainText('No changes')

  await test.step('new, renamed, deleted, binary and huge files appear by themselves', async () => {
    world.write(inTask('src/auth.ts'), EDITED)
    world.git(inTask(''), 'mv', 'src/old-name.ts', 'src/new-name.ts')
    rmSync(inTask('gone.txt'))
    world.write(inTask('logo.png'), new Uint8Array([0, 1, 2]))
    world.write(
      inTask('long.js'),
      numbered(30_000, (number) => `const line${number} = ${number}`),
    )
    world.write(
      inTask('huge.txt'),
      numbered(30_000, () => 'x'.repeat(100)),
    )
    await expect(review.files).toHaveText([
      /Mauth.ts/,
      /Rnew-name/,
      /Dgone/,
      /Ahuge/,
      /Alogo.*binary/,
      /Along/,
    ])
    await expect(review.lines('added').first().locator('.hljs-keyword').first()).toHaveText('if')
    await app.review('review')
    for (const text of [
      'src/old-name.ts → src/new-name.ts',
      '−Gone',
      'Too large to show',
      'no picture that',
    ]) {
      await app.press('j')
      await expect(review.panel).toContainText(text)
    }
  })

  await test.step('a very long diff holds only the lines in view', async () => {
    await app.press('j')
    await app.button('Show diff').click()
    await expect(review.lines('added').first()).toContainText('const line1 = 1')
    await review.diff.press('End')
    await expect(review.lines('added').last()).toContainText('const line30000 = 30000')
    await expect(review.lines('added').last()).toBeInViewport()
    expect(await review.lines('added').count()).toBeLessThan(80)
  })

  await test.step('a file and a hunk are discarded, and each comes back', async () => {
    await app.button('Discard file').click()
    await expect(review.file('long.js')).toBeHidden()
    expect(existsSync(inTask('long.js'))).toBe(false)
    await app.palette('Undo the Last')
    await expect(review.file('long.js')).toBeVisible()
    await expect(app.button('Undo')).toHaveCount(0)

    await review.file('auth.ts').click()
    await app.button('Discard hunk').last().click()
    await expect(review.lines('hunk')).toHaveCount(1)
    expect(world.read(inTask('src/auth.ts'))).toBe(SAFER)
    await review.status('a hunk of src/auth.ts').getByRole('button', { name: 'Undo' }).click()
    await expect(review.lines('hunk')).toHaveCount(2)
    expect(world.read(inTask('src/auth.ts'))).toBe(EDITED)
  })

  await test.step('an Undo that would overwrite a later edit is refused, and can be tried again', async () => {
    await app.button('Discard hunk').last().click()
    await expect(review.lines('hunk')).toHaveCount(1)
    world.write(inTask('src/auth.ts'), SAFER.replace('= 30', '= 60'))
    await app.button('Undo').click()
    await expect(app.page.getByRole('alert')).toContainText('src/auth.ts')
    expect(world.read(inTask('src/auth.ts'))).toContain('= 60')
    await app.button('Dismiss').click()
    world.write(inTask('src/auth.ts'), SAFER)
    await app.palette('Undo the Last')
    await expect(review.lines('added').last()).toContainText('= 45')
  })

  await test.step('by keyboard, a line gets a comment, and its file is opened and marked as viewed', async () => {
    await review.file('auth.ts').click()
    for (const key of ['s', 'Enter', 'ArrowDown', 'c']) await app.press(key)
    await app.run('Why not a <b>list</b> of hosts?')
    await expect(review.diff).toBeFocused()
    await app.button('Fill the window').click()
    await app.review('review-wide')
    await app.button('Show the agent beside').click()
    await review.diff.press('e')
    await expect.poll(() => world.read('edited')).toBe(`${inTask('src/auth.ts')}:5\n`)
    await app.press('v')
    await expect(review.file('new-name.ts')).toHaveAttribute('aria-selected', 'true')
  })

  await test.step('both outlast a reload, and the comment follows its line', async () => {
    await app.page.reload()
    await expect(review.file('auth.ts').getByLabel('Viewed')).toBeVisible()
    world.write(inTask('src/auth.ts'), `// Signing in\n${EDITED}`)
    await expect(review.file('auth.ts').getByLabel('Viewed')).toBeHidden()
    await expect(review.lines('added').first()).toContainText('Signing in')
    const above = review.diff.locator('[data-index]:has(+ * textarea)')
    await expect(above).toContainText('isLocal(next)')
    await expect(review.diff.getByRole('textbox')).toHaveValue('Why not a <b>list</b> of hosts?')
    await app.review('review-split')
  })

  await test.step('comments are sent with their present lines, or as outdated, though their file is not shown', async () => {
    const dialog = app.page.getByRole('dialog')
    const helper = 'function first() {\n  return 1\n}\n'
    await review.diff.press('s')
    await review.comment(7, 'Why home?')
    await review.comment(8, 'Log it before this')
    await review.file('gone.txt').click()
    const moved = `${helper}// Signing in\n${EDITED}`
    world.write(inTask('src/auth.ts'), moved)
    await app.button('Send 3 comments…').click()
    await expect(dialog).toContainText(/auth.ts:9if.*auth.ts:10return.*auth.ts:11}/)
    const shortened = moved.replace("  return '/home'\n", '')
    world.write(inTask('src/auth.ts'), shortened)
    await expect(dialog).toContainText(/auth.ts:9if.*\(outdated, was line 7\)return.*auth.ts:10}/)
    await app.review('comments-outdated')
    // The window has not heard of this one yet.
    world.write(inTask('src/auth.ts'), `// Last\n${shortened}`)
    await app.press('Enter')
    await expect
      .poll(() => model.turns.at(-1)?.prompt)
      .toMatch(/\(outdated, was line 7\)\n> return '\/home'\nWhy home.*ts:10\n> if.*ts:11\n> }\nLog it/s)
    await expect(chat.items('assistant')).toBeVisible()
    await expect(review.file('auth.ts')).toContainText('+7')
  })

  await test.step('the last turn, the last look and the last commit each have their own changes', async () => {
    await app.button('Hide review').click()
    await chat.send('[[shell echo Notes > notes.md]]')
    await expect.poll(() => world.read(inTask('notes.md'))).toBe('Notes\n')
    await app.expectSession('Done')
    await app.palette('Review the Last Turn')
    await expect(review.files).toHaveText([/notes.md/])
    await review.scope('Unseen')
    await expect(review.files).toHaveText([/notes.md/])
    await app.button('Mark as seen').click()
    await expect(review.panel).toContainText('You have seen it all')
    await review.scope('Uncommitted')
    await expect(review.files).toHaveCount(7)
    await app.button('Commit…').click()
    await app.run('Check the destination')
    await expect(review.panel).toContainText('Nothing to commit')
    expect(world.git(repository, 'log', '-1', '--format=%s', 'muster/fix-login')).toBe(
      'Check the destination',
    )
    expect(existsSync(join(repository, 'notes.md'))).toBe(false)
  })

  await test.step('a rewind says what it leaves alone, and unlike an Undo it takes later edits too', async () => {
    const checkpoint = (name: string) => review.panel.getByRole('option', { name }).first()
    world.write(inTask('local.json'), '{}\n')
    await review.tab('Checkpoints')
    await app.button('Save a checkpoint').click()
    await checkpoint('Saved by you').click()
    world.write(inTask('.gitignore'), 'local.json\n')
    await expect(review.panel.getByRole('alert')).toContainText(/Left alone.*local.json/)
    await app.button('Rewind').click()
    await expect(review.status('Rewound to')).toContainText(/Left alone.*local.json/)

    world.write(inTask('later.txt'), 'Later\n')
    await checkpoint('Before a rewind').click()
    await expect(review.file('later.txt')).toBeVisible()
    await app.button('Rewind').click()
    await expect.poll(() => existsSync(inTask('later.txt'))).toBe(false)
  })
})
