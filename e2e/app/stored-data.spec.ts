import { expect } from '@playwright/test'
import { test } from '../support/app'
import { Chat } from '../support/chat'
import { fixtureFormats, isBetween, unpackFixture } from '../support/stored/fixture'

for (const format of fixtureFormats())
  test(
    `the window opens with the split and drafts of a format ${format} data folder`,
    { tag: isBetween(format) ? '@slow' : [] },
    async ({ world, model, launch }) => {
      unpackFixture(world, model, format)
      const app = await launch()
      const chat = new Chat(app)
      await expect(chat.conversation).toContainText('Mind the otter')
      await expect(chat.field).toHaveValue('Half a reply')
      await expect(app.screen()).toContainText('kept2')
      await app.shortcut('N')
      await expect(app.page.getByLabel('Prompt', { exact: true })).toHaveValue('Half a thought')
    },
  )
