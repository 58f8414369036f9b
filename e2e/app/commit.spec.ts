import { expect } from '@playwright/test'
import { installStub } from '../support/agents'
import { test } from '../support/app'
import { Chat } from '../support/chat'
import { Review } from '../support/review'

test('the dialogs take only what they listed, and a hook’s refusal is read whole and sent to the agent', async ({
  world,
  model,
  launch,
}) => {
  const repository = world.repository()
  const report = 'for n in $(seq 60); do echo "src/auth.ts:$n  <b>no-unused-vars</b>"; done; exit 1'
  world.write(`${repository}/.git/hooks/pre-commit`, `#!/bin/bash\n${report}\n`, 0o755)
  installStub(world, model)
  const app = await launch()
  const [chat, review, dialog] = [new Chat(app), new Review(app), app.page.getByRole('dialog')]
  const listed = dialog.getByRole('list', { name: 'Files' }).getByRole('listitem')
  const write = (path: string) => world.write(`home/muster/api/fix-login/${path}`, 'text\n')
  await app.addProject(repository)
  await chat.start('Stub', 'Fix login')
  await app.shortcut('/')
  await expect(review.panel).toContainText('No changes')
  write('src/auth.ts')
  await expect(review.file('auth.ts')).toBeVisible()

  for (const [action, late] of [
    ['Land', 'notes.txt'],
    ['Commit', 'src/late.ts'],
  ] as const) {
    await app.press('Escape')
    await app.button(`${action}…`).click()
    await expect(listed.filter({ hasText: 'src/auth.ts' })).toBeVisible()
    write(late)
    await expect(dialog.getByRole('alert')).toContainText(`${late} changed after you last looked.`)
    await expect(app.button(action)).toBeDisabled()
    if (action === 'Land') await app.review('land-changed')
    await app.button('Include').click()
    await expect(app.button(action)).toBeEnabled()
  }

  await app.button('Commit').click()
  await expect(dialog.getByRole('alert')).toContainText(
    /A hook refused the commit.*auth\.ts:1 .*auth\.ts:60 +<b>no-unused/s,
  )
  await app.review('commit-refused')
  await app.button('Send to agent').click()
  await expect(app.page.getByRole('main')).toContainText('A git hook refused to commit your changes.')
})
