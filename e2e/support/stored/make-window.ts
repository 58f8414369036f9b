// The part of a fixture that the real window stores: its layout and drafts.
import { expect } from '@playwright/test'
import { App } from '../app'
import { Chat } from '../chat'
import type { World } from '../world'

export const WINDOW_KEYS = ['window.workspace', 'window.draft', 'new-task.choices', 'chat.drafts']

export async function arrangeWindow(world: World): Promise<void> {
  const app = await App.launch(world)
  await app.row('Fix login').click()
  await new Chat(app).field.fill('Half a reply')
  await app.shortcut('D')
  await expect(app.screen()).toContainText('$', { timeout: 60_000 })
  await app.shortcut('N')
  await app.choose('Agent', 'zot')
  await app.page.getByLabel('Prompt', { exact: true }).fill('Half a thought')
  await app.press('Escape')
  await expect(app.page.getByRole('dialog')).toBeHidden()
  await app.quit()
}
