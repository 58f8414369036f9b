import { expect } from '@playwright/test'
import { installClaude, installCodex } from '../support/agents'
import { test } from '../support/app'
import { Chat } from '../support/chat'

test('real Claude Code delegates to Codex, whose task appears under its parent', async ({
  world,
  model,
  launch,
}) => {
  const repository = world.repository()
  installClaude(world, model, [repository])
  installCodex(world, model, [repository])
  model.scripts.set('Hand it on', () => ({
    text: 'Delegating.',
    call: {
      name: 'mcp__muster__create_task',
      input: { provider: 'codex', title: 'Count otters', prompt: '[[say Seven otters]]' },
    },
  }))
  const app = await launch()
  const chat = new Chat(app)
  await app.addProject(repository)
  await app.clickMenu('app.settings')
  await app.page.getByRole('tab', { name: 'Delegation' }).click()
  const delegation = app.page.getByRole('switch', { name: 'Let agents start other agents' })
  await delegation.click()
  await expect(delegation).toBeChecked()
  await app.press('Escape')

  await chat.start('Claude Code', 'Survey', 'Hand it on')
  await app.page.getByRole('button', { name: /Allow$/ }).click()
  await expect(app.state('Count otters')).toHaveText('Idle')

  // Newer tasks come first, so only nesting puts the child second.
  const tasks = app.page.locator('[data-task]')
  await expect(tasks).toHaveText([/Survey/, /Count otters.*Codex/])
  const [parentLeft, childLeft] = await tasks.evaluateAll((rows) =>
    rows.map((row) => row.getBoundingClientRect().left),
  )
  expect(childLeft).toBeGreaterThan(parentLeft)
  await app.review('delegation')
  await tasks.last().click()
  await expect(chat.items('assistant').last()).toHaveText('Seven otters')
})
