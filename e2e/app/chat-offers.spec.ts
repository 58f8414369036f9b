import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'
import { Chat } from '../support/chat'
import { ROOT } from '../support/world'

const PICTURE = readFileSync(join(ROOT, 'resources/icons/64x64.png'))
const SKILL =
  '---\nname: groom\ndescription: Tidies the imports of a file\nargument-hint: "[file]"\n---\nSort them twice.\n'

test(
  'commands, recall, a lasting approval, and rewinding from a message and from a checkpoint',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    const repository = world.repository('api', { 'README.md': '', '.claude/skills/groom/SKILL.md': SKILL })
    installClaude(world, model, [repository])
    const app = await launch()
    const { page } = app
    const chat = new Chat(app)
    const lastRequest = () => JSON.stringify(model.turns.at(-1)?.body)
    await app.addProject(repository)
    await chat.start('Claude Code', 'Fix login', 'Why does login fail? [[say The token expires too early.]]')
    await expect(chat.items('assistant')).toHaveCount(1)
    await expect(page.getByRole('meter', { name: 'context' })).toBeVisible()

    await page.keyboard.type('/')
    await expect(page.getByRole('option', { name: /^\/compact/ })).toBeAttached()
    await app.review('chat-commands')
    await app.press('Escape')
    await expect(page.getByRole('listbox')).toBeHidden()
    await page.keyboard.type('gro')
    await expect(page.getByRole('option').first()).toContainText('/groom[file]Tidies the imports')
    await app.press('Enter')
    await expect(chat.field).toHaveValue('/groom ')
    await expect(page.getByText('[file]')).toBeVisible()
    await page.keyboard.type('auth.ts')
    await app.press('Enter')
    await expect(chat.items('assistant')).toHaveCount(2)
    expect(lastRequest()).toContain('Sort them twice')

    await app.press('ArrowUp')
    await expect(chat.field).toHaveValue('/groom auth.ts')
    await app.press('ArrowUp')
    await expect(chat.field).toHaveValue(/^Why does login/)
    await page.keyboard.type('!')
    await app.press('ArrowDown')
    await expect(chat.field).toHaveValue(/^Why does login.*!$/)

    await chat.send('Fix it [[shell git diff --output=token.ts]]')
    await expect(app.button(/^Always allow/)).toBeEnabled()
    await app.review('chat-lasting')
    await app.button('Allow').click()
    await expect(chat.items('assistant').last()).toHaveText('Tool finished.')
    const file = join(
      /worktree (.*fix-login.*)/.exec(world.git(repository, 'worktree', 'list', '--porcelain'))?.[1] ?? '',
      'token.ts',
    )

    await chat.items('user').last().hover()
    await app.review('chat-message-actions')
    await chat.items('user').last().getByRole('button', { name: 'Edit and resend' }).click()
    await page.getByRole('checkbox', { name: 'Also take back the changes to 1 file' }).check()
    await app.review('chat-rewind')
    await app.button('Rewind and edit').click()
    await expect(chat.field).toHaveValue(/^Fix it/)
    await expect(chat.items('user')).toHaveCount(2)
    expect(existsSync(file)).toBe(false)
    await app.review('chat-rewound')
    await app.button('Undo').click()
    await expect(chat.items('user')).toHaveCount(3)
    expect(existsSync(file)).toBe(true)
    await expect(app.button('Clear conversation')).toBeEnabled()

    await app.palette('Rewind to a Checkpoint')
    await page.getByRole('checkbox', { name: 'The conversation too' }).check()
    await expect(page.getByText('A rewind would change 1 file')).toBeVisible()
    await app.review('checkpoints-with-chat')
    await app.button('Rewind').click()
    await expect(chat.items('user')).toHaveCount(2)
    expect(existsSync(file)).toBe(false)
  },
)

test(
  'a new task takes files, commands, an image and plan mode, and its chat shows the limit',
  { tag: '@slow' },
  async ({ world, model, launch }) => {
    const repository = world.repository('api', { 'src/auth.ts': '', '.agents/skills/groom/SKILL.md': SKILL })
    installCodex(world, model, [repository])
    model.scripts.set('Think ahead', () => ({
      text: '<proposed_plan>\n1. Renew the token\n2. Add a test\n</proposed_plan>',
    }))
    let app = await launch()
    await app.addProject(repository)
    await app.shortcut('N')
    await app.choose('Agent', 'Codex')
    await app.choose('Mode', 'Chat')
    await app.choose('Permissions', 'Plan')
    const prompt = () => app.page.getByLabel('Prompt', { exact: true })
    await prompt().pressSequentially('/')
    await expect(app.page.getByRole('option', { name: /^\/groom/ })).toBeAttached()
    await app.review('new-task-commands')
    await app.press('Escape')
    await expect(prompt()).toBeVisible()
    await prompt().fill('')
    await prompt().pressSequentially('Think ahead about @auth')
    await expect(app.page.getByRole('option')).toHaveText(['src/auth.ts'])
    await app.press('Enter')
    await new Chat(app).give('paste', 'shot.png', 'image/png', PICTURE, prompt())
    await expect(app.page.getByAltText('Attached image 1')).toBeVisible()
    await app.review('new-task-image')
    await app.quit()

    app = await launch()
    const quick = await app.openQuickLaunch()
    await expect(quick.page.getByLabel('Prompt')).toBeFocused()
    await quick.page.keyboard.type('/')
    await expect(quick.page.getByRole('option', { name: /^\/groom/ })).toBeAttached()
    await expect(quick.page.getByAltText('Attached image 1')).toBeHidden()
    await quick.review('quick-launch-commands')

    await app.page.bringToFront()
    await app.shortcut('N')
    await expect(prompt()).toHaveValue('Think ahead about @src/auth.ts ')
    await expect(app.page.getByAltText('Attached image 1')).toBeVisible()
    await app.button('Start task').click()
    const chat = new Chat(app)
    await expect(app.button('Go ahead')).toBeEnabled()
    expect(JSON.stringify(model.turns[0])).toContain('data:image/png')
    await app.review('chat-plan')
    await app.button('Go ahead').click()
    await expect(chat.items('user').last()).toHaveText('Go ahead with the plan.')
    await chat.send('More [[limit 3600]]')
    await expect(app.page.getByRole('meter', { name: '5-hour limit' })).toHaveAttribute(
      'aria-valuenow',
      '100',
    )
    await app.review('chat-limit')

    await app.shortcut('N')
    await expect(app.page.getByRole('dialog').getByText('Its own permissions')).toBeVisible()
    await expect(app.page.getByAltText('Attached image 1')).toBeHidden()
  },
)
